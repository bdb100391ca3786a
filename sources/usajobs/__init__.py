"""Reads the search API of USAJOBS, the United States government's job site."""

from typing import Annotated as Doc

from jobextract.download.paging import by_number
from jobextract.normalise.words import as_texts
from jobextract.source import Address, Fields, Http, Json, Pages, Pay, Posting, Reply
from jobextract.source.board import BoardSettings, BoardSource, Days, Distance, Locations, MaxAds
from jobextract.source.parts import sections
from jobextract.util.web import as_paragraphs

MAX_ADS, MOST_DAYS, MILE = 10_000, 60, 1.609
# By code, and by the label that older replies hold. Fees, piece work (PW), stipends and school years have no period.
PERIODS = {"PA": "year", "PM": "month", "BW": "fortnight", "PD": "day", "PH": "hour"}
PERIODS |= {"Per Year": "year", "Per Month": "month", "Bi-weekly": "fortnight", "Per Day": "day", "Per Hour": "hour"}
TYPES = {"1": "full-time", "2": "part-time", "4": "casual", "5": "part-time", "15522": "casual", "15328": "internship"}
TYPES |= dict.fromkeys(("15318", "15319", "15320", "15321", "15322", "15323"), "temporary")
SECTIONS = {
    "Summary": "UserArea.Details.JobSummary",
    "Duties": "UserArea.Details.MajorDuties",
    "Conditions of employment": "UserArea.Details.KeyRequirements",
    "Requirements": "UserArea.Details.Requirements",
    "Qualifications": "QualificationSummary",
    "Education": "UserArea.Details.Education",
    "Benefits": "UserArea.Details.Benefits",
    "Additional information": "UserArea.Details.OtherInformation",
}


class UsaJobsSettings(BoardSettings, kw_only=True):
    location: Locations = []
    distance: Distance = None
    days: Days = None
    remote: Doc[bool | None, "Only remote jobs, or none of them."] = None
    max_ads: MaxAds = MAX_ADS

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.days or 0) > MOST_DAYS:
            raise ValueError(f"`days` can be at most {MOST_DAYS}")


class UsaJobs(BoardSource):
    """USAJOBS, the jobs of the United States government. Needs a free key.

    A target is keywords, or "all". A location is written as "Denver, Colorado".
    """

    name = "usajobs"
    settings_type = UsaJobsSettings
    settings: UsaJobsSettings
    default_base_url = "https://data.usajobs.gov"
    secret_names = ("USAJOBS_API_KEY", "USAJOBS_EMAIL")
    key_help = "Ask for a free key with that e-mail address at https://developer.usajobs.gov/apirequest/."
    status_hints = {401: f"Check USAJOBS_API_KEY and USAJOBS_EMAIL. {key_help}"}
    attribution = "USAJOBS (https://www.usajobs.gov)"
    terms = "May be stored and redistributed. Credit USAJOBS."
    entries_at = "SearchResult.SearchResultItems"
    min_fill = {"description": 0.95, "company": 0.95, "posted_at": 0.95, "salary_min": 0.7}
    ignored_fields = (
        *("PositionFormattedDescription", "PositionStartDate", "PositionEndDate", "JobGrade", "JobCategory"),
        *("DepartmentName", "SubAgency", "PositionLocationDisplay"),
    )

    def search(self, http: Http, keywords: str | None, place: str | None) -> Pages:
        settings, secrets = self.settings, self.secrets
        headers = {"Authorization-Key": secrets["USAJOBS_API_KEY"], "User-Agent": secrets["USAJOBS_EMAIL"]}
        query = {"Keyword": keywords, "LocationName": place, "DatePosted": settings.days, "Fields": "Full"}
        query |= {"Radius": round(settings.distance / MILE) if place and settings.distance else None}
        query |= {"RemoteIndicator": settings.remote, "SortField": "opendate", "SortDirection": "Desc"}
        query |= {"ResultsPerPage": min(settings.max_ads, 500)}
        return by_number(
            http,
            lambda page: self.get(http, "/api/search", query | {"Page": page}, headers=headers),
            total=lambda page: page["SearchResult"].get("SearchResultCountAll"),  # `NumberOfPages` has been wrong
            most=min(settings.max_ads, MAX_ADS),
        )

    def entries(self, reply: Reply) -> list[Json]:
        return [item.get("MatchedObjectDescriptor") or {} for item in super().entries(reply)]

    def entry_id(self, entry: Json) -> str | None:
        """Return the control number. `PositionID` is the agency's own, and several announcements can share one."""
        return (entry.get("PositionURI") or "").partition("?")[0].rstrip("/").rpartition("/")[2] or None

    def normalise(self, ad: Fields) -> Posting:
        remote, pay = ad.get("UserArea.Details.RemoteIndicator"), ad.get("PositionRemuneration.0") or {}
        low, high, unit = pay.get("MinimumRange"), pay.get("MaximumRange"), pay.get("RateIntervalCode", "")
        terms = [*(ad.get("PositionSchedule") or []), *(ad.get("PositionOfferingType") or [])]
        odd_pay = pay and unit not in PERIODS
        return Posting(
            source_id=self.entry_id(ad.data),
            url=ad.require("PositionURI").replace(":443/", "/"),
            apply_url=ad.get("ApplyURI.0"),
            requisition_id=ad.get("PositionID"),
            title=ad.require("PositionTitle"),
            description=sections(
                (heading, as_paragraphs("\n".join(as_texts(ad.get(path))))) for heading, path in SECTIONS.items()
            ),
            company=ad.get("OrganizationName") or ad.get("DepartmentName"),
            posted=ad.get("PublicationStartDate"),
            expires=ad.get("ApplicationCloseDate"),
            location=[_place(place) for place in ad.get("PositionLocation") or []] or ad.get("PositionLocationDisplay"),
            work_mode="remote" if remote is True else None,
            salary=Pay(min=low, max=high, currency="USD", period=PERIODS[unit]) if unit in PERIODS else None,
            employment_type=[TYPES.get(str(term.get("Code"))) for term in terms],
            extra={"pay": f"{low} - {high} USD, {pay.get('Description') or unit}"} if odd_pay else {},
            country_hint="US",
        )


def _place(place: Json) -> Address | str | None:
    """Return a location's place. Its two "codes" hold names, and `CityName` ends in the state."""
    city, region = place.get("CityName") or "", place.get("CountrySubDivisionCode")
    if "," not in city:  # "Location Negotiable After Selection", "Anywhere in the U.S. (remote job)"
        return place.get("LocationName")
    return Address(
        city=city.rpartition(",")[0],
        region=region,
        country=place.get("CountryCode"),
        latitude=place.get("Latitude"),
        longitude=place.get("Longitude"),
    )
