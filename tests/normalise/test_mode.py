import gzip
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobextract.normalise import html_to_text, remote_countries, work_mode


def cases(**texts):
    return [
        (line.strip(), None if mode == "none" else mode) for mode in texts for line in texts[mode].strip().split("\n")
    ]


def mode(**given):
    found = work_mode(**given)
    return found and found.value


TEXTS = cases(
    remote="""
    The position is 100% remote.
    This is a remote, full-time position.
    You will work remotely with colleagues in six countries.
    We are a remote-first company.
    We are looking for a remote bookkeeper.
    This is a home-based role with some travel.
    This is a work from home position.
    Fully remote, with a meet-up two days a month.
    Fully remote role paying £50,000 per year.
    Work remotely from anywhere in Canada.
    This job can be done fully remotely.
    Workplace type: Remote
    No commute: the team is entirely remote.
    Remote position, open to all of Europe.
    Du arbeitest zu 100 % im Homeoffice.
    Die Stelle ist komplett remote.
    Je werkt volledig vanuit huis.
    Poste en télétravail complet.
    Poste en full remote.
    Trabajo 100% remoto.
    Modalidad: teletrabajo
    Vaga totalmente remota.
    Lavoro completamente da remoto.
    Tjänsten är helt på distans.
    Praca w pełni zdalna.
    Oferujemy pracę zdalną w 100%.
    完全在宅のお仕事です。
    支持全远程办公。
    Làm việc từ xa
    Работа полностью удалённая.
    """,
    hybrid="""
    Flexible hours and the option to work from home.
    Mobiles Arbeiten möglich.
    Homeoffice nach Absprache.
    Mogelijkheid tot thuiswerken.
    Télétravail possible.
    Możliwość pracy zdalnej.
    リモートワーク可
    Gleitzeit, Jobrad und Homeoffice
    30 Tage Urlaub und bis zu 50 % Homeoffice, davon 20 Tage im Jahr im Ausland
    We follow a hybrid model.
    Expect to be on site 2-3 days per week.
    Three days a week in our Bristol office.
    You can work from home on Fridays.
    A mix of office and remote working.
    This is a hybrid role, not a remote one.
    The role is not fully remote: you are in the office twice a week.
    Up to 60% remote.
    In the office Tuesday to Thursday, at home on Monday and Friday.
    Location: York (hybrid)
    4 days on-site, 1 day remote.
    Hybrid working, and 20 days a year from abroad.
    Free parkingHybrid workingPension
    Bis zu zwei Tage Homeoffice pro Woche.
    Mobiles Arbeiten an 3 Tagen in der Woche.
    Wir arbeiten hybrid.
    Je werkt deels thuis en deels op kantoor.
    Twee dagen per week op kantoor.
    Télétravail partiel possible.
    3 jours de télétravail par semaine.
    Modelo de trabajo híbrido.
    Dos días de teletrabajo a la semana.
    Regime híbrido em Lisboa.
    Smart working 2 giorni a settimana.
    Modalità di lavoro ibrida.
    Du kan jobba på distans två dagar i veckan.
    Vi erbjuder hybridarbete.
    Praca hybrydowa w Łodzi.
    週2日在宅勤務です。
    ハイブリッド勤務
    """,
    onsite="""
    This is an on-site role in Tulsa.
    This is not a remote position.
    Remote work is not available for this post.
    We do not offer remote or hybrid work.
    We cannot offer hybrid or remote working.
    Fully on-site, no hybrid.
    You are in the office five days a week.
    Work location: In person
    The post is office-based.
    Remote: no
    Kein Homeoffice.
    Die Tätigkeit erfolgt zu 100 % vor Ort.
    Thuiswerken is niet mogelijk.
    Pas de télétravail.
    Poste 100 % présentiel.
    Trabajo presencial en Sevilla.
    Modalidade: presencial
    Lavoro in presenza.
    Praca stacjonarna.
    リモートワーク不可
    """,
    none="""
    You will maintain remote desktop and remote access tools.
    Experience working in a remote or hybrid team is a plus.
    We service hybrid and electric vehicles.
    You will build hybrid mobile apps.
    Nursing in rural and remote communities.
    There is an on-site gym and canteen.
    You provide on-site support to customers.
    Interviews are held in person.
    The first interview is remote.
    Work from anywhere for four weeks a year.
    We pay a home office allowance.
    Remote, hybrid or on-site: you choose.
    Part-time, three days a week on site.
    You will manage remote teams.
    We are not a fully remote company.
    You liaise with the Home Office on visas.
    Supporting older people at home three days a week.
    Good Microsoft Office skills, 3 days per week.
    You will be based in our office in Derby.
    The mine is in a remote part of the state.
    The site is remote, so a car is needed.
    Our hybrid approach blends rules and learning.
    Du betreust unsere Kunden vor Ort.
    Formation à distance.
    Occasional home working is possible.
    Télétravail ponctuel.
    在宅医療のクリニックです。
    """,
)


@pytest.mark.parametrize(("text", "expected"), TEXTS)
def test_text(text, expected):
    assert mode(text=text) == expected


@pytest.mark.parametrize(
    ("label", "expected"),
    cases(
        remote="""
        TELECOMMUTE
        Remote - Freelance
        fully_remote
        RemoteOnly
        100% en remoto
        praca zdalna
        home office work
        Anywhere
        """,
        hybrid="Hybrid\nHybrid remote\nHíbrido\npraca hybrydowa\nPartially remote\nTeilweise Home-Office\nハイブリッド",
        onsite="""
        On-site
        OnSite
        ON_SITE
        In office
        Presencial
        praca stacjonarna
        On-site - Full-time
        No remote
        Office
        """,
        none="Full-time\nunspecified\nHomeoffice möglich\npraca zdalna, praca hybrydowa\nRemote, On-site\nFalse",
    ),
)
def test_label(label, expected):
    assert mode(label=label) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    cases(
        remote="""
        Remote Payroll Clerk
        Editor (Remote)
        Agent - Work From Home
        Tester 100% Homeoffice
        Remote Customer Service Agent
        Remote Sales Manager
        【フルリモート】経理
        """,
        hybrid="Buyer - Hybrid\nBuyer (m/w/d) hybrid\nPlanner | Hybrid Working",
        onsite="Chemist (On-site)",
        none="""
        Remote Sensing Analyst
        Hybrid Vehicle Technician
        Onsite Support Engineer
        Home Office Caseworker
        Remote Area Nurse
        Buchhalter (Homeoffice möglich)
        Virtual Assistant
        """,
    ),
)
def test_title(title, expected):
    assert mode(title=title) == expected


@pytest.mark.parametrize(
    ("location", "expected"),
    cases(
        remote="""
        Remote
        US-Remote
        Anywhere
        Anywhere in Spain
        Homeoffice
        Home Office, DE
        Remoto
        Home-based
        Télétravail
        """,
        hybrid="Hybrid remote in Tampa, FL\nGraz (hybrid)\nHibrido",
        onsite="Oslo (On-site)",
        none="Kassel, Home-Office\nKassel\nHead office",
    ),
)
def test_location(location, expected):
    assert mode(location=location) == expected


def test_label_outranks_the_text_which_outranks_a_scrapers_flag():
    hybrid = "Two office days a week."
    assert work_mode("Remote", hybrid).method == "structured"
    assert mode(text=hybrid, guess=True) == "hybrid"
    assert mode(text="You will sell boats.", guess=True) == "remote"
    assert mode(text="You will sell boats.", guess=False) is None


@pytest.mark.parametrize("text", ["Gelegentlich Homeoffice.", "You study remote sensing."])
def test_a_flag_that_a_mere_word_raised_is_ignored(text):
    assert mode(text=text, guess=True) is None


@pytest.mark.parametrize(
    ("text", "mode"),
    [
        ("The post is suitable for telework (within commuting distance).", "hybrid"),
        ("Staff are assigned to one branch, office location, or remote worksite.", None),
        ("Each location is served by cooks that come onsite at noon.", None),
        ("Our nurses visit people who live at home, three days a week.", None),
        ("Je installeert hybride warmtepompen bij mensen thuis.", None),
        ("You will build tools for hybrid work.", None),
        ("Work from anywhere in the world for 30 days a year.", None),
        ("Work from anywhere in Europe.", "remote"),
        ("You split your week between home and our Leeds office.", "hybrid"),
        ("As teams are partially remote there is not always a desk free.", "hybrid"),
        ("Perth (Hybrid Tue / Thu)", "hybrid"),
        ("We are a remote-first company, but this role is based on site.", "onsite"),
        ("You are in the office Monday to Friday.", "onsite"),
        ("Remote candidates will not be considered.", "onsite"),
        ("Télétravail non autorisé.", "onsite"),
        ("Não há possibilidade de trabalho remoto.", "onsite"),
    ],
)
def test_wording_that_misleads(text, mode):
    found = work_mode(text=text)
    assert (found and found.value) == mode


def test_an_ad_at_odds_with_itself_has_no_mode():
    assert mode(text="This role is fully remote. This role is hybrid.") is None


def test_evidence_is_the_sentence():
    assert work_mode(text="We make soap. The job is fully remote. Apply now.").text == "The job is fully remote"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"stated": ["Canada", "USA", "CA"]}, ["CA", "US"]),
        ({"stated": "Texas, USA"}, ["US"]),
        ({"stated": "Worldwide", "location": "France"}, []),
        ({"stated": "Americas, Europe, Israel"}, []),
        ({"stated": ["Europe", "USA"]}, []),
        ({"stated": "Canada, Mexico"}, ["CA", "MX"]),
        ({"stated": "Canada,  South Africa, UK timezones"}, ["CA", "ZA"]),
        ({"location": "Remote, Europe (Spain or Italy)"}, ["ES", "IT"]),
        ({"text": "You must be based in Canada or Europe."}, []),
        ({"stated": "DACH"}, ["DE", "AT", "CH"]),
        ({"location": "Remote (US/Canada)"}, ["US", "CA"]),
        ({"location": "Remote - EMEA"}, []),
        ({"location": "Berlin (Remote)"}, []),
        ({"text": "The job is remote within the United Kingdom or Ireland."}, ["GB", "IE"]),
        ({"text": "You must reside in the U.S. to apply."}, ["US"]),
        ({"text": "Du kannst von überall in Österreich arbeiten."}, ["AT"]),
        ({"text": "We cannot hire residents of Canada."}, []),
        ({"text": "Our clients are in Japan."}, []),
    ],
)
def test_remote_countries(given, expected):
    assert [found.value for found in remote_countries(**given)] == expected


@pytest.mark.parametrize("empty", [None, float("nan"), "", pd.NA, []])
def test_empty(empty):
    assert work_mode(empty, empty, empty, empty, empty) is None
    assert remote_countries(empty, empty, empty) == []


WORDS = st.sampled_from(
    ["remote", "not", "hybrid", "2 days", "on-site", ".", "\n", "(", "İ", "在宅", "\ud800", "anywhere in"]
)


@given(st.lists(WORDS | st.text(max_size=5), max_size=40).map(" ".join))
def test_any_text_gives_its_own_words_or_nothing(text):
    found = work_mode(text=text)
    assert found is None or found.text in text
    work_mode(text, None, text, text)
    remote_countries(text, text, text)


@pytest.mark.slow
def test_real_ads(shared):
    with gzip.open(shared / "benchmarks/ads/text.jsonl.gz") as lines:
        ads = [ad for ad in map(json.loads, lines) if "work_mode" in ad["expect"]]
    for stated in (True, False):
        right = [
            mode(
                text=html_to_text(ad["input"]["description"]),
                title=ad["input"]["title"],
                location=ad["input"].get("location"),
            )
            == ad["expect"]["work_mode"]
            for ad in ads
            if bool(ad["expect"]["work_mode"]) == stated
        ]
        assert sum(right) >= 0.94 * len(right) > 0


def test_a_text_that_says_on_site_beats_remote_in_the_place():
    assert mode(text="The work is fully on site.", location="Remote - Ohio") == "onsite"
    assert mode(text="We work in the office.", location="Remote - Ohio") == "remote"
    assert mode(text="The work is fully on site.", location="Remote", title="Clerk (Remote)") == "remote"
