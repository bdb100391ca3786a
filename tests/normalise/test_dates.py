from datetime import UTC, date, datetime

import pandas as pd
import pytest
from babel.dates import format_date, format_timedelta
from hypothesis import given, settings
from hypothesis import strategies as st

from jobextract.normalise import find_deadline, parse_date, parse_datetime
from tests.support.steps import cases

TODAY = date(2026, 3, 10)
LOCALES = [
    "en_US",
    "en_GB",
    "de_DE",
    "nl_NL",
    "fr_FR",
    "es_ES",
    "it_IT",
    "pt_BR",
    "pt_PT",
    "sv_SE",
    "pl_PL",
    "ja_JP",
    "zh_CN",
    "th_TH",
    "ms_MY",
    "id_ID",
    "vi_VN",
    "ko_KR",
    "ru_RU",
    "uk_UA",
    "tr_TR",
    "ar_EG",
    "ar_JO",
]
MARCH_3 = """
2026-03-03T23:30:00-08:00 | 2026-3-3 | 2026/03/03 | 20260303 | 20260303101500 | 1772539200 | 1772539200000.0 | 46084
/Date(1772539200000)/ | Tue, 03 Mar 2026 10:00:00 GMT | Tue Mar 03 10:00:00 UTC 2026 | 03-MAR-26 | 3rd of March, 2026
Posted on March 3rd | 3 Mar | 03.03.26 | 03.03.
Online seit 3. März 2026 | le 3 mars | mar. 3 marzo 2026 | 令和8年3月3日
３月３日 | 3 มี.ค. 2569 | ngày 3 tháng 3 năm 2026
{'von': '2026-03-03'} | 2026-Mar-03 | 3 марта 2026 | 3. maaliskuuta 2026
7d | 1w | a week ago | Reposted 1 week ago | vor einer Woche | Posted 7 Days Ago | seven days ago | il y a une semaine
tydzień temu | för en vecka sedan | 7日前 | 7 дней назад | 7 days ago in Leeds | 3 March 2026 (7 days ago)
3 марта | 3 березня в 16:40 | 3 Mart Salı | ٣ آذار ٢٠٢٦ | 14/09/1447 | 1447-09-14 | 115/03/03 | 民國115年3月3日
неделю назад | тиждень тому | bir hafta önce | منذ أسبوع | منذ ٧ أيام | 일주일 전 | 七天前 | seminggu yang lalu
"""
NO_DAY = """
to | may | 2026 | March 2026 | 12 | 0
-1 | 3901234567890123456789 | 1970-01-01 | 9999-12-31 | 0000-00-00 | 2026-02-30 | 04/05/2026
30+ days ago | vor mehr als 30 Tagen | il y a plus de 30 jours
hace más de 30 días | over 30 days ago | 30日以上前 | 2-3 days ago
last week | weeks ago | 1 year ago | in 3 days | ASAP | Full time | 40 hours per week | 3 positions 2026
более 30 дней назад | 30+ gün önce | منذ أكثر من شهر | منذ أيام | 十五天前 | 半个月前 | 1 год назад | 31/01/1447
"""


@pytest.mark.parametrize("written", cases(MARCH_3))
def test_forms(written):
    assert parse_date(written, TODAY) == date(2026, 3, 3)


@pytest.mark.parametrize("written", cases(NO_DAY))
def test_no_day(written):
    assert parse_date(written, TODAY) is None


@settings(max_examples=300)
@given(
    st.dates(date(2005, 1, 1), date(2040, 1, 1)),
    st.sampled_from(LOCALES),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_dates_that_babel_writes_parse_back(day, locale, style):
    assert parse_date(format_date(day, style, locale), country=locale[-2:]) == day


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize("days", [1, 2, 5, 14])
def test_relative_dates_that_babel_writes_parse_back(locale, days):
    day = date(2026, 2, 24) if days == 14 else date(2026, 3, 10 - days)
    assert parse_date(format_timedelta(day - TODAY, add_direction=True, locale=locale), TODAY) == day


def test_day_and_month_order():
    assert parse_date("04/05/2026", country="US") == date(2026, 4, 5)
    assert parse_date("04/05/2026", country="US", day_first=True) == date(2026, 5, 4)
    assert parse_date("04/05/2026", country="CA") is None
    assert parse_date("25/05/2026", country="US") == date(2026, 5, 25)


def test_relative_dates_need_a_fetch_time():
    assert parse_date("yesterday") is parse_date("3 Mar") is parse_date("today", pd.NaT) is None
    assert parse_date("5 hours ago", pd.Timestamp("2026-03-10 02:00")) == date(2026, 3, 9)
    assert parse_date("5 hours ago", TODAY) == parse_date("a few minutes ago", TODAY) == TODAY
    assert parse_date("1 month ago", date(2026, 3, 31)) == date(2026, 2, 28)
    assert parse_date("28 Dec", TODAY) == date(2025, 12, 28)


@pytest.mark.parametrize(
    "written",
    ["2026-03-03T14:00:00+02:00", "2026-03-03 12:00:00 +0000", "3 Mar 2026 7:00 am -0500", 1772539200, 46084.5],
)
def test_scrape_times(written):
    assert parse_datetime(written) == datetime(2026, 3, 3, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "Start: 1 June 2026\nClosing date\n\n20 April 2026",
        "Applications close at 11.59pm on Monday, April 20th.",
        "Please send your CV no later than 20/04/2026.",
        "Bitte bewerben Sie sich bis zum 20.04.2026 online.",
        "Befristet bis zum 31.12.2027. Bewerbungsschluss ist der 20. April.",
        "Reageer uiterlijk 20 april 2026.",
        "Merci d'envoyer votre candidature avant le 20 avril 2026.",
        "Fecha límite: 20 de abril de 2026",
        "Le candidature vanno inviate entro il 20 aprile 2026.",
        "Inscrições até 20/04/2026",
        "Välkommen med din ansökan senast 2026-04-20.",
        "Aplikacje przyjmujemy do dnia 20 kwietnia 2026 r.",
        "応募締切：2026年4月20日",
    ],
)
def test_deadlines(text):
    assert find_deadline(text, TODAY).value == date(2026, 4, 20)


@pytest.mark.parametrize(
    "text",
    [
        "You meet every deadline. On 20 April 2026 we move.",
        "Closing date: ongoing\nStart date: 20 April 2026",
        "Die Stelle ist befristet bis zum 20.04.2026, bewerben Sie sich jetzt.",
        "You must graduate no later than 20 April 2026.",
        "Open until filled, first review 20 April 2026",
        "The project deadline is 20 April 2026.",
    ],
)
def test_other_dates_are_no_deadline(text):
    assert find_deadline(text, TODAY) is None


@pytest.mark.parametrize(
    "written", ["1403/10/26", "1403-10-26", "26/10/1403", "۲۶ دی ۱۴۰۳", "1446/07/15", "15 ม.ค. 68", "114/01/15"]
)
def test_a_date_shows_its_calendar(written):
    assert parse_date(written) == date(2025, 1, 15)


def test_the_solar_hijri_year_has_leap_days():
    days = [parse_date(written) for written in ("1403/12/30", "1404/01/01", "1399/01/01", "1403/07/31")]
    assert days == [date(2025, 3, 20), date(2025, 3, 21), date(2020, 3, 20), None]


def test_a_chinese_board_writes_the_month_first():
    assert parse_date("2-1发布", today=date(2026, 3, 1)) == date(2026, 2, 1)
