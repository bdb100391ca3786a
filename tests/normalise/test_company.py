import pytest

from jobextract.normalise import clean_company, company_id, company_key


@pytest.mark.parametrize(
    "written",
    [
        "Tarnwick\n4.0",
        "Tarnwick3.9",
        "Tarnwick 4.1 ★",
        "Tarnwick (4.2)",
        "Tarnwick 3.8 (1,204 reviews)",
        "TarnwickO firmie",
        "Firma: Tarnwick",
    ],
)
def test_ratings_and_labels_go(written):
    assert clean_company(written) == "Tarnwick"


@pytest.mark.parametrize(
    "name", ["Werk 4.0", "Studio 54", "3M", "Hidden Ltd", "The Limited", "Confidential Shredding Ltd", "K2.5"]
)
def test_names_stay(name):
    assert clean_company(name) == name


@pytest.mark.parametrize(
    "name",
    ["Confidential", "(CONFIDENTIAL)", "Private Advertiser", "Empresa confidencial", "N/A", "-1", "非公開", "--"],
)
def test_nobody(name):
    assert clean_company(name) is company_key(name) is company_id(name) is None


@pytest.mark.parametrize(
    "form",
    [
        "{} Ltd.",
        "{}, Inc.",
        "{} GmbH & Co. KG",
        "{} B.V.",
        "{} N. V.",
        "{} S.p.A.",
        "{} Sp. z o.o. sp.k.",
        "{} Sp. z.o.o.",
        "{} (Pty) Ltd",
        "{} Pvt.Ltd.",
        "{} AB (publ)",
        "{} S.A. de C.V.",
        "{} S.à r.l.",
        "{} A/S",
        "{} Sdn. Bhd.",
        "{} Co.,Ltd",
        "PT. {} Tbk",
        "Công ty TNHH {}",
        "株式会社{}",
        "The {} Company",
        "{} GmbH Werk Süd",
    ],
)
def test_legal_forms(form):
    assert company_key(form.format("Tarnwick Höje")) == "tarnwick hoje"


def test_which_spellings_share_an_id():
    assert len(set(map(company_id, ["Möll & O'Dea", "MOELL AND O’DEA", "Moll+ODea Ltd"]))) == 1
    assert len(set(map(company_id, ["Tarnwick", "Tarnwick Bank", "Tarnwick Spa", "Tarnwick 2"]))) == 4
