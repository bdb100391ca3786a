"""The rules that keep a statistic honest, each on a handful of jobs."""

from datetime import UTC, date, datetime, timedelta

import pytest

from jobextract.analysis import CHARTS, Histogram, Market, Pay, Premium, Share, Trend
from jobextract.analysis.company_signals import company_signals
from jobextract.analysis.skill_trends import skill_trends, skill_trends_table
from jobextract.analysis.uncounted import uncounted
from jobextract.derive import skill_categories
from jobextract.normalise import to_eur
from jobextract.schema.values import Place, SponsorMatch
from jobextract.util.errors import UsageError
from tests.support.market import job, paid, table_of


def market_of(*groups):
    """From pairs of a count and the columns of those jobs."""
    rows = [columns for count, columns in groups for _ in range(count)]
    return Market(table_of([job(number, **columns) for number, columns in enumerate(rows)]))


def posted(month, source="alpha", **columns):
    return {"posted_at": date(2026, month, 15), "sources": [source], "work_mode": "onsite"} | columns


def test_every_job_that_is_left_out_of_pay_has_a_reason():
    market = market_of(
        (50, paid(40_000, 60_000)),
        (1, {}),
        (2, paid(900_000, None)),
        (1, paid(None, 900_000)),
        (4, paid(900_000, 900_000, estimate=True)),
        (5, paid(900_000, 900_000, "VND")),
        (6, paid(900_000, 900_000, None)),
        (7, paid(25, 30) | {"salary_period": None, "salary_annual_min": None, "salary_annual_max": None}),
        (8, paid(900_000, 900_000) | {"flags": ["implausible_pay"]}),
        (1, paid(900_000, 900_000) | {"flags": ["pay_period_implausible"]}),
        (10, paid(9_000, 9_000) | {"employment_types": ["apprenticeship"]}),
    )
    result = market.measure(Pay())
    assert (result.currency, result.sample, result.rows[0]["p10"], result.rows[0]["p90"]) == ("EUR", 50, 50_000, 50_000)
    assert result.left_out == {
        "no_pay": 1,
        "one_sided": 3,
        "estimate": 4,
        "no_rate": 5,
        "no_currency": 6,
        "not_yearly": 7,
        "implausible": 9,
        "internship": 10,
    }
    assert "4 with a job board's estimate, 3 with only “from” or “up to”" in result.caption


def test_a_flagged_estimate_is_left_out_too():
    market = market_of((5, paid(9, 9, estimate=True)), (6, paid(1, 1, estimate=True) | {"flags": ["implausible_pay"]}))
    result = market.measure(Pay(estimates=True))
    assert (result.rows[0]["p50"], result.left_out) == (9, {"implausible": 6})
    assert result.caption.startswith("5 jobs with a job board's estimate of yearly pay in EUR")


def test_internships_count_only_when_asked_for():
    market = market_of((5, paid(50_000, 50_000)), (6, paid(9_000, 9_000) | {"seniority": "intern"}))
    asked = [market.measure(Pay(internships=True)), market.where(seniority="intern").measure(Pay())]
    assert [result.sample for result in (market.measure(Pay()), *asked)] == [5, 11, 6]


def test_copies_of_one_ad_are_no_market():
    for employer in {"company_id": "a"}, {"title": "Head of data"}:
        result = market_of((58, paid(225_000, 225_000, "AUD") | employer)).measure(Pay())
        assert (result.verdict, result.sample, result.employers) == ("too few", 58, "company_id" in employer)
    [row] = market_of((58, paid(225_000, 225_000, "AUD") | {"company_id": "a"})).measure(Pay(by="company_id")).rows
    assert row["text"] == "A$225,000"


def test_six_ads_give_a_rough_figure_and_two_thousand_a_fine_one():
    def median_of(count):
        pays = [70_249 + 40_000 * (number / (count - 1) - 0.5) for number in range(count)]
        return market_of(*[(1, paid(pay, pay)) for pay in pays]).measure(Pay())

    few, many = median_of(6), median_of(2000)
    assert (few.rows[0]["text"], few.thin, "Thin sample" in few.caption) == ("€70,000", True, True)
    assert (many.rows[0]["text"], many.thin, "Thin sample" in many.caption) == ("€70,200", False, False)
    assert many.rows[0]["ci_text"] == "€69,400 to €71,100"


def test_four_jobs_are_too_few():
    market = market_of((4, paid(1, 2) | {"role": "sales", "skills": ["CRM"]}))
    for statistic in Pay(), Share(by="skills"):
        result = market.measure(statistic)
        assert (result.verdict, result.rows, result.sample) == ("too few", [], 4)


def test_a_group_of_four_gets_no_percentile():
    market = market_of((4, paid(1, 2) | {"role": "sales"}), (5, paid(1, 2) | {"role": "backend"}))
    assert [row["label"] for row in market.measure(Pay(by="role")).rows] == ["Back-end development"]


def test_every_figure_of_a_view_has_one_currency():
    remote = {"work_mode": "remote"}
    market = market_of((20, paid(9_000, 9_000, "AUD")), (8, paid(60_000, 60_000) | remote))
    statistics = Pay(), Pay(by="work_mode"), Pay(where=remote), Histogram()
    assert {market.measure(statistic).currency for statistic in statistics} == {"AUD"}
    result = market.measure(Pay(by="work_mode"))
    assert (result.converted, result.rows[0]["p50"]) == (8, pytest.approx(60_000 / to_eur(1e6, "AUD", date.max) * 1e6))


def test_without_a_majority_the_currency_is_the_euro():
    market = market_of((6, paid(9, 9, "ETB")), (5, paid(9_000, 9_000, "AUD")), (4, paid(9_000, 9_000, "USD")))
    result = market.measure(Pay())
    assert (result.currency, result.converted, result.left_out) == ("EUR", 9, {"no_rate": 6})


def test_the_sample_is_the_whole_base_and_not_the_rows_drawn():
    groups = [(6, {"education": "master"}), (4, {"education": "bachelor"}), (9, {})]
    result = market_of(*[(count, paid(1, 2) | columns) for count, columns in groups]).measure(Pay(by="education"))
    assert (len(result.rows), result.sample, result.left_out) == (1, 10, {"no_value": 9})


def test_ads_without_text_count_only_where_their_data_set_has_the_field():
    def bare(dataset, mode):
        return {"description_quality": "missing", "dataset": dataset, "work_mode": mode}

    market = market_of((6, bare("a", "remote")), (4, bare("a", None)), (7, bare("b", "remote")), (93, bare("b", None)))
    rows = market.measure(Share(by="work_mode")).rows
    assert [(row["key"], row["share"]) for row in rows] == [("remote", 0.6), ("not_stated", 0.4)]


def test_a_city_is_one_place_wherever_its_ads_point_and_not_its_namesake():
    def at(city, region, country, longitude):
        return {"city": city, "region": region, "country": country, "latitude": 52.0, "longitude": longitude}

    market = market_of(
        *[(3, at("Berlin", "Berlin", "DE", longitude)) for longitude in (13.3, 13.4, 13.5)],
        (4, at("Cambridge", "England", "GB", 0.1)),
        (3, at("Cambridge", "Massachusetts", "US", -71.1)),
    )
    rows = market.measure(Share(by="place")).rows
    expected = [("Berlin", 9, 13.4), ("Cambridge, GB", 4, 0.1), ("Cambridge, US", 3, -71.1)]
    assert [(row["label"], row["jobs"], row["longitude"]) for row in rows] == expected
    assert [row["key"] for row in market.measure(Share(by="city")).rows] == [name for name, _, _ in expected]
    assert [len(market.where(place=row["key"]).selected()) for row in rows] == [9, 4, 3]


def test_a_job_counts_in_each_of_its_cities():
    places = [Place(city=city, country="DE") for city in ("Berlin", "Munich", "Munich")]
    market = market_of((5, {"city": "Berlin", "country": "DE", "locations": places}), (1, {"city": "Ulm"}))
    counts = {row["key"]: row["jobs"] for row in market.measure(Share(by="city")).rows}
    assert (counts, len(market.where(city="München").selected())) == ({"Berlin": 5, "Munich": 5, "Ulm": 1}, 5)


@pytest.mark.parametrize(
    ("by", "typed", "key"),
    [
        ("city", "München", "Munich"),
        ("work_mode", "Remote", "remote"),
        ("isco_major", 2, "2"),
        ("flags", "Agency", "agency"),
    ],
)
def test_keys_are_read_as_people_type_them(by, typed, key):
    market = market_of(
        (5, {"city": "Munich", "work_mode": "remote", "isco_code": "25", "flags": ["agency"]}),
        (5, {"city": "Ulm", "isco_code": "33"}),
    )
    assert [(row["key"], row["share"]) for row in market.measure(Share(by=by, keys=[typed])).rows] == [(key, 0.5)]


def test_a_control_with_too_many_values_is_refused():
    market = market_of(*[(1, paid(9, 9) | {"company_id": str(number)}) for number in range(400)])
    with pytest.raises(UsageError, match="too many values"):
        market.measure(Premium(by="skills", controls=("company_id",)))


def test_an_industry_is_one_in_any_case():
    market = market_of((3, {"company_industry": "it & internet"}), (2, {"company_industry": "IT & Internet"}))
    [row] = market.measure(Share(by="company_industry")).rows
    assert (row["key"], row["jobs"]) == ("IT & Internet", 5)


def test_any_ai_skill_counts_a_job_once():
    market = market_of(
        (3, {"skills": ["PyTorch", "Deep learning"]}), (2, {"skills": ["Keras"]}), (5, {"skills": ["R"]})
    )
    assert market.measure(Share(by="skill_categories", keys=["AI"])).df().share.tolist() == [0.5]


def test_languages_degree_subjects_and_umbrella_terms_are_no_skills_but_can_be_filtered_by():
    market = market_of(
        (5, posted(1, company_id="a", skills=["English", "Go", "Physics", "Programming", "R"]) | paid(1, 2))
    )
    market = market.where(company_id="a")
    for statistic in Share(by="skills"), Pay(by="skills"):
        assert [row["key"] for row in market.measure(statistic).rows] == ["Go", "R"]
    assert [row["key"] for row in market.measure(Pay(by="skills", pairs=9)).rows] == ["Go + R"]
    assert [(row.skill, row.rank) for row in skill_trends(market.facts).rows] == [("Go", 1), ("R", 1)]
    assert [row.skill for row in company_signals(market.facts, "a").top_skills] == ["Go", "R"]
    assert market.where(skills="English").measure(Pay()).sample == 5


def test_every_uncounted_name_is_a_skill():
    assert uncounted("skills") <= skill_categories().keys()


def test_one_job_is_singular():
    assert (
        market_of((1, {"role": "sales", "company_id": "a"})).chart("top_roles").caption
        == "1 job, from 1 named employer"
    )


def test_a_new_source_does_not_make_a_trend():
    market = market_of((30, posted(1)), (30, posted(2)), (8, posted(2, "remote-board", work_mode="remote")))
    result = market.measure(Trend(by="work_mode"))
    assert [(row["group"], row["key"], row["share"]) for row in result.rows] == [
        ("2026-01", "onsite", 1),
        ("2026-02", "onsite", 1),
    ]
    assert result.left_out == {"other_dataset": 8} and "By month, within: alpha" in result.caption


@pytest.mark.parametrize(
    "groups",
    [
        [(90, posted(1)), (90, posted(2, "beta"))],
        [(8, posted(1)), (50, posted(2))],
        [(35, posted(1)), (500, posted(2))],
        [(90, posted(1, "files", dataset="one")), (90, posted(2, "files", dataset="other"))],
    ],
    ids=["another source", "a month of 8 ads", "a scrape's leftovers", "unrelated files"],
)
def test_periods_without_a_common_data_set_are_not_comparable(groups):
    market = market_of(*groups)
    assert market.measure(Trend(by="work_mode")).verdict == "not comparable"


def test_one_countrys_trend_is_not_the_worlds():
    market = market_of(*[(30, posted(month, country="ET")) for month in (1, 2)], (99, posted(2, "beta", country="DE")))
    result = market.measure(Trend(by="work_mode"))
    assert (result.verdict, result.rows, result.datasets) == ("choose a country", [], [])
    assert len(market.where(country="ET").measure(Trend(by="work_mode")).rows) == 2


def searches(*shares_of_data_science, **columns):
    """A month of 100 jobs for each share."""
    months = enumerate(shares_of_data_science, 1)
    roles = [(month, role, n) for month, jobs in months for role, n in (("data_science", jobs), ("sales", 100 - jobs))]
    return market_of(*[(jobs, posted(month, role=role, **columns)) for month, role, jobs in roles])


def test_no_trend_runs_across_a_change_of_search():
    market = searches(60, 55, 58, 45, 5, 6)
    result = market.measure(Trend(by="role"))
    assert sorted({row["group"] for row in result.rows}) == ["2026-01", "2026-02", "2026-03"]
    assert "300 around a sudden change of roles" in result.caption
    assert market.measure(Trend(by="role", period="quarter")).verdict == "not comparable"
    assert market.measure(Trend(by="role", across_breaks=True)).sample == 600


def test_a_scrapes_leftovers_make_no_trend_once_its_peak_is_cut_off():
    months = [(1, 40, "sales"), (2, 40, "sales"), (3, 500, "sales"), (4, 500, "legal")]
    market = market_of(*[(jobs, posted(month, role=role)) for month, jobs, role in months])
    assert market.measure(Trend(by="role")).verdict == "not comparable"


@pytest.mark.parametrize(("with_python", "verdict"), [((96, 46), "not comparable"), ((20, 70), None), ((96, 80), None)])
def test_a_search_term_makes_no_trend_of_skills(with_python, verdict):
    months = list(enumerate(with_python, 1))
    named = [(jobs, posted(month, skills=["Python"])) for month, jobs in months]
    market = market_of(*named, *[(100 - jobs, posted(month)) for month, jobs in months])
    assert market.measure(Trend(by="skills")).verdict == verdict


def test_a_gradual_change_or_one_employers_is_no_break():
    assert searches(10, 20, 30, 40, 50).measure(Trend(by="role")).sample == 500
    assert searches(90, 10, company_id="a").measure(Trend(by="role")).sample == 200


def test_skill_trends_stop_at_a_change_of_search():
    assert searches(60, 5, skills=["Go"]).skill_trends().comparisons["month"].verdict == "not comparable"
    assert searches(60, 55, skills=["Go"]).skill_trends().comparisons["month"].verdict is None


def test_skill_trends_name_the_country_of_the_newest_ads():
    groups = (50, posted(1, country="DE")), (10, posted(6, country="ET"))
    assert [market_of(*groups).skill_trends(window).country for window in ("30d", "365d")] == ["ET", None]


def test_one_employers_skill_trends_have_intervals():
    market = market_of(*[(10, posted(1, company_id="a", skills=[skill])) for skill in ("Go", "R")])
    row = market.where(company_id="a").skill_trends().rows[0]
    assert 0.2 < row.ci_low < row.share < row.ci_high < 0.8


def test_a_data_set_without_a_name_is_described():
    board = {"dataset": "table-248dccc6", "country": "ET", "url": "https://www.example.org/jobs/1"}
    others = [{"dataset": name, "country": "DE"} for name in ("table-aaaa1111", "table-bbbb2222", "survey")]
    market = market_of(*[(30, posted(month, **board)) for month in (1, 2)], *[(1, each) for each in others])
    assert market.measure(Share(by="dataset")).df().label.tolist() == [
        *("Ethiopia 2026 table (example.org)", "survey", "Germany table (aaaa)", "Germany table (bbbb)")
    ]
    assert "within: Ethiopia 2026 table (example.org)" in market.chart("work_mode_over_time").caption


def test_pay_says_when_it_pools_countries():
    market = market_of(*[(5, paid(1, 2) | {"country": country}) for country in ("DE", "PT")])
    assert "Pools 2 countries" in market.salary_benchmark().caption
    assert "Pools" not in market.chart("pay_by_country").caption + market.where(country="DE").measure(Pay()).caption


def test_grouping_by_a_period_compares_within_data_sets_too():
    market = market_of((40, posted(1) | paid(1, 2)), (40, posted(6, "beta") | paid(3, 4)))
    for statistic in Pay(by="quarter"), Share(by="work_mode", within="month"):
        assert market.measure(statistic).verdict == "not comparable"


@pytest.mark.parametrize(
    ("each_month", "years", "period", "periods"),
    [(100, 1, "month", 12), (100, 2, "quarter", 8), (35, 1, "quarter", 4), (9, 2, "year", 2)],
)
def test_the_period_suits_the_data(each_month, years, period, periods):
    days = [date(2024 + year, month, 9) for year in range(years) for month in range(1, 13)]
    result = market_of(*[(each_month, {"posted_at": day}) for day in days]).measure(Trend(by="work_mode"))
    assert (result.period, len(result.rows)) == (period, periods)


def test_a_window_ends_at_the_newest_of_the_selected_ads():
    def ads(month, country):
        return 5, posted(month, country, country=country, skills=["SQL"])

    market = market_of(ads(3, "DE"), ads(4, "DE"), ads(9, "FR"))
    german = market.where(country="DE").skill_trends()
    assert (german.first, german.last, german.sample) == (date(2026, 3, 17), date(2026, 4, 15), 5)
    assert german.comparisons["month"].datasets == ["DE"]
    assert market.skill_trends().last == date(2026, 9, 15)
    rows = skill_trends_table(market.jobs).to_pylist()
    assert {row["country"]: row["window_end"].month for row in rows} == {"all": 9, "DE": 4, "FR": 9}


def scraped(ages, day=date(2026, 6, 20), *, is_dated=True):
    """Jobs that were found on one day, from the number of them at each age in days."""
    seen = {"first_seen": datetime(day.year, day.month, day.day, tzinfo=UTC)} if is_dated else {}
    return [(count, {"posted_at": day - timedelta(age), "skills": ["SQL"]} | seen) for age, count in ages.items()]


OPEN_ADS = {0: 100, 10: 100, 35: 80, 65: 50, 95: 40}
ARCHIVE = dict.fromkeys(range(0, 180, 30), 60)


@pytest.mark.parametrize("is_dated", [True, False])
def test_a_single_scrape_has_no_trend(is_dated):
    market = market_of(*scraped(OPEN_ADS, is_dated=is_dated))
    result = market.measure(Trend(by="work_mode"))
    assert (result.verdict, result.left_out) == ("not comparable", {"leftover": 370})
    assert market.skill_trends().comparisons["month"].verdict == "not comparable"
    assert market.measure(Trend(by="work_mode", across_breaks=True)).rows


@pytest.mark.parametrize("is_dated", [True, False])
def test_an_archive_that_was_read_on_one_day_has_a_trend(is_dated):
    market = market_of(*scraped(ARCHIVE, is_dated=is_dated))
    assert len(market.measure(Trend(by="work_mode", period="month")).rows) == 6


def test_a_trend_of_repeated_scrapes_begins_with_the_first():
    later = [group for month in (7, 8) for group in scraped({0: 100, 10: 100}, date(2026, month, 20))]
    result = market_of(*scraped(OPEN_ADS), *later).measure(Trend(by="work_mode"))
    assert ([row["group"] for row in result.rows], result.left_out) == (
        ["2026-06", "2026-07", "2026-08"],
        {"leftover": 170},
    )


def test_a_trend_of_undated_jobs_says_that_they_have_no_date():
    assert "40 without a date" in market_of((40, {})).measure(Trend(by="work_mode")).caption


@pytest.mark.parametrize(
    ("columns", "personas"),
    [
        ({}, []),
        ({"seniority": "junior"}, ["junior", "career_changer"]),
        ({"seniority": "intern"}, ["junior"]),
        ({"seniority": "junior", "employment_types": ["full_time", "working_student"]}, ["junior"]),
        ({"seniority": "junior", "education": "master"}, ["junior"]),
        ({"seniority": "junior", "description_quality": "missing"}, ["junior"]),
        ({"experience_years_min": 0, "work_mode": "remote"}, ["junior", "remote", "career_changer"]),
        ({"experience_years_min": 6}, ["senior"]),
        ({"seniority": "mid", "experience_years_min": 6}, []),
    ],
)
def test_personas(columns, personas):
    assert market_of((1, columns)).facts.select("personas").fetchall() == [(personas,)]


def test_an_employer_goes_by_its_commonest_spelling():
    market = market_of((2, {"company_id": "a", "company": "ACME"}), (3, {"company_id": "a", "company": "Acme"}))
    assert [(row["label"], row["jobs"]) for row in market.measure(Share(by="company_id")).rows] == [("Acme", 5)]


@pytest.mark.parametrize("value", ["x') OR true --", "nul\0byte"])
def test_a_filters_value_is_never_sql(value):
    assert market_of((5, {"city": "Lyon"})).where(city=[value], skills=[value]).selected().fetchall() == []


@pytest.mark.slow
def test_a_table_without_jobs_has_too_few_for_every_chart():
    market = market_of()
    assert {market.chart(name).result.verdict for name in CHARTS} == {"too few"}


def test_mistakes_are_named():
    with pytest.raises(UsageError, match="Did you mean top_skills"):
        market_of().chart("top_skill")
    with pytest.raises(UsageError, match="contry"):
        market_of().where(contry="DE")
    with pytest.raises(UsageError, match="Did you mean skills"):
        market_of().measure(Share(by="skill"))


def test_a_job_counts_under_the_code_of_each_of_its_regions():
    places = [Place(region=region, country="DE") for region in ("Berlin", "Bavaria", "Bavaria", None)]
    market = market_of((5, {"region_code": "DE-BE", "locations": places}), (5, {"region_code": "DE-BY"}))
    assert market.measure(Share(by="region_code")).df()[["key", "jobs"]].values.tolist() == [
        ["DE-BY", 10],
        ["DE-BE", 5],
    ]
    weighted = market.weighted({"region_code": ["DE-BE", "DE-BY"], "vacancies": [30, 70]})
    assert weighted.measure(Share(by="region_code")).df().text.tolist() == ["70%", "30%"]


def test_a_smaller_share_never_reads_as_the_larger():
    one_employer = (300, {"role": "sales", "company_id": "a"})
    market = market_of(one_employer, (30, {"role": "sales"}), (328, {"role": "legal"}), (9342, {"role": "backend"}))
    assert market.measure(Share(by="role")).df().text.tolist() == ["93%", "3%", "3%"]


def test_pay_says_when_it_pools_years():
    def caption(*jobs_by_year):
        groups = [(jobs, paid(1, 2) | {"posted_at": date(year, 1, 1)}) for year, jobs in jobs_by_year]
        return market_of(*groups).measure(Pay()).caption

    assert "Ads of 2018 to 2026, not adjusted for inflation" in caption((2018, 10), (2026, 30))
    assert "inflation" not in caption((2018, 1), (2025, 10), (2026, 30))


def test_a_skills_share_does_not_divide_by_the_ads_in_which_one_was_found():
    listed = {"description_quality": "missing", "skills": ["Go"], "skills_raw": "Golang"}
    market = market_of((10, {"language": "ru", "skills": ["Excel"]}), (40, {"language": "ru"}), (5, listed))
    assert market.measure(Share(by="skills")).df().share.tolist() == [0.2]


def test_a_countrys_few_ads_in_dollars_do_not_stand_for_it():
    ads = [(20, "VN", "VND"), (5, "VN", "USD"), (10, "DE", "EUR")]
    market = market_of(*[(jobs, paid(9e4, 9e4, currency) | {"country": country}) for jobs, country, currency in ads])
    result = market.where(currency="EUR").measure(Pay(by="country"))
    assert ([row["key"] for row in result.rows], result.left_out) == (["DE"], {"no_rate": 20, "untypical": 5})
    assert market.where(country="VN", currency="USD").measure(Pay()).sample == 5


def test_an_empty_frame_says_why(caplog):
    assert market_of((2, paid(1, 2))).measure(Pay()).df().empty
    assert "No figures: too few. 2 jobs with stated yearly pay" in caplog.text


def test_a_premium_that_rests_on_one_pair_of_jobs_is_not_clear():
    def ads(role, skills, *amounts):
        return [(1, paid(amount, amount) | {"role": role, "skills": skills}) for amount in amounts]

    apart = ads("sales", [], *range(30_000, 70_000, 4000)) + ads("backend", ["Go"], 50_000, 60_000, 70_000, 80_000)
    [row] = (
        market_of(*apart, *ads("legal", ["Go"], 67_000), *ads("legal", [], 50_000)).measure(Premium(by="skills")).rows
    )
    assert row["premium"] == pytest.approx(0.34) and row["ci_low"] < 0 and not row["clear"]


def test_the_filter_visa_adds_the_ads_that_offer_one_to_the_registered_sponsors():
    listed = {"sponsor_matches": [SponsorMatch("nl-ind", "Orrin B.V.", "01234567", "name")]}
    refused, offered = {"visa_sponsorship": "not_offered"}, {"visa_sponsorship": "offered"}
    market = market_of((1, listed), (2, offered), (4, listed | refused), (8, {}))
    assert [len(market.where(**{name: True}).selected()) for name in ("sponsor", "visa")] == [1, 3]
