"""Which column is taken for what, and the rules that look at a whole table."""

import csv
import json
import logging
from datetime import UTC, date, datetime

import pytest
from jobextract.sources.files.names import path_meanings

import jobextract
from jobextract.util.errors import JobextractError, UsageError

PROSE = "You keep the ovens going and the shelves full, and you train the new starters on the early shift. " * 4


@pytest.fixture
def read(tmp_path):
    def parse(*rows, name="ads.csv", **options):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(row.split("|") if isinstance(row, str) else row for row in rows)
        return jobextract.parse(tmp_path / name, **options)

    return parse


def pick(ad, *columns):
    return tuple(ad[column] for column in columns)


NAMES = {
    "title": "Job Title, jobTitel, JOB_TITLES, positionName, Intitulé du poste, Título, 职位名称, job.title, Rubrik",
    "company": "companyName, Companies, employer.name, company.display_name, Firma, Name of company, Компания",
    "location": "job_location, formattedLocation, location.display_name, Lieu de travail, Job Location (raw)",
    "city": "job_city, workplace.address.city, location/city, jobLocation.address.addressLocality",
    "description": "descriptionHtml, job_desc, FullDescription, description.text_formatted",
    "posted": "posDate, postedAt, job_posted_at_datetime_utc, job_posted_date, postingDateParsed",
    "fetched_at": "crawl_timestamp, scrapedAt, Date Scraped",
    "url": "jobUrl, page_url, Job Link, jdURL",
    "salary": "SalaryRaw, Salary Estimate, Salary (€), salary_year_avg, payrate, Hourly rate, "
    "Pay a month, Salário da vaga, offered_salary",
    "salary_min": "est_minSalary, job_min_salary, Salary Range From, salary.from, minimumsalary, Gehalt von",
    "salary_period": "job_salary_period, Salary Frequency",
    "employment_type": "job_employment_type, job_schedule_type, ContractType, Tipo de contrato",
    None: "searchTitle, search_location, company_rating, listing_type, Posting Type, salary_components, contact.name, "
    "company.description, Title Code No, company_city, has_company_logo, updated_at, recruiter.title, job_no_degree, "
    "Salary (bonus), Location (search), Date (applied), Title / Company, max_experience, exchange_rate, job_fill_rate",
}


@pytest.mark.parametrize("field", NAMES)
def test_names(field):
    found = {name: next((m.field for m in path_meanings([name])), None) for name in NAMES[field].split(", ")}
    assert found == dict.fromkeys(found, field)


def test_the_run_says_once_which_column_it_took(read, caplog):
    with caplog.at_level(logging.INFO, "jobextract"):
        read("Stelle|Firma|Farbe", "Koch|Adler|rot", "Kellner|Adler|blau")
    assert [message.split("ads.csv: ")[1] for message in caplog.messages if "columns" in message] == [
        "columns: title=Stelle, company=Firma"
    ]


def test_the_users_word_wins(read):
    rows = ("title|Wer|Was|Eins|Zwei", "Herr|Adler|Koch|Suppe kochen.|Teller spülen.")
    [ad] = read(*rows, column={"title": "was", "company": "2", "description": "Eins+Zwei"})
    assert pick(ad, "title", "company", "description") == ("Koch", "Adler", "Suppe kochen.\n\nTeller spülen.")
    assert ad["extra"] == {"title": "Herr"}
    with pytest.raises(JobextractError, match=r"no column 'Stelle'.*title, Wer, Was"):
        read(*rows, column={"title": "Stelle"})


@pytest.mark.parametrize("options", [{"column": {"titel": "x"}}, {"fetched_at": "May"}, {"encoding": "klingon"}])
def test_a_wrong_option_is_refused(read, options):
    with pytest.raises(UsageError, match=next(iter(options))):
        read("title", "Cook", **options)


@pytest.mark.parametrize("header", [[], ["a|b|c|d|e"], ["0|1|2|3|4"], ["Hvem|Hva|Hvor|Penger|Lenke"]])
def test_without_known_names_the_values_decide(read, header):
    ads = read(
        *header,
        "Orrin Ltd|Data Analyst|Leeds|£30,000 a year|https://example.com/job/1",
        "Vale plc|Staff Nurse|Bristol|£15 an hour|https://example.com/job/2",
        "Tarn Foods|Night Baker|Glasgow|£26,000 a year|https://example.com/job/3",
    )
    assert len(ads) == 3
    assert pick(ads[0], "title", "company", "city", "salary_min") == ("Data Analyst", "Orrin Ltd", "Leeds", 30000)
    assert ads[2]["url"] == "https://example.com/job/3"


def test_an_unknown_name_with_a_cue_needs_values_to_match(read):
    header = "title|search location|location as shown|link to the ad|city rank|company location"
    [ad] = read(header, "Cook|York|Leeds, UK|https://example.com/job/1|4|Bath")
    assert pick(ad, "city", "url") == ("Leeds", "https://example.com/job/1")
    assert read("title|Salary", "Cook|£12 an hour", column={"salary": ""})[0]["extra"] == {"Salary": "£12 an hour"}


def test_a_value_that_is_also_a_name_makes_no_header(read):
    assert len(read("Data Analyst|Remote|Contract", "Staff Nurse|Leeds|Full-time")) == 2


def test_markers_for_nothing_are_null(read):
    [ad] = read(
        "title|company|location|salary|description|rating", "Cook|N/A|-1|Not specified|No description found|nan"
    )
    assert pick(ad, "company", "location_raw", "salary_raw", "description", "extra") == (None, None, None, None, {})


def test_a_split_text_is_joined_without_repeats(read):
    [ad] = read(
        ["title", "benefits", "description", "requirements", "tasks"],
        ["Baker", "['Free bread', 'A bicycle']", PROSE, "Two years at an oven", PROSE[:90]],
    )
    assert ad["description"].count("You keep") == 4
    assert ad["description"].endswith("Two years at an oven\n\nBenefits:\n- Free bread\n- A bicycle")


def test_nested_cells(read):
    places = [{"adresse": {"ort": "Kassel", "land": "DEUTSCHLAND"}}, {"adresse": {"ort": "Graz", "land": "Österreich"}}]
    employer = {"name": "L'Orrin", "verified": True, "contactName": "Frau Example"}
    pay = json.dumps({"min": 20, "max": 24.5, "currency": "EUR", "period": "hour"})
    [ad] = read(["titel", "arbeitsorte", "employer", "salary"], ["Koch", places, employer, pay])
    assert [place["city"] for place in ad["locations"]] == ["Kassel", "Graz"]
    assert pick(ad, "company", "salary_min", "salary_max", "salary_period") == ("L'Orrin", 20, 24.5, "hour")
    assert "Example" not in str(ad)


def test_unused_columns_are_kept_without_people(read):
    [ad] = read("|title|Shift|Recruiter name|contact_phone|Hiring Manager", "0|Cook|late|A. Example|5550100|B. Example")
    assert ad["extra"] == {"Shift": "late"}


def test_a_key_that_only_late_rows_have_is_read(ads_file):
    ads = jobextract.parse(ads_file([{"title": "Cook"}] * 55 + [{"title": "Cook", "company": "Orrin"}]))
    assert ads[-1]["company"] == "Orrin"


def test_a_scrapers_remote_flag_ranks_below_the_text(read):
    ads = read(
        "title|is_remote|description", "Clerk|True|This is a hybrid role.", "Clerk|True|File.", "Clerk|False|File."
    )
    assert [ad["work_mode"] for ad in ads] == ["hybrid", "remote", None]


def test_the_tables_country_settles_a_shared_name_but_not_a_foreign_town(read):
    towns = [
        "Brisbane",
        "Adelaide",
        "Canberra",
        "Hobart",
        "Geelong",
        "Wollongong",
        "Townsville",
        "Cairns",
        "Toowoomba",
        "Ballarat",
    ]
    assert read("title|city", *(f"Cook|{town}" for town in towns), "Cook|Newcastle")[-1]["country"] == "AU"
    assert read("title|city|geo", "Cook|Auckland|AU")[0]["country"] == "NZ"


@pytest.mark.parametrize(("telling", "day"), [("25/04/2026", date(2026, 4, 3)), ("04/25/2026", date(2026, 3, 4))])
def test_the_rest_of_the_column_orders_day_and_month(read, telling, day):
    assert read("title|posted", "Cook|03/04/2026", *["|01/02/2026"] * 1200, f"Cook|{telling}")[0]["posted_at"] == day


def test_an_order_that_nothing_shows_gives_no_date(read, caplog):
    with caplog.at_level(logging.INFO, "jobextract"):
        assert read("title|posted", "Cook|03/04/2026")[0]["posted_at"] is None
    assert "--day-first" in caplog.text
    assert read("title|posted", "Cook|03/04/2026", day_first=False)[0]["posted_at"] == date(2026, 3, 4)


def test_the_scrape_date_is_the_rows_then_the_options_then_the_names(read):
    rows = ("title|posted|scraped_at", "Cook|2 days ago|2026-05-20", "Cook|2 days ago|")
    dated = "ads_20260505.csv"
    assert [ad["posted_at"] for ad in read(*rows)] == [date(2026, 5, 18), None]
    assert [ad["posted_at"].day for ad in read(*rows, name=dated)] == [18, 3]
    assert read(*rows, name=dated, fetched_at="2026-05-10")[1]["fetched_at"] == datetime(2026, 5, 10, tzinfo=UTC)


def test_a_count_of_days(read):
    ads = read("title|days_ago", "Cook|4.0", "Cook|30", fetched_at="2026-05-10")
    assert [ad["posted_at"] for ad in ads] == [date(2026, 5, 6), None]


def test_estimates_by_name_flag_and_option(read):
    def marks(*rows, **options):
        return [ad["salary_is_estimate"] for ad in read(*rows, **options)]

    assert marks("title|est_minSalary|est_maxSalary", "Cook|30000|36000") == [True]
    assert marks("title|Salary Estimate", "Cook|$40K-$50K", "Cook|Employer Provided Salary:$41K - $47K") == [
        True,
        False,
    ]
    assert marks("title|salary|salary_is_predicted", "Cook|£30000|1", "Cook|£30000|0") == [True, False]
    assert marks("title|salary", "Cook|£30000", pay_is_estimate=True) == [True]
    assert marks("title|salary|estimated salary", "Cook|£30000|£1", "Cook||£28000") == [False, True]


def test_figures_in_every_row_that_no_text_states_are_estimates(read, caplog):
    def marks(text, filled=30, **options):
        rows = (["Baker", f"£{30_100 + n * 100}" * (n < filled), text.format(30_100 + n * 100)] for n in range(30))
        return {ad["salary_is_estimate"] for ad in read("title|salary|description", *rows, **options)} - {None}

    with caplog.at_level(logging.INFO, "jobextract"):
        assert marks(PROSE) == {True}
    assert "--no-pay-is-estimate" in caplog.text
    assert marks(PROSE, pay_is_estimate=False) == marks(PROSE, filled=15) == marks("") == {False}
    assert marks(PROSE + "We pay £{:,} a year.") == {False}


def test_figures_cut_from_a_pay_string_yield_to_it(read):
    [ad] = read("title|Salary Estimate|min_salary|max_salary", "Cook|$53K-$91K|53|91")
    assert pick(ad, "salary_min", "salary_is_estimate") == (53000, True)


def test_a_point_is_read_as_the_rest_of_the_column_has_it(read):
    assert read("title|salary_min|salary_max", "Cook|41.000|48.000")[0]["salary_min"] == 41000
    assert read("title|min_amount|interval", "Cook|23.125|hourly", "Cook|19.5|hourly")[0]["salary_min"] == 23.125


def test_identity(read):
    def ids(*rows, **options):
        return [ad["id"] for ad in read(*rows, **options)]

    link = "https://example.com/job/7"
    assert ids("id|title|url", f"1|Cook|{link}") == ids("title|link", f"Head Cook|{link}?utm_source=x", name="b.csv")
    assert ids("id|title", "1|Cook") != ids("id|title", "1|Cook", name="b.csv")
    assert ids("id|title|salary", "1|Cook|£12") == ids("id|title|salary", "1|Cook|£13")
    assert ids("id|title", "1|Cook") != ids("id|title", "1|Porter")
    first, other, repeat = ids("id|title|note", "1|Cook|internal", "1|Cook|external", "1|Cook|internal")
    assert first == repeat != other
    assert ids("|title|scraped_at", "0|Cook|2026-01-01") == ids("|title|scraped_at", "5|Cook|2026-01-02", name="b.csv")
    assert len(set(ids("title|url", "Cook|https://example.com/careers", "Porter|https://example.com/careers"))) == 2


@pytest.mark.parametrize(
    "link",
    [
        "https://example.com/come-and-work-here",
        "https://example.com/find?q=cook&start=10",
        "https://example.com/company/48213/overview",
    ],
)
def test_a_link_that_different_ads_share_joins_none_of_them(read, link):
    rows = ["Cook|Orrin|Derby", "Porter|Orrin|Derby", "Cook|Vale|Derby", "Porter|Orrin|Hull", "Porter|Orrin|Derby"]
    ids = [ad["id"] for ad in read("title|company|location|url", *(f"{row}|{link}" for row in rows))]
    assert len(set(ids)) == 4 and ids[1] == ids[4]


def test_a_careers_page_joins_no_ads_across_files(read):
    [cook], [porter] = (
        read("title|url", f"{t}|https://example.com/orrin", name=f"{t}.csv") for t in ("Cook", "Porter")
    )
    assert cook["id"] != porter["id"]


def test_a_type_a_workload_or_a_date_is_no_employer(read):
    nobody = ["Festanstellung", "Full-time, Permanent", "80 – 100%", "14 March 2026", "3 days ago"]
    firms = ["Interim", "Permanent Waves Ltd", "Studio 2020", "100% Cotton", "May"]
    assert [ad["company"] for ad in read("title|company", *(f"Cook|{v}" for v in nobody + firms))] == [None] * 5 + firms


def test_few_places_that_agree_settle_a_shared_name(read):
    ads = read("title|location", *(f"Cook|{town}" for town in ["Madrid", "Zaragoza", "Bilbao", "Valencia"] * 6))
    assert {ad["country"] for ad in ads} == {"ES"}


@pytest.mark.parametrize(
    "header",
    ["Munkakör|Cég|Helyszín|Fizetés", "Titlu job|Companie|Oraș|Salariu", "Τίτλος|Εταιρεία|Πόλη|Μισθός", "Role|A|B|C"],
)
def test_headers_in_other_languages_or_mostly_unknown(read, header):
    [ad, _] = read(header, "Cook|Orrin Ltd|Vienna|€2,400 a month", "Porter|Vale Ltd|Graz|€2,100 a month")
    assert pick(ad, "title", "company", "city", "salary_min") == ("Cook", "Orrin Ltd", "Vienna", 2400)


def test_what_is_nested_under_a_search_or_the_employer_is_not_the_jobs(tmp_path):
    row = {
        "title": "Cook",
        "url": "https://api.example.com/ads/71",
        "alternate_url": "https://example.com/ads/71",
        "facts": [{"type": "location", "label": "Madrid"}, {"type": "salary", "label": "2.000 € al mes"}],
        "company_object": {"name": "Orrin", "city": "Austin"},
        "searchInput": {"country": "US"},
        "description": "Failed to scrape",
    }
    (tmp_path / "ads.json").write_text(json.dumps([row]))
    [ad] = jobextract.parse(tmp_path / "ads.json")
    assert pick(ad, "company", "city", "country", "salary_min") == ("Orrin", "Madrid", "ES", 2000)
    assert pick(ad, "url", "description") == (row["alternate_url"], None)


def test_a_last_row_without_its_empty_cells_is_whole(read):
    ads = read("title|url|company", "Cook|https://example.com/1|Orrin", "Porter|https://example.com/2")
    assert [ad["title"] for ad in ads] == ["Cook", "Porter"]


def test_the_first_places_parts_cost_no_other_place(read):
    [ad] = read("title|location_raw|city|country", "Cook|Kassel; Bremen|Kassel|DE")
    assert [place["city"] for place in ad["locations"]] == ["Kassel", "Bremen"]


def test_a_timestamp_is_the_scrape_only_beside_a_posting_date(read):
    assert read("title|timestamp", "Cook|2026-03-05")[0]["fetched_at"] is None
    assert read("title|posted|timestamp", "Cook|2 days ago|2026-03-05")[0]["posted_at"] == date(2026, 3, 3)


@pytest.mark.slow
def test_real_tables_lose_no_titled_row(shared):
    for line in (shared / "tables/tables.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        if case["rows"] < 420:
            ads = jobextract.parse(shared / "tables" / case["file"], workers=1)
            assert (len(ads), ads[0]["title"]) == (case["rows"] - case.get("untitled", 0), case["first"]["title"])
