"""What a whole table shows of its ads, and columns that are found by their content alone."""

import csv
import logging
import sqlite3
from contextlib import closing

import pytest

import jobextract
from jobextract.util.errors import JobextractError

GERMAN = ["Hamburg", "Kassel", "Leipzig", "Dresden", "Bremen", "Mainz", "Erfurt", "Rostock", "Bonn", "Ulm"]
CHINESE = ["武汉", "南京", "杭州", "成都", "深圳", "苏州", "西安", "厦门", "长沙", "合肥"]
KOREAN = ["서울", "부산", "대전", "대구", "인천", "울산", "수원시", "청주시", "세종", "전주시"]
PROSE = "You will bake {} kinds of bread each morning with a small team, and keep the ovens and the store room clean."


@pytest.fixture
def read(tmp_path):
    """Parse a table that is given as columns. A short column is repeated."""

    def parse(columns, name="ads.csv", delimiter=",", **options):
        count = max(map(len, columns.values()))
        columns = {"title": [f"Baker {n}" for n in range(count)]} | columns
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            rows = ([cells[n % len(cells)] for cells in columns.values()] for n in range(count))
            csv.writer(file, delimiter=delimiter).writerows([list(columns), *rows])
        return jobextract.parse(tmp_path / name, **options)

    return parse


def pay(ad):
    return ad["salary_min"], ad["salary_max"], ad["salary_currency"], ad["salary_period"]


def methods(ad):
    return {entry["field"]: entry["method"] for entry in ad["evidence"]}


@pytest.mark.parametrize(
    ("place", "country"),
    [
        ("", "DE"),
        ("Werk II", "DE"),
        ("Halle 3, Sala Verde Nord", "DE"),
        ("Lyon", "FR"),
        ("Bendererstrasse 2, 9494 Schaan", "LI"),
        ("Europe", None),
        ("Anywhere", None),
        ("outside Germany", None),
    ],
)
def test_a_tables_country_fills_a_row_unless_its_words_point_elsewhere(read, place, country):
    assert read({"location": [*GERMAN, place]})[-1]["country"] == country


def test_an_inferred_country_says_so(read):
    *stated, blank = read({"location": [*GERMAN, ""]})
    assert (methods(stated[0])["country"], methods(blank)["country"]) == ("rule", "inferred")
    assert (stated[0]["region_code"], blank["region_code"]) == ("DE-HH", None)


@pytest.mark.parametrize("places", [[*GERMAN, "Lyon", "Madrid", "Turin"], GERMAN[:2]])
def test_a_mixed_or_tiny_table_has_no_country(read, places):
    ad = read({"location": [*places, ""], "salary": ["50000"]})[-1]
    assert (ad["country"], ad["salary_currency"]) == (None, None)


@pytest.mark.parametrize(
    ("columns", "country"),
    [
        ({"url": [f"https://example.com.co/job/{n}" for n in range(6)]}, "CO"),
        ({"url": [f"www.example.com.tw/job/{n}" for n in range(6)]}, "TW"),
        ({"url": [f"https://example.io/job/{n}" for n in range(6)]}, None),
        ({"salary": [f"CHF {n}0 000" for n in range(4, 10)]}, "CH"),
        ({"salary": [f"USD {n}0,000" for n in range(4, 10)]}, None),
        ({"title": [f"开发工程师 {n}" for n in range(6)]}, "CN"),
        ({"title": [f"開発エンジニア {n}" for n in range(6)]}, "JP"),
        ({"title": [f"開發工程師 {n}" for n in range(6)]}, None),
        ({"title": [f"Técnico de Formación {n}" for n in range(6)]}, None),
        ({"title": [f"Satış Uzmanı {n}" for n in range(6)]}, "TR"),
        ({"company": ["Orrin Italia", "Vale Italy", "Brusk Italia", "Tessel", "Quill", "Marn"]}, "IT"),
    ],
)
def test_other_evidence_than_places(read, columns, country):
    assert read(columns)[0]["country"] == country


def test_places_overrule_the_sites_domain(read):
    urls = [f"https://example.it/job/{n}" for n in range(6)]
    assert read({"url": urls, "location": ["Kraków", "Gdańsk", "Poznań", "", "", ""]})[-1]["country"] is None


def test_a_row_from_another_countrys_site_is_not_filled(read):
    urls = [*(f"https://example.de/job/{n}" for n in range(10)), "https://example.fr/job/1"]
    assert read({"location": [*GERMAN, ""], "url": urls})[-1]["country"] is None


@pytest.mark.parametrize(
    ("places", "amounts", "wanted"),
    [
        (GERMAN, ["49.000 - 68.000"], (49000, 68000, "EUR", "year")),
        (GERMAN, ["15000", "3000", "3500", "4100", "2800"], (15000, 15000, "EUR", "month")),
        (GERMAN, ["15000", "30000", "35000", "41000", "48000"], (15000, 15000, "EUR", "year")),
        (GERMAN, ["45", "50", "55", "60"], (45, 45, "EUR", None)),  # it may count thousands
        (GERMAN, ["18,50 - 21,00", "45000", "50000", "60000"], (18.5, 21, "EUR", "hour")),
        (
            ["Perth, WA"],
            ["$120", *(f"A${n}{unit}" for n in (60, 70, 80) for unit in (" an hour", ",000"))],
            (120, 120, "AUD", None),
        ),
        (GERMAN, ["50000", "USD 40000", "USD 45000", "USD 60000"], (50000, 50000, "USD", "year")),
        (GERMAN, ["90000000"], (9e7, 9e7, None, None)),
        (["Москва"], ["7"], (None, None, None, None)),
        (["Amman"], ["320"], (320, 320, "JOD", "month")),
        (GERMAN, ["500 kr"], (500, 500, None, None)),
        (CHINESE, ["50k-80k"], (50000, 80000, "CNY", "month")),
        (CHINESE, ["30-50万"], (300000, 500000, "CNY", "year")),
        (KOREAN, [str(n) for n in range(3000, 4000, 100)], (3e7, 3e7, "KRW", "year")),
        (["Kraków"], ["130,00 – 155,00 zł"], (130, 155, "PLN", "hour")),
        (["Stockholm"], ["400 000"], (400000, 400000, "SEK", "year")),
    ],
)
def test_an_amount_is_read_as_a_local_would(read, places, amounts, wanted):
    assert pay(read({"location": places, "salary": amounts})[0]) == wanted


def test_a_bare_amount_for_a_job_abroad_has_no_currency(read):
    assert pay(read({"location": [*GERMAN, "Zürich"], "salary": ["90000"]})[-1]) == (90000, 90000, None, None)


def test_a_range_with_a_broken_end_has_no_period(read):
    assert read({"location": GERMAN, "salary_min": [68742], "salary_max": [908]})[0]["salary_period"] is None


def test_a_dollar_abroad_is_that_countrys(read):
    places = [f"{town}, TX" for town in "Austin Dallas Houston Waco Plano Laredo Irving Frisco Tyler Abilene".split()]
    ads = read({"location": [*places, "Toronto, ON"], "salary": [f"${n},000" for n in range(60, 71)]})
    assert [ads[0]["salary_currency"], ads[-1]["salary_currency"]] == ["USD", "CAD"]
    assert methods(ads[0])["salary_currency"] == "structured"


def test_a_bare_amount_in_the_text(read):
    assert pay(read({"location": ["Utrecht"], "description": ["Salary 3500 - 4500"]})[0]) == (
        3500,
        4500,
        "EUR",
        "month",
    )


def test_options_overrule_the_table_but_not_the_row(read):
    columns = {"location": ["", "Leeds, UK", ""], "salary": ["900", "£30,000 a year", "$800"]}
    bare, stated, shared = read(columns, country="Austria", currency="cad", period="week", dataset="spring")
    assert (bare["country"], bare["dataset"], *pay(bare)) == ("AT", "spring", 900, 900, "CAD", "week")
    assert (stated["country"], *pay(stated)) == ("GB", 30000, 30000, "GBP", "year")
    assert shared["salary_currency"] == "CAD"
    assert methods(bare)["salary_currency"] == methods(bare)["salary_period"] == "inferred"


@pytest.mark.parametrize("option", [{"country": "Narnia"}, {"currency": "euro"}, {"period": "moon"}, {"dataset": " "}])
def test_a_wrong_option_is_refused(read, option):
    with pytest.raises(JobextractError, match=f"`{next(iter(option))}` must be"):
        read({"location": GERMAN}, **option)


def test_the_run_says_what_it_concluded_and_what_it_could_not_use(read, caplog):
    with caplog.at_level(logging.INFO):
        read({"location": GERMAN, "salary": ["41000", "45000", "52000"], "posted": [f"week x{n}" for n in range(10)]})
    assert "country DE (that of the file's places); bare amounts in EUR; pay by the year" in caplog.text
    assert "most values of 'posted', such as 'week x0', cannot be read as a date" in caplog.text


def test_tables_with_the_same_columns_share_a_data_set(read):
    one = read({"company": ["Orrin"], "location": ["Bonn"]}, "one.csv")
    other = read({"location": ["Lyon"], "company": ["Vale"]}, "other.csv")
    assert one[0]["dataset"] == other[0]["dataset"] != read({"company": ["Orrin"]})[0]["dataset"]


@pytest.mark.parametrize(("step", "is_estimate"), [(1, True), (5, False), (3, False)])
def test_ranges_that_end_in_any_thousand_are_estimates(read, step, is_estimate):
    lows = [45 + step * (n % 10) for n in range(45)]
    ranges = [f"{low}.000 - {low + step * (4 + n % 3)}.000" for n, low in enumerate(lows)]
    ads = read({"location": GERMAN, "salary": [*ranges, "4.629 - 6.635"]})
    assert (ads[0]["salary_is_estimate"], ads[-1]["salary_is_estimate"]) == (is_estimate, False)


@pytest.mark.parametrize(
    ("text", "low", "high", "wanted"),
    [
        ("from €3000", 3000, 3600, (3000, 3600, "EUR")),
        ("from €3000", 3000, 3000, (3000, None, "EUR")),
        ("grade B2", 3000, 3600, (3000, 3600, None)),
    ],
)
def test_bounds_beat_a_text_unless_they_repeat_it(read, text, low, high, wanted):
    assert pay(read({"salary": [text], "salary_min": [low], "salary_max": [high]})[0])[:3] == wanted


KNOWN = {
    "url": [f"https://example.com/job/{n}" for n in range(10)],
    "posted": ["2026-03-01"],
    "job type": ["Full-time"],
}


@pytest.mark.parametrize(
    ("values", "field", "wanted"),
    [
        ([PROSE.format(n) for n in range(10)], "description", PROSE.format(0)),
        ([f"{n}k-{n + 5}k" for n in range(10, 20)], "salary_max", 15000),
        (CHINESE, "city", "Wuhan"),
        ([f"{town} City Council" for town in GERMAN], "company", "Hamburg City Council"),
        ([f"{n}-{n + 50}" for n in range(50, 60)], "salary_max", None),
        ([f"${n} to ${n + 5} billion" for n in range(1, 9)], "salary_max", None),
    ],
)
def test_a_column_of_any_name_fills_a_gap(read, values, field, wanted):
    assert read(KNOWN | {"xq7": values})[0][field] == wanted


@pytest.mark.parametrize("name", ["headquarters", "search_city"])
def test_towns_of_something_else_fill_no_gap(read, name):
    assert read(KNOWN | {name: GERMAN})[0]["city"] is None


def test_a_constant_word_that_names_some_village_is_no_place(read):
    assert [read({"xq7": [word] * 9, "xq8": ["1"], "xq9": ["2"]})[0]["country"] for word in ("Não", "Leeds")] == [
        None,
        "GB",
    ]


def test_a_date_with_spaces(read):
    assert str(read({"posted": ["22 11 2024"]})[0]["posted_at"]) == "2024-11-22"


def test_a_date_under_a_bare_word_for_time(read):
    assert [str(read({name: ["2026-03-04"]})[0]["posted_at"]) for name in ("时间", "成立时间")] == [
        "2026-03-04",
        "None",
    ]


def test_filling_a_gap_changes_no_id(read):
    columns = KNOWN | {
        "url": ["https://example.com/careers#open"],
        "xq7": GERMAN,
        "xq8": [f"{t} Council" for t in GERMAN],
    }
    filled, bare = read(columns), read(columns, column={"company": "", "location": ""})
    assert (filled[0]["city"], filled[0]["company"], bare[0]["city"]) == ("Hamburg", "Hamburg Council", None)
    assert [ad["id"] for ad in filled] == [ad["id"] for ad in bare]


@pytest.mark.parametrize(("name", "mode"), [("allows_wfh_x", "remote"), ("homeoffice_moeglich", "hybrid")])
def test_a_flag_about_home_working_counts(read, name, mode):
    assert [ad["work_mode"] for ad in read(KNOWN | {name: ["true", "false"]})[:2]] == [mode, None]


def test_the_employer_in_a_titles_second_line(read):
    ad = read({"title": [f"Baker {n}\n   Orrin {n} GmbH" for n in range(4)]})[0]
    assert (ad["title"], ad["company"]) == ("Baker 0", "Orrin 0 GmbH")


@pytest.mark.parametrize(("ends", "company"), [(["Orrin", "Quillet", "Brusko", "Tessaly Co"], "Orrin"), (GERMAN, None)])
def test_titles_that_end_in_the_employer(read, ends, company):
    assert read({"title": [f"Baker at {end}" for end in ends]})[0]["company"] == company


def test_a_date_before_the_employer(read):
    ad = read({"company": ["4 March 2026 by Orrin", "5 March 2026 by Beauty by Vale"]})[1]
    assert (ad["company"], str(ad["posted_at"])) == ("Beauty by Vale", "2026-03-05")
    assert read({"company": ["Beauty by Vale"]})[0]["company"] == "Beauty by Vale"


def test_a_filler_is_no_employer_but_a_constant_name_is(read):
    assert [read({"company": [name] * 25})[0]["company"] for name in ("Нет названия", "Orrin")] == [None, "Orrin"]


@pytest.mark.parametrize(("employers", "is_kept"), [([f"Firm {n}" for n in range(24)], False), (["Orrin"] * 24, True)])
def test_what_unrelated_ads_share_is_the_sites(read, employers, is_kept):
    menu = "Sign in\nPost a job\nSalaries\nCompanies\n"
    texts = [menu + " ".join(f"task{n}x{word}" for word in range(60)) for n in range(24)]
    ad = read(
        {
            "company": employers,
            "skills": ["Java, SQL, Docker, Linux, Excel", "Java, SQL, Docker, Linux"],
            "description": texts,
        }
    )[0]
    assert ("Sign in" in ad["description"], "Docker" in ad["skills"]) == (is_kept, is_kept)
    assert "task0x1" in ad["description"]
    assert "Excel" in ad["skills_raw"]


def test_a_text_that_is_mostly_a_menu_is_none(read):
    menu = "Top searches: public jobs Find pay Post an ad Log in for employers Log in for candidates Register"
    ads = read({"company": [f"Firm {n}" for n in range(24)], "description": [f"Ad {n} - {menu}" for n in range(24)]})
    assert ads[0]["description"] is None


def test_a_semicolon_file_with_long_texts(read):
    text = "\n".join(f'Knead, shape, bake and sell "loaf" {n}' for n in range(300))
    ads = read({"description": [text] * 3, "company": ["Orrin"]}, delimiter=";")
    assert [ad["company"] for ad in ads] == ["Orrin"] * 3


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "ads.db")) as made:
        made.executescript("""
            CREATE TABLE users (name, email);
            CREATE TABLE "job ""ads" (title, company, salary, logo);
            CREATE VIEW again AS SELECT * FROM "job ""ads";
            INSERT INTO users VALUES ('Admin', 'admin@example.com');
            INSERT INTO "job ""ads" VALUES ('Baker', 'Orrin', 31000.0, x'ff00'), ('Porter', NULL, NULL, NULL);
        """)
    return tmp_path / "ads.db"


def test_a_databases_table_of_ads(database):
    found = [(ad["title"], ad["company"], ad["salary_min"]) for ad in jobextract.parse(database)]
    assert found == [("Baker", "Orrin", 31000), ("Porter", None, None)]


def test_a_cut_off_database(database):
    database.write_bytes(database.read_bytes()[:5000])
    with pytest.raises(JobextractError, match="damaged SQLite database"):
        jobextract.parse(database)


@pytest.mark.parametrize(
    ("country", "place", "city"),
    [
        ("AU", "Princes Highway, Lucknow", "Lucknow"),
        ("US", "88-11 165 Street Jamaica", "Jamaica"),
        ("JM", "12 Hope Road, Jamaica", None),
    ],
)
def test_a_street_and_one_name_lie_in_the_tables_country(read, country, place, city):
    [ad] = read({"location": [place]}, country=country)
    assert (ad["city"], ad["country"]) == (city, country)


def test_a_job_abroad_is_dated_in_the_tables_calendar(read):
    ads = read({"location": ["Bangkok"] * 4 + ["Tokyo, Japan"], "posted": ["05/01/68"]}, country="TH")
    assert {str(ad["posted_at"]) for ad in ads} == {"2025-01-05"}


@pytest.mark.parametrize(
    ("columns", "country"),
    [
        ({"company": [f"Panes {n} S.A. de C.V." for n in "ABCDE"]}, "MX"),
        ({"company": [f"Panes {n}, S.L." for n in "ABCDE"]}, "ES"),
        ({"company": [f"Panes {n} {form}" for n in "ABC" for form in ("S.L.", "SA de CV")]}, None),
        ({"company": [f"Panes {n} S.A." for n in "ABCDE"]}, None),
        ({"title": [f"軟體工程師 {n}" for n in "ABCDE"]}, "TW"),
        ({"title": [f"會計文員 {n}" for n in "ABCDE"], "benefits": ["銀行假, 雙糧"]}, "HK"),
    ],
)
def test_legal_forms_and_terms_tell_countries_of_one_language_apart(read, columns, country):
    assert {ad["country"] for ad in read(columns)} == {country}


@pytest.mark.parametrize(
    "header",
    [
        "Job title,Posted,Employer,,,Where,\n,,Type,Name,Phone,Town,Floor",
        "Vacancy,,Employer,,,Where,\nJob title,Posted,Type,Name,Phone,Town,Floor",
    ],
)
def test_a_header_in_two_rows_names_the_employer(tmp_path, header):
    rows = [f"Baker {n},2026-03-01,private,Orrin {town},ext. 4{n},{town},{n}" for n, town in enumerate(GERMAN)]
    (tmp_path / "ads.csv").write_text("\n".join([header, *rows]))
    ads = jobextract.parse(tmp_path / "ads.csv")
    assert [(ad["company"], ad["city"]) for ad in ads] == [(f"Orrin {town}", town) for town in GERMAN]
    assert not any("ext." in value for ad in ads for value in ad["extra"].values())


FIRMS = ["Orrin", "Quennell", "Parwick", "Vexley", "Norgate", "Zentrix", "Halvex", "Brambix", "Tolvo", "Kestrix"]


def test_without_a_header_the_only_column_of_names_is_the_employer(tmp_path):
    path = tmp_path / "ads.csv"
    path.write_text("".join(f"{firm},Efetivo,Desenvolvedor Java {n}\n" for n, firm in enumerate(FIRMS)))
    assert [(ad["company"], ad["country"]) for ad in jobextract.parse(path)] == [(firm, "BR") for firm in FIRMS]
    path.write_text("".join(f"{firm},Ana {firm}son,Desenvolvedor Java {n}\n" for n, firm in enumerate(FIRMS)))
    assert {ad["company"] for ad in jobextract.parse(path)} == {None}


def test_perks_that_speak_of_the_company_are_no_employer(tmp_path):
    path = tmp_path / "ads.csv"
    path.write_text("".join(f"{firm},数据工程师{n},上市公司，年假{n}天\n" for n, firm in enumerate(FIRMS)), "utf-8")
    assert [ad["company"] for ad in jobextract.parse(path)] == FIRMS


def test_dates_under_the_texts_name_give_way_to_the_text(read):
    texts = [PROSE.format(n) for n in range(6)]
    assert [ad["description"] for ad in read({"description": ["Today", "2 weeks ago"], "when": texts})] == texts


def test_a_figure_beside_a_maximum_is_the_minimum(read):
    ads = read({"salary": ["40000", "41000 - 43000"], "max_salary": ["45000", ""], "location": ["Bonn"]})
    assert [pay(ad)[:2] for ad in ads] == [(40000, 45000), (41000, 43000)]


@pytest.mark.parametrize(("title", "country", "currency"), [("會計專員", "TW", "TWD"), ("会计专员", "CN", "CNY")])
def test_the_script_tells_whose_yuan_it_is(read, title, country, currency):
    ads = read({"title": [title], "salary": [f"月薪3{n},000元" for n in range(6)]})
    assert {(ad["country"], ad["salary_currency"]) for ad in ads} == {(country, currency)}


def test_a_national_board_gives_the_country(read):
    assert {ad["country"] for ad in read({"url": [f"https://www.naukri.com/job-{n}" for n in range(6)]})} == {"IN"}


def test_a_states_code_after_a_cut_name_is_no_country(read):
    [ad] = read({"location": ["Belo Horiz... - MG"]}, country="BR")
    assert ad["region_code"] == "BR-MG"


def test_pay_beside_the_text_is_the_employers_where_ads_quote_months(read):
    columns = {"salary": [f"{n}000-{n + 5}000" for n in range(10, 40)], "description": [PROSE.format("many") * 4]}
    assert {ad["salary_is_estimate"] for ad in read(columns, country="CN")} == {False}


@pytest.mark.parametrize(
    ("country", "place"), [("EG", "Heliopolis, Cairo, Egypt"), ("AU", "Southern Highlands & Tablelands")]
)
def test_a_district_is_not_its_namesake_abroad(read, country, place):
    [ad] = read({"location": [place]}, country=country)
    assert [each["country"] for each in ad["locations"]] == [country]


def openings(length):
    """Thirty different texts, each cut at a length."""
    return [" ".join(PROSE.format(n * 7 + line) for line in range(1 + n % 6))[:length].strip() for n in range(30)]


@pytest.mark.parametrize(
    ("texts", "qualities"),
    [
        (openings(2000), {"clean"}),
        ([text + " Apply at:" * (n == 3) for n, text in enumerate(openings(2000))], {"clean"}),
        ([text + "…" * (n % 3 == 0) for n, text in enumerate(openings(107))], {"truncated"}),
        ([text[n:][:200].strip() for n, text in enumerate(openings(2000))], {"truncated"}),
        ([text + "\nYour profile:" * (n % 5 == 0) for n, text in enumerate(openings(2000))], {"truncated"}),
    ],
    ids=["whole", "the writers' own endings", "dots", "one length", "headings"],
)
def test_a_column_of_excerpts_has_no_clean_text(read, texts, qualities):
    assert {ad["description_quality"] for ad in read({"description": texts})} == qualities


def test_one_boards_snippets_leave_the_other_boards_whole_ads_clean(read):
    whole = [" ".join(PROSE.format(n * 9 + line) for line in range(8)) for n in range(60)]
    ads = read({"description": whole + [text + "…" for text in openings(107)]})
    assert [ad["description_quality"] for ad in ads] == ["clean"] * 60 + ["truncated"] * 30


def test_a_long_text_among_excerpts_is_whole(read, caplog):
    caplog.set_level(logging.INFO)
    texts = [PROSE.format(1) * 9, *(text + "…" * (n % 3 == 1) for n, text in enumerate(openings(107)))]
    whole, excerpt, *_ = read({"description": texts})
    assert whole["description_quality"] == "clean"
    assert methods(excerpt)["description_quality"] == "inferred"
    assert "the texts in 'description' are cut short" in caplog.text


@pytest.mark.parametrize(
    ("amount", "period"),
    [("1.400", "month"), ("4.100", "month"), ("6.000 - 7.000", None), ("9.000", None), ("14.000 - 17.999", "year")],
)
def test_a_low_years_pay_among_months_and_years_is_no_month(read, amount, period):
    others = ["1.300", "1.550", "1.700", "24.000 - 26.000", "31.000 - 33.000", "36.000 - 41.000"]
    assert read({"salary": [amount, *others]}, country="ES")[0]["salary_period"] == period


def test_a_portuguese_years_pay_is_not_taken_for_a_month(read):
    assert read({"location": ["Braga, Portugal"], "salary": ["11.480 €"]})[0]["salary_period"] != "month"


@pytest.mark.parametrize("slash", "/⁄∕／")
def test_every_slash_means_per(read, slash):
    daily, yearly = read({"salary": [f"400-550\xa0€{slash}j", f"35k-40k €{slash}an"]})
    assert (pay(daily), pay(yearly)) == ((400, 550, "EUR", "day"), (35_000, 40_000, "EUR", "year"))


def test_a_long_table_of_one_city_has_its_country(read):
    assert {ad["country"] for ad in read({"location": ["Lyon"] * 24 + [""]})} == {"FR"}


@pytest.mark.parametrize("written", ["hoje", "23/12", "vor 3 Tagen"])
def test_any_date_that_needs_the_day_of_the_scrape_asks_for_it(read, caplog, written):
    caplog.set_level(logging.INFO)
    assert read({"date posted": [written]})[0]["posted_at"] is None
    assert "--fetched-at" in caplog.text


def test_spanish_and_french_names_for_education_and_the_day_added(read):
    [ad] = read({"Formación": ["Bachillerato"], "date_ajout": ["2026-03-13"]})
    assert (ad["education_raw"], str(ad["posted_at"])) == ("Bachillerato", "2026-03-13")


def test_a_range_that_starts_below_a_part_timers_year_is_for_a_month(read):
    others = ["3.300", "3.550", "4.700", "54.000 - 66.000", "61.000 - 73.000", "76.000 - 91.000"]
    assert read({"salary": ["7.800 - 9.300", *others]}, country="DE")[0]["salary_period"] == "month"
