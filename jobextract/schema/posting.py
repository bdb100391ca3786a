"""Defines an ad as its source states it: which of the source's values is what, not yet interpreted."""

from collections.abc import Sequence
from datetime import date, datetime

from msgspec import Struct

from jobextract.schema.values import Found, Period, VisaSponsorship

Labels = str | Sequence[str | None] | None
When = str | int | float | date | None
Amount = str | int | float | None


class Address(Struct, frozen=True, kw_only=True):
    """A place given in parts, each in any spelling."""

    city: str | None = None
    region: str | None = None
    country: str | None = None
    postcode: str | None = None
    latitude: float | None = None
    longitude: float | None = None


class Pay(Struct, frozen=True, kw_only=True):
    """Pay given in parts. Amounts may be numbers or text; `period` and `currency` are in the source's words."""

    min: Amount = None
    max: Amount = None
    value: Amount = None  # a single figure, or a whole pay string
    currency: str | None = None
    period: str | None = None


class Context(Struct, frozen=True, kw_only=True):
    """What a whole file or board shows of its ads. An ad's own words always win. Each `text` is the reason."""

    country: Found[str] | None = None  # of nearly all the ads. It fills a blank and vetoes a doubtful place abroad
    currency: Found[str] | None = None  # of an amount without one. By default it is that of the ad's country
    period: Found[Period] | None = None  # of every amount without one
    periods: tuple[Period, ...] = ()  # those that the other amounts have, to choose among the plausible ones


class Posting(Struct, kw_only=True):
    """What a source's normaliser returns. Leave out whatever the source does not state."""

    title: str | None
    source_id: str | int | None = None
    url: str | None = None
    apply_url: str | None = None
    requisition_id: str | int | None = None  # the employer's own reference for the vacancy
    description: str | None = None  # HTML (escaped or not), Markdown or plain text
    description_is_excerpt: bool = False  # it is only a part of the ad, whether or not its ending shows that

    company: str | None = None
    company_website: str | None = None
    company_logo: str | None = None
    company_industry: str | None = None
    company_size: str | None = None
    company_stage: str | None = None

    posted: When = None
    expires: When = None
    closed_notice: str | None = None  # the ad's own words that it is closed: "This position has been filled"

    location: str | Address | Sequence[str | Address | None] | None = None
    work_mode: Labels = None  # the employer's label: "Hybrid", "TELECOMMUTE"
    remote_guess: bool | None = None  # a scraper's flag, which ranks below the text
    remote_in: Labels = None  # where applicants may live

    salary: str | Pay | None = None
    salary_is_estimate: bool = False
    employment_type: Labels = None

    occupation: str | None = None  # an official code after its scheme's name: "ISCO-08 2512", "SOC 15-1252"
    seniority: str | None = None
    experience: str | None = None
    education: str | None = None
    languages: str | None = None
    skills: Labels = None
    visa_sponsorship: Found[VisaSponsorship] | None = None  # what a field or tag means, and its words

    dataset: str | None = None  # by default the source's name
    extra: dict[str, str] = {}
    flags: list[str] = []

    # How to read the values above.
    context: Context = Context()
    country_hint: str | None = None  # the board's market: settles an ambiguous place, sign or date
    day_first: bool | None = None  # where the source fixes the order of day and month
    fetched_at: datetime | None = None  # where the record has its own, such as a table's scrape date
    identity: str | None = None  # replaces source id and URL as what the posting's id hashes
    tier: str | None = None  # the part of a page that gave the values, noted in the evidence
    tiers: dict[str, str] = {}  # the same for single fields of this class, where another part gave them
    by_model: bool = False  # a model picked these values out, and their evidence says so
