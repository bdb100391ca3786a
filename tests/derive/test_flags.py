import pytest

from jobextract.derive import derive, find_agency, find_flags
from jobextract.schema import Row


@pytest.mark.parametrize(
    ("title", "text", "flags"),
    [
        ("Junior Buyer", "10 years of experience", ["junior_with_long_experience"]),
        ("Junior Buyer", "2 years of experience", []),
        ("Senior Buyer", "0-1 years of experience", ["senior_with_little_experience"]),
    ],
)
def test_level_against_years_is_flagged_once(title, text, flags):
    row = Row(title=title, description=text)
    derive(row)
    derive(row)
    assert row.flags == flags


@pytest.mark.parametrize(
    ("columns", "implausible"),
    [
        ({"salary_annual_eur_max": 90_000_000}, True),
        ({"salary_annual_eur_max": 2_500, "salary_currency": "EUR"}, True),
        ({"salary_annual_eur_max": 2_500, "salary_currency": "EUR", "employment_types": ["internship"]}, False),
        ({"salary_annual_eur_max": 2_500, "salary_currency": "VND"}, False),
        ({"salary_min": 45, "salary_max": 55_000}, True),
        ({}, False),
    ],
)
def test_pay(columns, implausible):
    assert [found.value for found in find_flags(Row(**columns))] == ["implausible_pay"] * implausible


@pytest.mark.parametrize(
    ("company", "text", "agency"),
    [
        ("Brindle Recruitment Ltd", None, True),
        ("Brindle Personaldienstleistungen GmbH", None, True),
        ("Brindle", "Our client, a dairy, needs a fitter.", True),
        ("Brindle", "Für unseren Kunden suchen wir einen Koch.", True),
        ("Brindle", "Notre client est un fabricant de portes.", True),
        ("Brindle", "We're working with a fast-growing software company.", True),
        ("Brindle", "Voor een klant in Breda zoeken wij een kok.", True),
        ("Brindle", "We are working with a modern stack.", False),
        ("Brindle", "Vi undanber oss kontakt med rekryteringsföretag.", False),
        ("Brindle", "You grow our client base and advise our clients.", False),
        ("Office of Personnel Management", None, False),
        (None, float("nan"), False),
    ],
)
def test_agency(company, text, agency):
    assert bool(find_agency(company, text)) is agency
