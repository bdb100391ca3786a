"""Each kind of statistic against pandas, which starts from the table's own columns."""

from itertools import combinations

import pandas as pd
import pytest

from jobextract.analysis import Histogram, Market, Pay, Share, Trend
from tests.support.market import invented_jobs, table_of


@pytest.fixture(scope="module")
def market():
    return Market(table_of(invented_jobs()))


@pytest.fixture(scope="module")
def jobs(market):
    return pd.DataFrame(market.jobs.to_arrow_table().to_pylist())


def readable(jobs):
    return jobs[jobs.description_quality.isin(["clean", "glued"])]


def with_pay(jobs, currency="EUR", estimate=False):
    jobs = jobs[(jobs.salary_currency == currency) & (jobs.salary_is_estimate == estimate)]
    jobs = jobs.dropna(subset=["salary_annual_min", "salary_annual_max"])
    return jobs.assign(amount=jobs[["salary_annual_min", "salary_annual_max"]].mean(axis=1))


def column(result, name):
    return {(row["group"], row["key"]) if "group" in row else row["key"]: row[name] for row in result.rows}


def test_a_skills_share_divides_by_the_jobs_with_usable_text(market, jobs):
    base = readable(jobs)
    result = market.measure(Share(by="skills", part="skills_optional"))
    assert column(result, "share") == pytest.approx((base.skills.explode().value_counts() / len(base)).to_dict())
    assert column(result, "part") == base.skills_optional.explode().value_counts().to_dict()
    assert (result.jobs, result.sample, result.unknown) == (len(jobs), len(base), len(jobs) - len(base))


def test_a_work_modes_share_divides_by_the_jobs_that_say(market, jobs):
    result = market.measure(Share(by="work_mode"))
    assert column(result, "share") == pytest.approx(jobs.work_mode.value_counts(normalize=True).to_dict())
    assert result.unknown == jobs.work_mode.isna().sum()


def test_shares_within_roles(market, jobs):
    base = readable(jobs).dropna(subset="role")
    pairs = base.explode("skills")
    expected = pd.crosstab(pairs.role.to_numpy(), pairs.skills.to_numpy()).div(base.role.value_counts(), axis=0)
    result = market.measure(Share(by="skills", within="role"))
    assert column(result, "share") == pytest.approx(expected.stack().to_dict())


def test_skills_that_go_together(market, jobs):
    python = [skills for skills in readable(jobs).skills if "Python" in skills]
    shares = column(market.measure(Share(by="skills", within="skills")), "share")
    assert shares["Python", "Go"] == pytest.approx(sum("Go" in skills for skills in python) / len(python))


@pytest.mark.parametrize(("currency", "estimates"), [(None, False), ("USD", False), (None, True)])
def test_percentiles_of_pay(market, jobs, currency, estimates):
    amounts = with_pay(jobs, currency or "EUR", estimates).groupby("role").amount
    result = market.where(currency=currency).measure(Pay(by="role", estimates=estimates))
    assert result.currency == (currency or "EUR")
    assert column(result, "jobs") == amounts.size().to_dict()
    for percent in 10, 25, 50, 75, 90:
        assert column(result, f"p{percent}") == pytest.approx(amounts.quantile(percent / 100).to_dict())


def test_pay_by_skill_pair(market, jobs):
    base = readable(with_pay(jobs))
    pairs = base.assign(pair=[[" + ".join(pair) for pair in combinations(sorted(skills), 2)] for skills in base.skills])
    amounts = pairs.explode("pair").groupby("pair").amount
    expected = amounts.median()[amounts.size() >= 5].to_dict()
    assert column(market.measure(Pay(by="skills", pairs=30)), "p50") == pytest.approx(expected)


@pytest.mark.parametrize("count", [120, 900])
def test_a_premium_is_measured_against_the_nearest_peers_that_are_enough(jobs, count):
    base = with_pay(jobs[:count]).dropna(subset="role")
    usual = pd.Series(float("nan"), base.index)
    for columns in ["role", "seniority", "country"], ["role", "seniority"], ["seniority"]:
        peers = base.groupby(columns, dropna=False).amount
        usual = usual.fillna(peers.transform("median").where(peers.transform("size") >= 5))
    premiums = readable(base.assign(premium=base.amount / usual - 1)).explode("skills").groupby("skills").premium
    result = Market(table_of(invented_jobs(count))).measure(Pay(by="skills", relative=True))
    assert result.rows
    assert column(result, "p50") == pytest.approx(premiums.median()[premiums.count() >= 5].to_dict())


def test_the_histogram_holds_each_paid_job_once(market, jobs):
    amounts = with_pay(jobs).amount
    rows = market.measure(Histogram()).rows
    for row in rows:
        assert row["jobs"] == ((amounts >= row["low"]) & ((amounts < row["high"]) | row["open"])).sum()
    assert sum(row["jobs"] for row in rows) == len(amounts)


def test_a_trend_leaves_out_the_source_that_came_late(market, jobs):
    days = pd.to_datetime(jobs.posted_at).fillna(jobs.first_seen.dt.tz_localize(None))
    dated = jobs.assign(month=days.dt.strftime("%Y-%m"))
    lasting = dated[(dated.country == "DE") & dated.sources.map(lambda names: names != ["late"])]
    expected = pd.crosstab(lasting.month, lasting.work_mode, normalize="index").stack().to_dict()
    assert column(market.where(country="DE").measure(Trend(by="work_mode")), "share") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        (
            {"role": "backend", "country": ["DE", "NL"]},
            lambda job: job.role == "backend" and job.country in ("DE", "NL"),
        ),
        ({"city": "'s-Hertogenbosch"}, lambda job: job.city == "'s-Hertogenbosch"),
        ({"region": "Texas", "seniority": "lead"}, lambda job: job.region == "Texas" and job.seniority == "lead"),
        ({"employment_type": "contract"}, lambda job: "contract" in job.employment_types),
        ({"skills": ["Python", "C++"]}, lambda job: {"Python", "C++"} <= set(job.skills)),
        ({"live": False, "work_mode": "remote"}, lambda job: not job.live and job.work_mode == "remote"),
        ({"sponsor": True}, lambda job: job.sponsor_matches and job.visa_sponsorship != "not_offered"),
        (
            {"without_language": "de"},
            lambda job: (
                job.description_quality in ("clean", "glued")
                and job.language == "en"
                and "de" not in job.languages_required
            ),
        ),
    ],
)
def test_filters(market, jobs, filters, passes):
    expected = [job.id for job in jobs.itertuples() if passes(job)]
    assert expected
    assert [id for (id,) in market.where(**filters).selected().select("id").fetchall()] == expected


def test_an_ad_is_unknown_where_the_rules_do_not_cover_its_language():
    ads = invented_jobs()[:12]
    for ad, language in zip(ads, ["en"] * 6 + ["pl", "th", "th", "hu", "hu", "hu"], strict=True):
        ad.language, ad.description_quality, ad.skills = language, "clean", []
    ads[-1].skills = ["SQL"]
    market = Market(table_of(ads))
    samples = {by: market.measure(Share(by=by)).sample for by in ("benefits", "experience", "education", "skills")}
    assert samples == {"benefits": 6, "experience": 7, "education": 9, "skills": 8}


def test_implausible_pay_is_left_out():
    ads = invented_jobs()
    before = Market(table_of(ads)).measure(Pay())
    for ad in ads:
        ad.flags = ["implausible_pay"]
    assert before.sample > 0 == Market(table_of(ads)).measure(Pay()).sample
