import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobextract.normalise.company import company_key
from jobextract.reference.contents import Sponsor
from jobextract.reference.index import build_index
from jobextract.reference.matching import Matcher

ENTRIES = {
    "NL": """
        Zorvanta B.V.; Quillex Nederland B.V.; QRT VELDO Bank N.V.; Koninklijke Heron N.V.;
        Stichting Ziekenhuis Drelsum; Technische Universiteit Drelsum; Universiteit van Orvelo; Hogeschool Orvelo;
        Universitair Medisch Centrum Orvelo; Gemeente Orvelo; Instituut voor Duin en Kust Beheer (IDKB);
        Harvest Projectinrichting B.V.; Kelvandra Imaging B.V.; Brindal Learing B.V.; Carpet Europe B.V.;
        Whitman & Partners B.V.; Vexmora Holding B.V. h.o.d.n. Plonko; Green Lantern Logistics B.V.; Polderwiek B.V.;
        XQ Personeel B.V.; Nederlandse Zoutvaart N.V.; Universal Gears & Valves U.G.V. B.V.;
        Radlo Universiteit Drelsum; Radlo Universitair Medisch Centrum; Stichting Open Dunes; Zelmo Europa N.V.;
        Zelmo Medical Europe B.V.; Pegasus Engineering B.V.; Triton Nederland B.V.; WVK B.V.;
        Digital Garden Systems B.V.
    """,
    "GB": """
        Quennell Foods Ltd T/A Vale Deli; Tarvo Bank Ltd; Summit Care Ltd; Summit Cars Ltd; Summit Roofing Ltd;
        Summit (Leeds) Ltd; Orrin Inns Ltd t/a The Summit; Beacon Logistics Ltd; Lantern UK Limited; AB Engineering Ltd;
        University of Wexcombe; Wexcombe Health National Health Service Trust; Zelmo Takeaway Ltd;
        Orrin Fuels Ltd t/a Petrovane; *Petrovane Trading Ltd; PricewaterhouseCoopers LLP
    """,
    "US": """
        ORRIN LABS INC D B A VEXMORA; UNIV OF WEXCOMBE; *HARVEST TECHNOLOGIES INC; HARVEST BAKERY LLC;
        NORTH ORVELO INSTITUTE OF TECHNOLOGY AND DESIGN; QUILLEX NET INC; *QUILLEX SYSTEMS INC;
        ORVELO PUMP WORKS INC DBA ZPW
    """,
}


def matcher(country):
    """An entry with a star is a large employer."""
    names = [name.strip() for name in ENTRIES[country].split(";")]
    return Matcher(build_index(Sponsor(name.lstrip("*"), approved=300 * (name[0] == "*")) for name in names), country)


MATCHERS = {country: matcher(country) for country in ENTRIES}


@pytest.mark.parametrize(
    ("country", "company", "entry", "method"),
    [
        ("NL", "ZORVANTA", "Zorvanta B.V.", "name"),
        ("NL", "Polder Wiek", "Polderwiek B.V.", "name"),
        ("NL", "Quillex Group", "Quillex Nederland B.V.", "group"),
        ("NL", "Zorvanta.com", "Zorvanta B.V.", "group"),
        ("NL", "Heron", "Koninklijke Heron N.V.", "group"),
        ("NL", "QRT VELDO", "QRT VELDO Bank N.V.", "brand"),
        ("NL", "Kelvandra", "Kelvandra Imaging B.V.", "brand"),
        ("NL", "Zorvanta Outdoor", "Zorvanta B.V.", "brand"),
        ("NL", "Zorvanta | Boats that last", "Zorvanta B.V.", "brand"),
        ("NL", "Brindal Learning", "Brindal Learing B.V.", "brand"),
        ("NL", "XQ Group", "XQ Personeel B.V.", "brand"),
        ("NL", "Zoutvaart", "Nederlandse Zoutvaart N.V.", "brand"),
        ("NL", "Plonko", "Vexmora Holding B.V. h.o.d.n. Plonko", "trade_name"),
        ("NL", "Drelsum University of Technology", "Technische Universiteit Drelsum", "translation"),
        ("NL", "Orvelo University", "Universiteit van Orvelo", "translation"),
        ("NL", "Orvelo University of Applied Sciences", "Hogeschool Orvelo", "translation"),
        ("NL", "Radlo University", "Radlo Universiteit Drelsum", "translation"),
        ("NL", "City of Orvelo", "Gemeente Orvelo", "translation"),
        ("NL", "Open Dunes Foundation", "Stichting Open Dunes", "translation"),
        ("NL", "Zelmo EMEA", "Zelmo Europa N.V.", "group"),
        ("NL", "Triton", "Triton Nederland B.V.", "group"),
        ("NL", "WVK Nederland", "WVK B.V.", "group"),
        ("NL", "TU Drelsum", "Technische Universiteit Drelsum", "initials"),
        ("NL", "UMC Orvelo", "Universitair Medisch Centrum Orvelo", "initials"),
        ("NL", "UMCO", "Universitair Medisch Centrum Orvelo", "initials"),
        ("NL", "IDKB", "Instituut voor Duin en Kust Beheer (IDKB)", "initials"),
        ("NL", "UGV", "Universal Gears & Valves U.G.V. B.V.", "initials"),
        ("GB", "Vale Deli", "Quennell Foods Ltd T/A Vale Deli", "trade_name"),
        ("GB", "Quennell Foods", "Quennell Foods Ltd T/A Vale Deli", "name"),
        ("GB", "Tarvo", "Tarvo Bank Ltd", "brand"),
        ("GB", "Lantern", "Lantern UK Limited", "group"),
        ("GB", "Summit (Leeds) Ltd", "Summit (Leeds) Ltd", "name"),
        ("GB", "Wexcombe University", "University of Wexcombe", "translation"),
        ("GB", "Wexcombe Health NHS Trust", "Wexcombe Health National Health Service Trust", "group"),
        ("GB", "Petrovane", "Petrovane Trading Ltd", "brand"),
        ("GB", "PwC UK", "PricewaterhouseCoopers LLP", "known_name"),
        ("US", "Vexmora", "ORRIN LABS INC D B A VEXMORA", "trade_name"),
        ("US", "University of Wexcombe", "UNIV OF WEXCOMBE", "group"),
        ("US", "Harvest", "HARVEST TECHNOLOGIES INC", "brand"),
        ("US", "Quillex", "QUILLEX SYSTEMS INC", "brand"),
    ],
)
def test_best_match(country, company, entry, method):
    sponsor, how = MATCHERS[country].matches(company)[0]
    assert (sponsor.name, how) == (entry, method)


@pytest.mark.parametrize(
    ("country", "company"),
    [
        *(("NL", name) for name in ("Zorvan", "Zorvantas", "Harvest", "Lantern", "Green", "Green Fields", "Orvelo")),
        *(("NL", name) for name in ("Heron Global", "Heron Bakker", "Car & Pet", "Whitman & Co", "University")),
        *(("NL", name) for name in ("GLL", "Universiteit Drelsum", "Nederland", "Confidential", "")),
        *(("GB", name) for name in ("Summit", "Beacon", "Zelmo", "PT Engineering", "Vale", "Lantern Recruitment")),
        *(("NL", name) for name in ("Pegasus", "WVK Groep", "Digital Garden", "Dunes Foundation")),
        ("US", "ZPW"),
        ("US", "Wexcombe University"),
    ],
)
def test_look_alikes_are_not_found(country, company):
    assert MATCHERS[country].matches(company) == []


def test_an_alias_replaces_an_inference_but_not_an_equal_name():
    def found(company):
        return [(sponsor.name, how) for sponsor, how in MATCHERS["NL"].matches(company, ["Polderwiek"])]

    assert found("Kelvandra") == [("Polderwiek B.V.", "alias")]
    assert found("Zorvanta") == [("Zorvanta B.V.", "name"), ("Polderwiek B.V.", "alias")]


def test_initials_before_a_bare_trade_stay_in_the_key():
    assert company_key("SAS Software Ltd") == company_key("SAS Software") == "sas software"
    assert company_key("AB Vexmora") == company_key("Vexmora AB")


PIECES = [
    "(",
    ")",
    " ",
    " t/a ",
    " - ",
    "|",
    "The",
    "of",
    "UK",
    "Group",
    "University",
    "Ltd",
    "&",
    "ABCD",
    "é",
    "株",
    ".",
]


@given(st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join) | st.text(max_size=20))
def test_an_entry_is_found_by_its_own_name(name):
    found = Matcher(build_index([Sponsor(name)]), "GB").matches(name)
    assert found or not company_key(name.partition("t/a")[0])
