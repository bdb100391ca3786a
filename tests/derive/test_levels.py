import pytest

from jobextract.derive import derive, find_seniority
from jobextract.schema import Row

TITLES = {
    "intern": [
        "Summer Intern, Office of the CEO",
        "Pflichtpraktikum Einkauf",
        "Werkstudent:in Recht",
        "Stage - Assistant chef de produit",
        "Stage Technicien de maintenance",
        "Becario/a de marketing",
        "Stażystka w dziale HR",
        "Thực tập sinh kế toán",
    ],
    "junior": [
        "Jr. Buyer",
        "Graduate Surveyor",
        "Junior/Medior Tester",
        "Juniorberater",
        "Entry-Level Welder",
        "Młodsza księgowa",
    ],
    "mid": ["Mid-level Animator", "Comptable confirmé(e)", "Intermediate Estimator", "Mid/Senior Designer"],
    "senior": [
        "Snr Planner",
        "Tester (Senior)",
        "Senior Executive Assistant to the President",
        "Senior Lead Generation Manager",
        "Senior / Lead Analyst",
        "Starszy programista",
        "Senior Care Assistant",
        "Senior Art Director",
        "Seniorberater SAP",
        "Développeuse sénior",
    ],
    "lead": ["Senior Team Lead", "Head of Tax", "Staff Software Engineer", "Teamleiterin Lager", "Teamleider Zorg"],
    "executive": ["Chief People Officer", "VP, Sales", "Senior Vice President", "Geschäftsführer", "Managing Director"],
    None: [
        "Account Executive",
        "Staff Accountant",
        "(Senior) Controller",
        "Stage Manager",
        "Stage Carpenter",
        "Main Stage Producer",
        "Medewerker intern transport",
        "Interne Revision",
        "Caregiver for Seniors",
        "Junior High Teacher",
        "Mid-Market Account Manager",
        "Sales Manager Middle East",
        "PA to the Managing Director",
        "Assistenz des Geschäftsführers",
        "Receptionist, Head Office",
        "Projektleiter Hochbau",
        "Leadership Coach",
        None,
        float("nan"),
    ],
}


@pytest.mark.parametrize(("title", "level"), [(title, level) for level, titles in TITLES.items() for title in titles])
def test_reads_the_title(title, level):
    found = find_seniority(title)
    assert (found and found.value) == level


@pytest.mark.parametrize(
    ("label", "level"),
    [
        ("Entry level", "junior"),
        ("INTERMEDIATE", "mid"),
        ("Executive", "executive"),
        ("Internship", "intern"),
        ("Mid-Senior level", None),
        ("Not Applicable", None),
        ("Associate", None),
    ],
)
def test_reads_a_label_that_names_one_level(label, level):
    found = find_seniority("Buyer", label)
    assert (found and found.value) == level


def test_the_title_beats_a_boards_bucket():
    row = Row(title="Senior Buyer", seniority_raw="Entry level")
    derive(row)
    assert row.seniority == "senior"


@pytest.mark.parametrize("title", ["Lead Acid Cell Assembler", "School Principal", "Chauffeur to the President"])
def test_a_level_word_in_another_sense_or_for_another_person(title):
    assert find_seniority(title) is None
