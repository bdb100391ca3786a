import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pycountry
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobextract.lexicon import read_words
from jobextract.normalise import parse_location, parse_locations
from jobextract.normalise.place import country_code, gazetteer
from jobextract.normalise.place.gazetteer import region_code
from jobextract.normalise.place.words import name_key
from jobextract.schema import Address
from jobextract.util.limits import LINE_CHARS


def table(text):
    return [tuple(cell.strip() for cell in line.split("=>")) for line in text.strip().split("\n")]


def shown(places):
    return "; ".join(f"{p.city or ''}/{p.region or ''}/{p.country or ''}" for p in places)


WRITTEN = """
    경북경산시 => Gyeongsan-si/Gyeongsangbuk-do/KR
    海淀区 => Beijing/Beijing/CN
    上海-浦东新区 => Shanghai/Shanghai/CN
    杭州·西湖区 => Hangzhou/Zhejiang/CN
    大阪府大阪市北区 => Osaka/Osaka/JP
    เชียงใหม่ => Chiang Mai/Chiang Mai/TH
    Свердловская обл. => /Sverdlovsk Oblast/RU
    Краснодарский край, Кавказский р-н, Кропоткин => Kropotkin/Krasnodar Krai/RU
    Da remoto in 20128 Milano => Milan/Lombardy/IT
    Bogotá, Distrito Capital, Colombia => Bogotá/Bogota D.C./CO
    Denpasar Utara => Denpasar/Bali/ID
    Sesto San Giovanni, Lombardia => Sesto San Giovanni/Lombardy/IT
    3901 Veenendaal => Veenendaal/Utrecht/NL
    USA (West Coast) => //US
    Canada (remote, outside Quebec) => //CA
    Just outside Leeds => Leeds/England/GB
    Vitoria-Gasteiz => Vitoria-Gasteiz/Basque Country/ES
    Donostia-San Sebastián => San Sebastián/Basque Country/ES
    Polna 12, Oliwa, Gdańsk => Gdańsk/Pomerania/PL
    Brasília => Brasília/Federal District/BR
    Lyon 03, France => Lyon/Auvergne-Rhône-Alpes/FR
    Hà Nội, Hoàn Kiếm => Hanoi/Hanoi/VN
    Canada, Mexico => //CA; //MX
    Greater Seattle Area => Seattle/Washington/US
    Washington, D.C. => Washington/District of Columbia/US
    Washington, PA => Washington/Pennsylvania/US
    portland, or => Portland/Oregon/US
    Canton, OH => Canton/Ohio/US
    Mobile, AL => Mobile/Alabama/US
    Lebanon, PA => Lebanon/Pennsylvania/US
    Ontario, CA => Ontario/California/US
    London, CA => London/Ontario/CA
    Hartford CT 06103 => Hartford/Connecticut/US
    200 Washington St, Boston, MA => Boston/Massachusetts/US
    USA - NY - New York => New York City/New York/US
    US-OH-Dayton => Dayton/Ohio/US
    Orange County, CA => /California/US
    Georgia, United States => /Georgia/US
    Virginia => /Virginia/US
    Various, NJ => /New Jersey/US
    Titusville, NJ => Titusville/New Jersey/US
    Remote, GA => /Georgia/US
    Québec, QC => Québec/Quebec/CA
    ON, CA => /Ontario/CA
    Geelong VIC 3220 => Geelong/Victoria/AU
    Perth Airport WA => Perth/Western Australia/AU
    Richmond, Surrey => Richmond/England/GB
    Reading, Berkshire => Reading/England/GB
    Cambridge CB2 1TN => Cambridge/England/GB
    Canary Wharf, London => London/England/GB
    10 Downing Street London => London/England/GB
    EC1A 1BB => //GB
    Naas, Co. Kildare => Naas/Leinster/IE
    Dublin 2, Ireland => Dublin/Leinster/IE
    Köln => Cologne/North Rhine-Westphalia/DE
    Halle (Westf.) => Halle/North Rhine-Westphalia/DE
    Offenbach am Main => Offenbach/Hesse/DE
    Berlin-Mitte => Berlin/Berlin/DE
    Großraum Stuttgart => Stuttgart/Baden-Wurttemberg/DE
    Fürth bei Nürnberg => Fürth/Bavaria/DE
    41836 Hückelhoven-Baal, Deutschland => Hückelhoven/North Rhine-Westphalia/DE
    IT/Lüneburg => Lüneburg/Lower Saxony/DE
    Buchs SG => Buchs/Saint Gallen/CH
    Ringstrasse 5, 4106 Therwil => Therwil/Basel-Landschaft/CH
    Wien, 10. Bezirk => Vienna/Vienna/AT
    3511 PL Utrecht => Utrecht/Utrecht/NL
    Gent, Oost-Vlaanderen => Gent/Flanders/BE
    12 rue de Paris, 69001 Lyon => Lyon/Auvergne-Rhône-Alpes/FR
    Saint-Denis (93) => Saint-Denis/Île-de-France/FR
    Paris 15e => Paris/Île-de-France/FR
    Via Roma 1, 20121 Milano MI => Milan/Lombardy/IT
    Dalmine (BG) => Dalmine/Lombardy/IT
    Alcobendas, Madrid => Alcobendas/Madrid/ES
    Stockholms län => /Stockholm/SE
    Prosta 5, Włochy, Warszawa => Warsaw/Mazovia/PL
    Luxembourg => //LU
    Monterrey, N.L. => Monterrey/Nuevo León/MX
    Campinas/SP => Campinas/São Paulo/BR
    Bogota, CO => Bogotá/Bogota D.C./CO
    г. Москва => Moscow/Moscow/RU
    Dubai, UAE => Dubai/Dubai/AE
    Pune, MH, IN => Pune/Maharashtra/IN
    Singapore => Singapore//SG
    〒100-0005 東京都千代田区 => Tokyo/Tokyo/JP
    神奈川県横浜市西区 => Yokohama/Kanagawa/JP
    福岡県 => /Fukuoka/JP
    广东省深圳市南山区 => Shenzhen/Guangdong/CN
    서울 강남구 => Seoul/Seoul/KR
    กรุงเทพมหานคร => Bangkok/Bangkok/TH
    Quận 1, TP. Hồ Chí Minh => Ho Chi Minh City/Ho Chi Minh/VN
    Bandung, Jawa Barat => Bandung/West Java/ID
    Austin, TX, Denver, CO => Austin/Texas/US; Denver/Colorado/US
    Cambridge, Oxford or Leeds => Cambridge/England/GB; Oxford/England/GB; Leeds/England/GB
    Utrecht, Amersfoort => Utrecht/Utrecht/NL; Amersfoort/Utrecht/NL
    Mexico, Colombia, Peru => //MX; //CO; //PE
    Remote (US/Canada) => //US; //CA
    Shibuya, Tokyo => Tokyo/Tokyo/JP
    New Delhi, Delhi => New Delhi/Delhi/IN
    Gräfenberg bei Nagold => /Baden-Wurttemberg/DE
    9 Elm Ave, 2 FL, Albany NY => Albany/New York/US
    Springfield => Springfield//US
    Cambridge => Cambridge//
"""


@pytest.mark.parametrize(("text", "expected"), table(WRITTEN))
def test_written_places(text, expected):
    assert shown(parse_locations(text)) == expected


NO_PLACES = """Anywhere|Homeoffice|Remote - EMEA|N/A|N/D|12 Locations|Head Office|Field Based|Client Site|Full Time
Georgia|CA|WA|Worldwide except US|55 Water Street|Acme Distribution Center|To be confirmed|Remoto
Vertriebsgebiet Aare (AG, SO)|ELM - Budget Planning"""


@pytest.mark.parametrize("text", NO_PLACES.replace("\n", "|").split("|"))
def test_no_place(text):
    assert parse_locations(text) == []


@pytest.mark.parametrize(
    ("text", "hints", "country"),
    [
        ("Cambridge", {"country": "United Kingdom"}, "GB"),
        ("Cambridge", {"url": "https://jobs.example.co.nz/1"}, "NZ"),
        ("Cambridge", {"url": "https://ca.example.com/1"}, "CA"),
        ("Cambridge", {"url": "https://example.io/1"}, None),
        ("Cambridge", {"currency": "GBP"}, "GB"),
        ("Heidelberg", {"language": "de"}, "DE"),
        ("Valencia", {"language": "es", "currency": "EUR"}, "ES"),
        ("Westminster", {"country": "GB"}, "GB"),
        ("Zug", {"country": "DE"}, "CH"),
        ("Taupo", {"country": "AU"}, "NZ"),
        ("Perth", {"country": "GB"}, "GB"),
        ("Georgia", {"country": "US"}, "US"),
        ("Auckland", {"country": "AU"}, "NZ"),
        ("Wellington", {"country": "AU"}, "NZ"),
        ("London", {"country": "US"}, "GB"),
        ("Paris, TX", {"country": "FR"}, "US"),
    ],
)
def test_hints_settle_only_what_is_open(text, hints, country):
    assert parse_location(text, **hints).country == country


@pytest.mark.parametrize(("text", "country"), [("Paddington", "GB"), ("Etten-Leur", "NL")])
def test_a_place_that_the_gazetteer_lacks_is_not_its_namesake(text, country):
    assert parse_locations(text, country) == []


def test_both_ways_to_write_taipei():
    assert parse_location("臺灣 / 臺北").city == parse_location("台北").city == "Taipei"


def test_a_hint_is_no_default():
    assert parse_location("Head Office", "DE") is None


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        (Address(city="Richmond", country="CA"), "Richmond/British Columbia/CA"),
        (Address(city="Richmond", region="CA"), "Richmond/California/US"),
        (Address(city="Batumi", country="Georgia"), "Batumi/Adjara/GE"),
        (Address(city="Essen", region="NRW", postcode="45127", country="DEU"), "Essen/North Rhine-Westphalia/DE"),
        (Address(city="Leeds", region="North", country="UK"), "Leeds/England/GB"),
        (Address(city="Leeds", region="London", country="UK"), "Leeds/England/GB"),
        (Address(city="Munich", region="Berlin", country="DE"), "Munich/Bavaria/DE"),
        (Address(city="New York", region="NY", country="US"), "New York City/New York/US"),
        (Address(city="Austin, TX"), "Austin/Texas/US"),
        (Address(city="Nether Wrangleby", country="GB"), "Nether Wrangleby//GB"),
        (Address(city="Paris", country="DE"), "Paris//DE"),
        (Address(city="Remote", country="US"), "//US"),
        (Address(city="Multiple locations", region="TX", country="US"), "/Texas/US"),
        (Address(city="Deutschland", country="DE"), "//DE"),
        (Address(region="Utrecht", country="NL"), "/Utrecht/NL"),
        (Address(region="New York", country="US"), "/New York/US"),
        (Address(country="Namibia"), "//NA"),
        (Address(city="Portland", latitude=43.66, longitude=-70.25), "Portland/Maine/US"),
        (Address(city="-", region="n/a", latitude=0, longitude=0), ""),
    ],
)
def test_addresses(address, expected):
    assert shown(parse_locations(address)) == expected


def test_coordinates_are_the_sources_else_the_towns():
    assert parse_location(Address(city="Oslo", latitude=59.9, longitude=10.7)).latitude == 59.9
    assert parse_location("Oslo").latitude == pytest.approx(59.91, abs=0.02)
    assert parse_location("Norway").latitude is None


def test_a_list_loses_repeats_and_what_another_place_implies():
    assert shown(parse_locations(["Norway", "Oslo", None, Address(city="Oslo", country="NO")])) == "Oslo/Oslo/NO"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("uk", "GB"),
        ("Scotland", "GB"),
        ("U.S.A.", "US"),
        ("Allemagne", "DE"),
        ("日本", "JP"),
        ("N/A", None),
        ("Asia", None),
    ],
)
def test_country_code(name, code):
    assert country_code(name) == code


@pytest.mark.parametrize("empty", [None, float("nan"), "", pd.NA, [], Address(), "Oslo " * LINE_CHARS])
def test_empty(empty):
    assert parse_location(empty, empty, url=empty, currency=empty, language=empty) is None


def test_threads_share_the_index():
    with ThreadPoolExecutor(4) as pool:
        assert {p.country for p in pool.map(parse_location, [f"{n} Lyon" for n in range(69001, 69200)])} == {"FR"}


PIECES = st.sampled_from(
    ["New York", "CA", "or", ",", "(", "/", " - ", "12", "8000", "St", "bei", "市", "東京", "\ud800", "US"]
)
STRINGS = st.lists(PIECES | st.text(max_size=4), max_size=12).map(" ".join)


@given(STRINGS, STRINGS)
def test_any_string_gives_sound_places(text, other):
    for place in parse_locations([text, Address(city=text, region=other, country=other, postcode=text)], other):
        assert place.city or place.country
        assert place.country or not place.region


@pytest.mark.slow
def test_real_places(shared):
    with gzip.open(shared / "benchmarks/ads/place.jsonl.gz") as lines:
        ads = list(map(json.loads, lines))
    right = [
        all(
            name_key(getattr(parse_location(ad["input"]["location"]), field, None) or "") == name_key(want or "")
            for field, want in ad["expect"].items()
        )
        for ad in ads
    ]
    assert sum(right) >= 0.96 * len(right) > 0


@pytest.mark.parametrize("country", [None, "US"])
@pytest.mark.parametrize(
    "text", ["Office Of The Chair", "Office of the Secretary", "City Hall", "Front Desk", "Police Academy", "Media Lab"]
)
def test_an_office_or_a_building_is_no_town(text, country):
    assert parse_locations(text, country) == []


@pytest.mark.parametrize(
    ("text", "city"),
    [
        ("City Hall, Boston, MA", "Boston"),
        ("Schwäbisch Hall", "Schwäbisch Hall"),
        ("Hall, Tirol", "Hall in Tirol"),
        ("Media, PA", "Media"),
        ("Secretary, MD", "Secretary"),
        ("The Hague", "The Hague"),
    ],
)
def test_a_town_named_like_a_noun_is_found_where_it_is_confirmed(text, city):
    assert [place.city for place in parse_locations(text)] == [city]


@pytest.mark.parametrize("word", ["Research", "Kitchen", "Talent", "Studio", "Büro", "Lager", "Magasin", "Galería"])
@pytest.mark.parametrize("country", [None, "US", "DE", "GB"])
def test_an_ordinary_word_alone_is_no_town(word, country):
    assert parse_locations(word, country) == []


@pytest.mark.parametrize(
    ("text", "country", "expected"),
    [
        ("Talent, OR", None, "Talent/Oregon/US"),
        ("Houten", "NL", "Houten/Utrecht/NL"),
        ("Bath", None, "Bath/England/GB"),
        ("Rest of Otago", "NZ", "/Otago/NZ"),
        ("Fort Gordon, GA", None, "Fort Gordon/Georgia/US"),
        ("Ballarat & Central Highlands", "AU", "Ballarat/Victoria/AU"),
        ("Werkweg 4, 5322 Koblenz", "CH", "Koblenz/Aargau/CH"),
        ("Werkweg 4, 6036 Dierikon", "CH", "Dierikon//CH"),
        ("Werkweg 4, 6036 Dierikon", "DE", ""),
        ("12000 Orrinvale", "US", ""),
        ("Hậu Giang", "VN", "//VN"),
        ("Bình Thuận", "VN", "//VN"),
        ("Du arbeitest selbstständig und besitzt eine eigene gültige steuerliche Kennung mit ID", "DE", ""),
        ("Lübben", "DE", "Lübben/Brandenburg/DE"),
    ],
)
def test_names_that_resemble_others(text, country, expected):
    assert shown(parse_locations(text, country)) == expected


@pytest.mark.parametrize("text", ["BTS Sala Daeng, MRT Silom", "Sala Daeng", "Remote outside US"])
def test_no_place_from_a_part_of_a_name_or_an_excluded_one(text):
    assert parse_locations(text) == []


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        (["Dublin", "OH"], "Dublin/Ohio/US"),
        (["London", "ON", "Canada"], "London/Ontario/CA"),
        (["Dublin", "France"], "Dublin/Leinster/IE; //FR"),
    ],
)
def test_a_list_may_be_one_address_in_parts(parts, wanted):
    assert shown(parse_locations(parts)) == wanted


@pytest.mark.parametrize(
    ("town", "code"), [("Dresden", "DE-SN"), ("Austin, TX", "US-TX"), ("Milano", "IT-25"), ("Москва", "RU-MOW")]
)
def test_region_codes(town, code):
    place = parse_location(town)
    assert region_code(place.country, place.region) == code


def test_every_tied_region_is_in_both_standards():
    for code, (region, *_) in read_words(gazetteer.__file__, "regions.toml").lists().items():
        assert pycountry.subdivisions.get(code=code), code
        assert any(area.region == region for area in gazetteer.areas_named(name_key(region.partition(" (")[0]))), code


@pytest.mark.parametrize(
    ("place", "code"),
    [
        ("台北市信義區", "TW-TPE"),
        ("新北市板橋區", "TW-NWT"),
        ("Zhubei", "TW-HSQ"),
        ("Drammen", "NO-30"),
        ("Dhaka", "BD-C"),
    ],
)
def test_regions_that_geonames_and_iso_divide_differently_have_a_code(place, code):
    found = parse_location(place)
    assert region_code(found.country, found.region) == code


def test_after_a_street_a_name_of_both_a_country_and_a_city_needs_more():
    assert parse_location("165 Street Jamaica") is None
    assert parse_location("10 Anson Road, Singapore").country == "SG"


@pytest.mark.parametrize(
    ("written", "places"),
    [
        ("Valladolid - Castilla Leon - España", "Valladolid/Castille and León/ES"),
        ("Castilla-León, España", "/Castille and León/ES"),
        ("Newfoundland Labrador", "/Newfoundland and Labrador/CA"),
        ("Trinidad-Tobago", "//TT"),
    ],
)
def test_a_name_may_lack_its_and(written, places):
    assert shown(parse_locations(written)) == places
