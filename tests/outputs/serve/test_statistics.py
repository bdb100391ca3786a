"""The figures that the API gives against pandas, which starts from the table's own columns."""

from datetime import date, timedelta

import pandas as pd
import pytest
from msgspec import to_builtins

from jobextract import Workspace
from jobextract.analysis import Market, Pay, Share
from jobextract.analysis.measure import measure
from jobextract.analysis.skill_trends import skill_trends_table
from jobextract.query.facts import facts
from jobextract.schema.arrow import to_arrow
from jobextract.schema.row import JobRow
from tests.support.api import serving, with_jobs
from tests.support.market import NEWEST, company_signals_table, invented_jobs, job, paid, table_of


@pytest.fixture(scope="module")
def jobs():
    jobs = pd.DataFrame(to_arrow(invented_jobs(), JobRow).to_pylist())
    day = pd.to_datetime(jobs.posted_at).fillna(jobs.first_seen.dt.tz_localize(None).dt.normalize())
    stated = jobs.salary_currency.notna() & (jobs.salary_is_estimate == False)  # noqa: E712
    return jobs.assign(
        age=(day.max() - day).dt.days,
        month=day.dt.strftime("%Y-%m"),
        usable=jobs.description_quality.isin(["clean", "glued"]),
        pay=((jobs.salary_annual_min + jobs.salary_annual_max) / 2).where(stated),
    )


def during(jobs, days, earlier=0):
    return jobs[jobs.age.between(earlier, earlier + days - 1)]


def present(jobs):
    return {dataset for dataset, count in jobs.dataset.value_counts().items() if count >= 5}


def like_for_like(jobs, chosen, days, earlier):
    common = present(during(jobs, days)) & present(during(jobs, days, earlier))
    chosen = chosen[chosen.dataset.isin(common)]
    return during(chosen, days), during(chosen, days, earlier)


def counts(jobs):
    return jobs[jobs.usable].skills.explode().value_counts()


def ranks(shares):
    return shares[shares > 0].round(10).rank(method="min", ascending=False)


def at_one_mix(*periods):
    """Each period's shares of skills, with every data set weighted by the harmonic mean of its two sizes."""
    sizes = [jobs[jobs.usable].dataset.value_counts() for jobs in periods]
    weights = (1 / (1 / sizes[0] + 1 / sizes[1])).dropna()
    return [
        jobs[jobs.usable]
        .assign(weight=jobs.dataset.map(weights / weights.sum() / size))
        .explode("skills")
        .groupby("skills")
        .weight.sum()
        for jobs, size in zip(periods, sizes, strict=True)
    ]


def in_commonest_currency(jobs):
    paid = jobs.dropna(subset="pay")
    currency = paid.salary_currency.mode()[0]
    return paid[paid.salary_currency == currency].pay, currency


@pytest.mark.parametrize(("days", "filters"), [(7, {}), (30, {}), (30, {"country": "DE"}), (90, {"role": "backend"})])
def test_skill_trends(api, jobs, days, filters):
    chosen = jobs
    for column, value in filters.items():
        chosen = chosen[chosen[column] == value]
    reply, recent = api.ok("/v1/skills/trends", window=f"{days}d", **filters), during(chosen, days)
    rows, meta = pd.DataFrame(reply["data"]).set_index("skill"), reply["meta"]
    assert (meta["first"], meta["last"]) == (str(NEWEST - timedelta(days - 1)), str(NEWEST))
    assert (meta["sample"], meta["unknown"]) == (recent.usable.sum(), (~recent.usable).sum())
    assert rows["count"].to_dict() == counts(recent).to_dict() and rows["count"].is_monotonic_decreasing
    assert rows.share.to_dict() == pytest.approx((counts(recent) / recent.usable.sum()).to_dict())
    assert rows["rank"].to_dict() == ranks(counts(recent)).to_dict()
    assert ((rows.ci_low < rows.share) & (rows.share < rows.ci_high)).all()
    assert ((rows.month_change_low < rows.month_change) & (rows.month_change < rows.month_change_high)).all()
    now, then = at_one_mix(*like_for_like(jobs, chosen, days, 30))
    change = now.sub(then, fill_value=0)
    assert rows.month_change.to_dict() == pytest.approx(change.reindex(rows.index, fill_value=0).to_dict(), abs=1e-9)
    now, then = at_one_mix(*like_for_like(jobs, chosen, days, days))
    assert rows.previous_rank.dropna().to_dict() == ranks(then).reindex(rows.index).dropna().to_dict()
    assert rows.rank_change.dropna().to_dict() == (ranks(then) - ranks(now)).dropna().to_dict()
    assert rows.year_change.isna().all() and meta["comparisons"]["year"]["verdict"] == "not comparable"
    assert rows.category["Python"] == "Programming languages"


def test_the_fastest_rising_skills(api):
    changes = sorted((row["month_change"] for row in api.ok("/v1/skills/trends")["data"]), reverse=True)
    rising = api.ok("/v1/skills/trends", order_by="month_change", limit=3)
    assert [row["month_change"] for row in rising["data"]] == changes[:3]
    assert rising["meta"]["total_count"] == len(changes)


def test_an_employer_s_intervals_are_those_of_the_other_figures(workspace):
    usual = {"company": "Orrin", "company_id": "orrin", "posted_at": NEWEST}
    own = [job(n, **usual, **paid(4e4 + 1e3 * n, 5e4 + 1e3 * n), skills=["Go", "R"][: n % 3]) for n in range(20)]
    with serving(with_jobs(workspace, own)) as api:
        signals = api.ok("/v1/companies/orrin/signals")["data"]
        pay = api.ok("/v1/salaries/benchmark", company_id="orrin")["data"]
    assert signals["pay_ci_low"] == pay["ci_low"] < pay["p50"] < pay["ci_high"] == signals["pay_ci_high"]
    rows = measure(facts(table_of(own)), Share(by="skills"), {"company_id": ["orrin"]}).rows
    for one, other in zip(signals["top_skills"], rows, strict=True):
        assert (one["ci_low"], one["ci_high"]) == pytest.approx((other["ci_low"], other["ci_high"]))


@pytest.mark.parametrize(("company_id", "days"), [("employer-0", 90), ("employer-2", 90), ("employer-1", 30)])
def test_company_signals(api, jobs, company_id, days):
    own = jobs[jobs.company_id == company_id]
    signals, recent = api.ok(f"/v1/companies/{company_id}/signals", window=f"{days}d")["data"], during(own, days)
    now, before = like_for_like(jobs, own, days, days)
    pay, currency = in_commonest_currency(recent)
    expected = {
        "company": own.company.mode()[0],
        "total_jobs": len(own),
        "open_jobs": (own.status == "open").sum(),
        "undated_jobs": own.age.isna().sum(),
        "window_jobs": len(recent),
        "hiring_velocity": round(100 * len(now) / (len(now) + len(before)), 1),
        "median_pay": pay.median() if len(pay) >= 5 else None,
        "pay_currency": currency,
        "pay_sample": len(pay),
    }
    assert {name: signals[name] for name in expected} == expected
    top = sorted(counts(recent).items(), key=lambda item: (-item[1], item[0]))[:10]
    skills = [(row["skill"], row["count"], row["share"]) for row in signals["top_skills"]]
    assert skills == [(name, n, n / recent.usable.sum()) for name, n in top]
    lasting = set.intersection(*(present(month) for _, month in jobs.groupby("month")))
    by_month = own[own.dataset.isin(lasting)].month.value_counts().sort_index()
    assert [(row["month"], row["jobs"]) for row in signals["monthly_trend"]] == list(by_month.items())


@pytest.mark.parametrize(
    "filters", [{}, {"role": "backend", "seniority": "senior"}, {"country": "US"}, {"city": "Köln"}]
)
def test_salary_benchmark(api, jobs, filters):
    for column, value in filters.items():
        jobs = jobs[jobs[column] == value]
    pay, currency = in_commonest_currency(jobs)
    if currency == "EUR":
        pay = ((jobs.salary_annual_eur_min + jobs.salary_annual_eur_max) / 2)[jobs.pay.notna()]
    expected = {f"p{percent}": pay.quantile(percent / 100) for percent in (10, 25, 50, 75, 90)}
    expected |= {"currency": currency, "sample": len(pay), "unknown": len(jobs) - len(pay)}
    expected |= {"employers": jobs.company_id[pay.index].nunique(), "verdict": None, "bls": None}
    benchmark = api.ok("/v1/salaries/benchmark", **filters)["data"]
    assert {name: benchmark[name] for name in expected} == pytest.approx(expected)
    assert benchmark["ci_low"] < benchmark["p50"] < benchmark["ci_high"]


@pytest.mark.parametrize("currency", [None, "USD"])
def test_the_benchmark_is_the_dashboard_s_pay(api, currency):
    [row] = Market(table_of(invented_jobs()), role="sales", currency=currency).measure(Pay()).rows
    benchmark = api.ok("/v1/salaries/benchmark", role="sales", currency=currency)["data"]
    assert [benchmark[name] for name in ("sample", "p10", "p90")] == [row[name] for name in ("jobs", "p10", "p90")]


def test_too_few_gives_no_percentile(api):
    benchmark = api.ok("/v1/salaries/benchmark", city="Atlantis", currency="eur")["data"]
    assert (benchmark["p50"], benchmark["currency"], benchmark["verdict"]) == (None, "EUR", "too few")


@pytest.mark.slow
def test_whole_tables_hold_what_the_api_says(api):
    table = table_of(invented_jobs())
    trends = skill_trends_table(table).to_pylist()
    for role, country in ("all", "all"), ("sales", "all"), ("all", "NL"):
        filters = {name: value for name, value in {"role": role, "country": country}.items() if value != "all"}
        served = api.ok("/v1/skills/trends", window="90d", **filters)["data"]
        kept = [row for row in trends if (row["time_window"], row["role"], row["country"]) == ("90d", role, country)]
        assert served and [{name: row[name] for name in served[0]} for row in kept] == served
    ends = {(row["role"], row["country"]): row["window_end"] for row in trends}  # each selection's newest ad
    assert ends["all", "all"] == date(2026, 6, 30) and min(ends.values()) == date(2026, 6, 29)
    signals = {(row["company_id"], row["time_window"]): row for row in company_signals_table(table).to_pylist()}
    assert to_builtins(signals["employer-4", "30d"]) == api.ok("/v1/companies/employer-4/signals", window="30d")["data"]


@pytest.mark.slow
def test_bls_wages_stand_beside_a_role(tmp_path, ads_file):
    workspace = Workspace(tmp_path / "workspace")
    workspace.run("files", ads_file([{"title": "Backend Developer", "company": "Quennell Cycles"}]), workers=1)
    header = "AREA,NAICS,OCC_CODE,OCC_TITLE,A_PCT10,A_PCT25,A_MEDIAN,A_PCT75,A_PCT90"
    (tmp_path / "wages.csv").write_text(f"{header}\n99,000000,15-1252,Software Developers,7,9,12,16,#\n")
    with serving(workspace) as api:
        workspace.reference_load("bls-oews", tmp_path / "wages.csv")
        benchmark = api.ok("/v1/salaries/benchmark", role="backend")["data"]
        assert (benchmark["bls"]["p50"], benchmark["bls"]["p90"], benchmark["p50"]) == (12, None, None)
        for occupation in ({"soc": "15-1252"}, {"isco": "25"}):
            assert api.ok("/v1/salaries/benchmark", **occupation)["data"]["bls"] == benchmark["bls"]
        assert api.ok("/v1/salaries/benchmark", role="backend,sales")["data"]["bls"] is None
