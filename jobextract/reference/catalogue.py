"""Lists the registers and tables that can be kept, and where their publishers put them."""

from typing import NamedTuple

from jobextract.util.errors import UsageError

RATES, BOARDS = "ecb", "boards"


class Reference(NamedTuple):
    name: str
    title: str
    site: str
    path: str  # of the file, or of the page that links to it
    link: str | None = None  # a pattern for the file's address on that page; of several, the greatest group wins
    api_path: str | None = None  # of gov.uk's content API, which lists that page's files more reliably
    needs_email: bool = False  # the publisher refuses a User-Agent without an e-mail address
    country: str | None = None  # of a sponsor register
    years: tuple[int, ...] = ()  # where each year has a file, and all count: those fetched by default


REFERENCES = {
    reference.name: reference
    for reference in (
        Reference(
            "nl-ind",
            "Dutch recognised sponsors (IND)",
            "https://ind.nl",
            "/en/public-register-recognised-sponsors/public-register-work",
            country="NL",
        ),
        Reference(
            "uk-sponsors",
            "UK licensed sponsors (Home Office)",
            "https://www.gov.uk",
            "/government/publications/register-of-licensed-sponsors-workers",
            link=r"/media/\w+/([^/]+)\.csv$",
            api_path="/api/content/government/publications/register-of-licensed-sponsors-workers",
            country="GB",
        ),
        Reference(
            "us-h1b",
            "Past H-1B petitions, not a licence (USCIS)",
            "https://www.uscis.gov",
            "/sites/default/files/document/data/h1b_datahubexport-{year}.csv",
            country="US",
            years=(2022, 2023),  # the last in this form, which is said to cover part of its year
        ),
        Reference(
            "bls-oews",
            "US wage percentiles (BLS)",
            "https://www.bls.gov",
            "/oes/tables.htm",
            link=r"/oesm(\d\d)nat\.zip$",
            needs_email=True,
        ),
        Reference(
            RATES,
            "Euro exchange rates by day (ECB)",
            "https://www.ecb.europa.eu",
            "/stats/eurofxref/eurofxref-hist.zip",
        ),
        Reference(
            BOARDS,
            "Employers' boards by name (ats-scrapers)",
            "https://storage.stapply.ai",
            "/jobhive/v1/companies.csv",
        ),
    )
}


def reference_named(name: str) -> Reference:
    name = name.lower().replace("_", "-")
    if name not in REFERENCES:
        raise UsageError(f"There is no reference table named {name!r}. Choose one of: {', '.join(REFERENCES)}.")
    return REFERENCES[name]
