import pytest

from jobextract.derive import derive, find_experience
from jobextract.schema import Row


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("4+ years in B2B sales", 4, None),
        ("Between two and four years' experience in a kitchen.", 2, 4),
        ("Three (3) to five (5) years of payroll experience", 3, 5),
        ("Five or more years of progressively responsible experience", 5, None),
        ("Experience: 6-8 yrs", 6, 8),
        ("Experience:\n2 years", 2, None),
        ("A 3-year track record in tenders", 3, None),
        ("Min. 5years experience", 5, None),
        ("No less than 7 years of site experience.", 7, None),
        ("18 months of experience on a help desk", 1.5, None),
        ("0-2 years of experience", 0, 2),
        ("Up to 2 years of work experience", None, 2),
        ("2 years to 5 years of experience", 2, 5),
        ("2+ years of experience with Go\n6+ years of experience as a developer", 6, None),
        ("3 years of experience in audit.\n8 years of experience would be a plus.", 3, None),
        ("8 years of experience, with at least 3 years in a lead role", 8, None),
        ("We are looking for a joiner with 15 years of experience.", 15, None),
        ("We're after a chef with 3+ years experience.", 3, None),
        ("Join our team if you have worked as a nurse for at least 2 years.", 2, None),
        ("Our firm has 40 years of experience. Needed: 1 year of retail experience.", 1, None),
        ("A 4-year degree and 2 years of relevant experience", 2, None),
        ("You are 21 years or older with 1 year of bar experience", 1, None),
        ("3 years of experience within the last 5 years", 3, None),
        ("5 years project management experience", 5, None),
        ("2+ years of service desk work", 2, None),
        ("Report to our board.\n10+ years of finance experience", 10, None),
        ("Doświadczenie jako kierowca (min. 2 lata)", 2, None),
        ("Associate solicitor, 3-5 years PQE", 3, 5),
        ("Mind. 3-jährige Berufserfahrung im Lager", 3, None),
        ("Eine mindestens zweijährige einschlägige Berufspraxis", 2, None),
        ("Berufserfahrung (mind. 4 Jahre) im Vertrieb", 4, None),
        ("Berufserfahrung von drei bis fünf Jahren", 3, 5),
        ("Je hebt 2 tot 4 jaar ervaring in de zorg.", 2, 4),
        ("Je hebt al minimaal vijf jaar werkervaring.", 5, None),
        ("Vous justifiez d'une expérience de 3 ans minimum en paie.", 3, None),
        ("Au moins deux années d'expérience", 2, None),
        ("Expérience d'un an exigée", 1, None),
        ("1 an d'expérience en vente", 1, None),
        ("Experiencia mínima de 2 años en almacén", 2, None),
        ("Al menos tres años de experiencia", 3, None),
        ("Du har 3-5 års arbetslivserfarenhet", 3, 5),
        ("Co najmniej 2-letnie doświadczenie w księgowości", 2, None),
        ("Min. 4 lata pracy na podobnym stanowisku", 4, None),
        ("Minimum rok doświadczenia w sprzedaży", 1, None),
        ("Có ít nhất 2 năm kinh nghiệm", 2, None),
        ("5年以上の開発経験", 5, None),
    ],
)
def test_reads_the_requirement(text, least, most):
    assert find_experience(text).value == (least, most)


@pytest.mark.parametrize(
    "text",
    [
        "We have 12 years of experience in solar roofs.",
        "With over 20 years of experience, Brindle leads the trade.",
        "Brindle has more than 10 years of experience in freight.",
        "Learn from mentors with 10+ years of experience.",
        "A 2 year contract in which you gain experience.",
        "Gain 2 years of experience on our graduate scheme.",
        "Experience with children aged 3-5 years.",
        "Experience teaching 7 to 11 year olds.",
        "Extra leave after 5 years of service.",
        "Requirements:\nThe post may be renewed for three years.",
        "Applicants must be at least 18 years.",
        "Mit Erfahrung steigt das Gehalt im 2. Jahr.",
        "Our company has 6 years of experience in solar.",
        "We have been growing for 5+ years in Europe.",
        "Our average tenure is 7+ years",
        "Several years of experience",
        "Must have lived in the UK for at least 5 years.",
        "Must have held a driving licence for at least 2 years.",
        "Seit 15 Jahren sammeln wir Erfahrung im Holzbau.",
        "Eine dreijährige Ausbildung und erste Erfahrung",
        "Die Stelle ist auf 2 Jahre befristet, Erfahrung ist erwünscht.",
        "Wij hebben ruim 20 jaar ervaring.",
        "Fort de 15 ans d'expérience, le groupe recrute.",
        "Garde d'enfants de plus de 3 ans, expérience souhaitée",
        "Mamy 10 lat doświadczenia na rynku.",
        None,
        float("nan"),
    ],
)
def test_other_spans_of_time_are_no_requirement(text):
    assert find_experience(text) is None


@pytest.mark.parametrize(
    ("label", "years"),
    [
        ("4-7 Yrs", (4, 7)),
        ("2 An(s)", (2, None)),
        ("24 Mois", (2, None)),
        ("1 año", (1, None)),
        ("Sin experiencia", (0, None)),
        ("Less than 1 year", (None, 1)),
        (3.0, (3, None)),
        ("Mid-Senior level", (9, None)),
    ],
)
def test_the_sources_field_ranks_first_where_it_gives_a_figure(label, years):
    assert find_experience("9 years of experience", label).value == years


def test_the_row_gets_both_bounds_with_evidence():
    row = Row(title="Buyer", description="You need 2-3 years of buying experience.")
    derive(row)
    assert (row.experience_years_min, row.experience_years_max) == (2, 3)
    assert [e.text for e in row.evidence if e.field == "experience_years_min"] == ["2-3 years of buying experience"]


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("Half a year of experience at a till.", 0.5),
        ("You have a decade of experience.", 10),
        ("Years of experience: 6", 6),
        ("2+ years with Kotlin, 6+ years overall.", 6),
        ("6+ years of experience preferred; 3 years required.", 3),
        ("You are coached by a chef with 9 years of experience.", None),
        ("We do not expect 7 years of experience.", None),
        ("The scheme lasts 2 years and builds experience.", None),
    ],
)
def test_spans_in_words_forms_and_other_peoples_years(text, least):
    found = find_experience(text)
    assert (found.value.min if found else None) == least
