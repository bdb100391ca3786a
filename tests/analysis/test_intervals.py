"""Intervals, weights and the regression against statsmodels and SciPy."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from jobextract.analysis import Histogram, Pay, Premium, Share, Trend
from jobextract.analysis.intervals import critical_value
from jobextract.analysis.weights import read_totals
from jobextract.util.errors import UsageError
from tests.support.simulated_market import market_of, simulated_ads

TOTALS = {"isco_code": ["2", "3", "5"], "vacancies": [100, 300, 600]}


@pytest.fixture(scope="module")
def ads():
    return simulated_ads(np.random.default_rng(1), employers=40, spread=1)


@pytest.fixture(scope="module")
def market(ads):
    return market_of(ads)


def wilson_at_t(share, size, degrees):
    """Wilson's interval, at the level whose normal quantile is the 97.5th percentile of t."""
    return proportion_confint(share * size, size, 2 * stats.norm.sf(stats.t.ppf(0.975, degrees)), "wilson")


def jackknife(ads, estimate):
    """The variance from leaving out each employer in turn."""
    return sum((estimate(ads[ads.company_id != left]) - estimate(ads)) ** 2 for left in ads.company_id.unique())


def effective_employers(ads, weights):
    parts = weights.groupby(ads.company_id).sum() / weights.sum()
    return 1 / (parts**2).sum()


def weights_of(ads):
    wanted = pd.Series(TOTALS["vacancies"], TOTALS["isco_code"]) / 1000
    major = ads.isco_code.str[0]
    return major.map(wanted / major.value_counts(normalize=True))


@pytest.mark.parametrize("degrees", [1, 1.5, 2, 3, 7.3, 30, 5000])
def test_critical_values(degrees):
    assert critical_value(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=0.003)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_shares_interval(ads, market, is_weighted):
    ads = ads.assign(remote=(ads.work_mode == "remote") * 1.0, weight=weights_of(ads) if is_weighted else 1.0)

    def share(ads):
        return DescrStatsW(ads.remote, ads.weight).mean

    size = share(ads) * (1 - share(ads)) / jackknife(ads, share)
    expected = share(ads), *wilson_at_t(share(ads), size, effective_employers(ads, ads.weight) - 1)
    [row] = (market.weighted(TOTALS) if is_weighted else market).measure(Share(by="work_mode", keys=["remote"])).rows
    assert (row["share"], row["ci_low"], row["ci_high"]) == pytest.approx(expected, rel=1e-4)
    assert size < len(ads) / 1.5  # the clusters matter


def test_a_medians_interval_is_woodruffs(ads, market):
    ads = ads.assign(below=(np.sign(ads.pay.median() - ads.pay) + 1) / 2)
    degrees = effective_employers(ads, pd.Series(1, ads.index)) - 1
    reach = stats.t.ppf(0.975, degrees) * jackknife(ads, lambda ads: ads.below.mean()) ** 0.5
    [row] = market.measure(Pay()).rows
    assert [row["ci_low"], row["ci_high"]] == pytest.approx(ads.pay.quantile([0.5 - reach, 0.5 + reach]), rel=1e-4)


def test_without_clusters_a_medians_interval_is_the_usual_one():
    ads = simulated_ads(np.random.default_rng(2), employers=1001, spread=0)
    [row] = market_of(ads).measure(Pay()).rows
    usual = stats.quantile_test(ads.pay).confidence_interval(0.95)
    assert [row["ci_low"], row["ci_high"]] == pytest.approx(list(usual), rel=0.004)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_premium_is_the_regressions_coefficient(is_weighted):
    ads = simulated_ads(np.random.default_rng(3), employers=400, spread=0.5)
    market = market_of(ads).weighted(TOTALS) if is_weighted else market_of(ads)
    ads = ads.assign(ai=ads.skills.map(len), year=pd.to_datetime(ads.posted_at).dt.year)
    formula = "np.log(pay) ~ ai + C(isco_code) + C(seniority) + C(region_code) + C(year) + C(dataset)"
    fit = smf.wls(formula, ads, weights=weights_of(ads) if is_weighted else 1)
    fit = fit.fit(cov_type="cluster", cov_kwds={"groups": ads.company_id.factorize()[0]}, use_t=True)
    [row] = market.measure(Premium(by="skill_categories", keys=["AI"])).rows
    assert np.log1p(row["premium"]) == pytest.approx(fit.params.ai)
    low, high = fit.conf_int().loc["ai"]
    # The jackknife and its fewer degrees of freedom widen the usual clustered interval a little.
    assert 1 < (np.log1p(row["ci_high"]) - np.log1p(row["ci_low"])) / (high - low) < 1.05


def test_a_skill_that_only_marks_an_occupation_has_no_premium(ads):
    ads = ads.assign(skills=[["PyTorch"] if code == "2512" else [] for code in ads.isco_code])
    assert market_of(ads).measure(Premium(by="skills")).verdict == "too few"


def test_an_occupations_premium_is_not_controlled_for_the_occupation(market):
    [row] = market.measure(Premium(by="isco_major", keys=["2"])).rows
    assert row["clear"] and row["premium"] > 0.4


def test_every_figure_follows_the_weights(ads, market, tmp_path):
    pd.DataFrame(TOTALS).to_csv(tmp_path / "totals.csv", index=False)
    weighted, weights = market.weighted(tmp_path / "totals.csv"), weights_of(ads)
    assert weighted.measure(Share(by="isco_major")).df().share.tolist() == pytest.approx([0.6, 0.3, 0.1])
    median = DescrStatsW(ads.pay, weights).quantile(0.5).item()
    assert weighted.salary_benchmark().p50 == pytest.approx(median, rel=0.01) != market.salary_benchmark().p50
    band = weighted.measure(Histogram()).rows[3]
    assert band["share"] == pytest.approx(weights[ads.pay.between(band["low"], band["high"])].sum() / len(ads))
    recent = pd.to_datetime(ads.posted_at).dt.year == 2025
    ai = np.average(ads.skills.map(len)[recent], weights=weights[recent])
    assert weighted.skill_trends("365d").rows[0].share == pytest.approx(ai)
    one = market_of(ads.assign(dataset="a")).weighted(TOTALS).measure(Trend(by="skills", period="year"))
    assert one.rows[-1]["share"] == pytest.approx(ai)
    assert "Weighted to the given totals" in one.caption


def test_the_jobs_with_pay_stand_for_their_whole_occupation(ads):
    ads = ads.assign(pay=ads.isco_code.map({"2512": 90_000, "3312": 50_000, "5223": 20_000}))
    ads.loc[(ads.isco_code == "5223") & (ads.index % 5 > 0), "pay"] = None
    lowest = market_of(ads).weighted(pd.DataFrame(TOTALS)).measure(Histogram()).rows[0]
    assert lowest["share"] == pytest.approx(0.6)


def test_weights_match_two_tables_at_once(market):
    weighted = market.weighted(TOTALS, {"region_code": ["DE-BY", "DE-BE"], "total": [9, 1]})
    shares = [weighted.measure(Share(by=by)).df().share.tolist() for by in ("isco_major", "region_code")]
    assert shares == [pytest.approx([0.6, 0.3, 0.1]), pytest.approx([0.9, 0.1])]


def test_jobs_and_totals_that_do_not_meet_are_named(ads, market, caplog):
    weighted = market.weighted({"isco_code": [2, 3, 9], "total": [1, 2, 1]})
    assert "25.0% of the totals (9)" in caplog.text
    assert weighted.measure(Share(by="isco_major")).left_out == {"no_total": (ads.isco_code == "5223").sum()}


@pytest.mark.parametrize(
    ("totals", "message"),
    [
        ("missing.csv", "missing.csv cannot be read"),
        ({"isco_code": ["2"]}, "too few columns"),
        ({"isco_code": ["2", "25"], "total": [2, 1]}, "same number of digits"),
        ({"isco_code": ["2"], "total": ["1,200"]}, "the total of 2 is '1,200'"),
        ({"region_cod": ["DE-BY"], "total": [1]}, "Did you mean region_code"),
        ({"region_code": ["Bayern"], "total": [1]}, "none has region_code of Bayern"),
        ({"2": 100, "3": 300}, "mapping of columns to lists"),
    ],
)
def test_bad_totals_are_explained(market, totals, message):
    with pytest.raises(UsageError, match=message):
        market.weighted(totals)


@pytest.mark.parametrize(
    "text",
    [
        "isco_code;vacancies\n2;30.000\n3;800\n",
        'Vacancies in 2026\n\nISCO code,Total,\r\n2.0,"30,000",\n,,\n3.0,800,\n',
        "sep=;\nisco_code;vacancies\n2;30\xa0000\n3;800\n",
        "isco_code;vacancies\n2;30000,0\n3;800,0\n",
    ],
)
def test_totals_are_read_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "totals.csv").write_text(text, "utf-8")
    assert read_totals(tmp_path / "totals.csv", []) == (["isco_major"], {"2": 30_000, "3": 800})
