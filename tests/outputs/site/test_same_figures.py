"""The page computes what the library does: every number, rounding and caption."""

import random
from datetime import UTC, date, datetime, timedelta

import msgspec
import pytest

from jobextract.analysis import CHARTS, Market, Pay, Premium, Share, Trend
from jobextract.schema.values import Place
from tests.support.browser import visiting, written
from tests.support.market import invented_jobs, job, paid, table_of

pytestmark = pytest.mark.slow

OTHERS = [
    Share(by="work_mode", keys={"Remote or hybrid": ["remote", "hybrid"]}),
    Share(by="skills", keys=["Go", "R"], within="seniority", part="skills_optional"),
    Pay(internships=True),
    Pay(by="role", where={"seniority": ["intern"]}),
    Premium(by="work_mode"),
    Trend(by="role", across_breaks=True),
    *(Trend(by="skills", period=period) for period in ("month", "quarter", "year")),
]


def awkward_jobs():
    """Return the invented jobs, some of them with what only statistics care about."""
    jobs, dice = invented_jobs(1200), random.Random(1)
    cambridges = [Place(city="Cambridge", country=country, latitude=50.0, longitude=0.1) for country in ("GB", "US")]
    changes = [
        {"company_id": None, "title": "Clerk"},
        {"seniority": "intern"},
        {"flags": ["implausible_pay"]},
        {"locations": cambridges},
        {"company_industry": "retail", "language": "hu"},
        {"dataset": "listing", "description_quality": "missing", "work_mode": None},
        paid(9e7, 9e7, "VND"),
        *(paid(9e4, 9e4, currency) | {"country": "VN"} for currency in ("VND", "VND", "VND", "USD")),
        *({"posted_at": date(2025, 12, 1) - timedelta(days)} for days in (0, 90)),
    ]
    searches = [
        job(5000 + 100 * month + n, posted_at=date(2026, month, 9), dataset="table-0a1b2c3d", country="FR", role=role)
        for month, role in enumerate(["sales", "sales", "sales", "backend", "backend"], 1)
        for n in range(35)
    ]
    for each in searches[70:105]:
        each.skills = ["Go"]
    scraped = {"dataset": "scrape", "country": "NL", "role": "sales", "first_seen": datetime(2026, 6, 9, tzinfo=UTC)}
    scrape = [job(6000 + n, posted_at=date(2026, 6, 9) - timedelta(n % 50), **scraped) for n in range(100)]
    return [msgspec.structs.replace(each, **dice.choice(changes + [{}] * 12)) for each in jobs] + searches + scrape


@pytest.fixture(scope="module")
def market():
    return Market(table_of(awkward_jobs()))


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    with visiting(browser, written(tmp_path_factory.mktemp("site"), awkward_jobs())) as site:
        yield site.open("salary").page


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"country": ["DE", "US"], "employment_type": "contract", "currency": "USD"},
        {"role": "backend", "sponsor": True, "live": False},
        {"skills": ["Python", "SQL"], "without_language": "de", "city": "Köln"},
        {"company_id": "employer-1"},
        {"country": "FR"},
        {"country": ["FR", "NL"]},
        {"region": "Atlantis"},
    ],
    ids=str,
)
def test_the_browser_computes_what_the_library_does(page, market, filters):
    market = market.where(**filters)
    for statistic in [chart.statistic for chart in CHARTS.values()] + OTHERS:
        asked = msgspec.to_builtins([statistic, filters])
        theirs = page.evaluate("([statistic, filters]) => measure(statistic, filters)", asked)
        ours = msgspec.to_builtins(market.measure(statistic))
        assert theirs == ours | {"rows": [pytest.approx(row) for row in ours["rows"]]}, statistic
