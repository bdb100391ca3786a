import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobextract.extract.pages.words import page_words
from jobextract.normalise.job_posting import read_job_posting
from jobextract.normalise.job_posting_parts import areas
from jobextract.source import Address, Extracted, Fields, Pay


def read(**fields):
    ad = Extracted(fields={"title": "Farrier"} | fields, fetched_from="https://board.example/jobs/5")
    return read_job_posting(Fields(ad))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            {"baseSalary": {"currency": "EUR", "value": {"minValue": 3, "unitText": "DAY"}}},
            Pay(min=3, currency="EUR", period="DAY"),
        ),
        (
            {"baseSalary": {"value": 9, "unitCode": "HUR"}, "salaryCurrency": "GBP"},
            Pay(value=9, currency="GBP", period="hour"),
        ),
        ({"baseSalary": "£9 an hour"}, "£9 an hour"),
        ({"salaryCurrency": "USD 80,000 a year"}, "USD 80,000 a year"),
        ({"baseSalary": {"currency": "USD", "value": {"value": "", "maxValue": 0}}}, None),
    ],
)
def test_pay(fields, expected):
    assert read(**fields).salary == expected


def test_an_estimate_is_marked_and_yields_to_stated_pay():
    assert read(estimatedSalary={"value": 5}).salary_is_estimate
    both = read(estimatedSalary={"value": 5}, baseSalary={"value": 6})
    assert (both.salary.value, both.salary_is_estimate) == (6, False)


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("Cork", ["Cork"]),
        ({"name": "Cork"}, ["Cork"]),
        ({"address": {"streetAddress": "Cork", "addressCountry": {"name": "IE"}}}, ["Cork, IE"]),
        (
            {"address": [{"addressLocality": "Cork", "addressRegion": "UNAVAILABLE"}, "Sligo"]},
            [Address(city="Cork"), "Sligo"],
        ),
        (
            {"addressLocality": "Cork", "geo": {"latitude": "51.9", "longitude": 0}},
            [Address(city="Cork", latitude=51.9)],
        ),
        ({"address": {"addressLocality": "Anvil Ltd"}}, []),
    ],
)
def test_places(place, expected):
    assert read(jobLocation=place, hiringOrganization="Anvil Ltd").location == expected


def test_sections_join_the_description_once():
    needs = "Five years of shoeing heavy horses, and a van with a forge in the back"
    assert read(description="Shoe & trim.", qualifications=needs).description == (
        f"<p>Shoe &amp; trim.</p><h3>Qualifications</h3><p>{needs}</p>"
    )
    assert read(description=f"<p>{needs}</p>", qualifications=needs).description == f"<p>{needs}</p>"


def test_a_boards_profile_and_number_of_the_employer_are_not_taken():
    posting = read(
        hiringOrganization={"name": "Anvil", "sameAs": "https://board.example/firm/77"}, identifier={"value": 77}
    )
    assert (posting.company_website, posting.source_id) == (None, None)


def test_unlabelled_phrases_under_the_title():
    posting = read(_subheadings=["Mobile Team", "Cork, Ireland", "Part-time"])
    assert (posting.location, posting.employment_type) == ("Cork, Ireland", ["Part-time"])


KEYS = st.sampled_from(page_words("schema")["properties"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@given(st.dictionaries(KEYS, VALUES))
def test_any_shape_gives_text_where_text_belongs(fields):
    posting = read(**fields)
    for value in (posting.title, posting.company, posting.description, posting.url, posting.posted, posting.source_id):
        assert value is None or isinstance(value, str)


def test_an_applicants_country_may_be_inside_an_address():
    inside = {"@type": "Place", "address": {"addressCountry": {"@type": "Country", "name": "Portugal"}}}
    assert areas([{"name": "Spain"}, inside, {"address": "PL"}, {}]) == ["Spain", "Portugal", "PL"]
