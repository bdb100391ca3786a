"""Reads JobTech, the open data of Sweden's Platsbanken: its search, and JobStream for a copy of everything."""

from collections.abc import Iterable
from typing import Annotated as Doc

from jobextract.download.paging import by_offset
from jobextract.source import Address, Fields, Http, Json, Pages, Piece, Posting, Reply
from jobextract.source.board import BoardSettings, BoardSource, Days, Locations, MaxAds
from jobextract.util.errors import Dropped

from . import stream

MAX_ADS = 2100  # an offset of 2,000 and one page
MODES = {"ZxwM_gtz_n61": "on-site", "Vbpe_rGe_vCW": "hybrid", "L4T8_Z9y_DkN": "remote"}
TYPES = {"6YE1_gAC_R2G": "full-time", "947z_JGS_Uk2": "part-time", "1paU_aCR_nGn": "casual"}
TYPES |= dict.fromkeys(("sTu5_NBQ_udq", "gro4_cWF_6D7", "EBhX_Qm2_8eX", "Jh8f_q9J_pbJ"), "temporary")
EVERY_WORD = {"x-feature-freetext-bool-method": "and"}  # else one word of several may do
PERMANENT = "a7uU_j21_mkL"  # every other duration has an end


class JobTechSettings(BoardSettings, kw_only=True):
    location: Locations = []
    days: Days = None
    max_ads: MaxAds = MAX_ADS
    stream_url: Doc[str | None, "Ask this host for the snapshot.  [default: `base_url` if set, else JobStream]"] = None


class JobTech(BoardSource):
    """Platsbanken, Sweden's public job board, through JobTech's open APIs.

    A target is keywords, "all" for the newest ads, or "snapshot" for every open ad (some hundred megabytes; later
    runs fetch only the changes).
    """

    name = "jobtech"
    settings_type = JobTechSettings
    settings: JobTechSettings
    default_base_url = "https://jobsearch.api.jobtechdev.se"
    attribution = "Arbetsförmedlingen, Platsbanken (CC0)"
    entries_at = "hits"
    min_fill = {"description": 0.95, "company": 0.95, "country": 0.9, "posted_at": 0.95}
    volatile_fields = ("relevance",)
    ignored_fields = (
        *("application_contacts", "relevance", "external_id", "original_id", "label", "source_type", "timestamp"),
        *("occupation", "occupation_field", "nice_to_have", "number_of_vacancies", "access"),
        *("salary_type", "scope_of_work", "experience_required", "access_to_own_car", "last_publication_date"),
        *("driving_license", "driving_license_required", "removed", "removed_date"),
    )

    def download(self, http: Http, target: str) -> None:
        if target != stream.TARGET:
            super().download(http, target)
        else:
            host = self.settings.stream_url or self.settings.base_url or "https://jobstream.api.jobtechdev.se"
            stream.download(http, self.raw, host.rstrip("/"))

    def search(self, http: Http, keywords: str | None, place: str | None) -> Pages:
        days, most = self.settings.days, min(self.settings.max_ads, MAX_ADS)
        query = {"q": " ".join(filter(None, [keywords, place])) or None, "sort": "pubdate-desc"}  # `q` knows places
        limits = {"limit": min(most, 100), "published-after": days and days * 24 * 60}

        def ask(offset: int) -> Reply:
            return self.get(http, "/search", {**query, **limits, "offset": offset}, headers=EVERY_WORD)

        return by_offset(http, ask, total=lambda page: page["total"]["value"], most=most)

    def split(self, whole: Piece) -> list[Piece]:
        return stream.split(whole) if stream.holds(whole) else [whole]

    def read(self, piece: Piece) -> Iterable[Reply | Dropped]:
        return stream.read(piece) if stream.holds(piece) else super().read(piece)

    def entries(self, reply: Reply) -> list[Json]:
        page = reply.json()
        return [page] if "headline" in page else super().entries(reply)

    def normalise(self, ad: Fields) -> Posting:
        place, pay = ad.get("workplace_address") or {}, ad.get("salary_description")
        longitude, latitude = place.get("coordinates") or (None, None)
        formatted = ad.get("description.text_formatted") or ""
        types = [TYPES.get(ad.get(f"{key}.concept_id")) for key in ("working_hours_type", "employment_type")]
        has_end = ad.get("duration.concept_id") not in (None, PERMANENT)
        ssyk = ad.get("occupation_group.legacy_ams_taxonomy_id")
        return Posting(
            source_id=ad.require("id"),
            url=ad.get("webpage_url"),
            apply_url=ad.get("application_details.url"),
            title=ad.require("headline"),
            description=formatted if "</" in formatted else ad.get("description.text"),
            company=ad.get("employer.name"),
            company_website=ad.get("employer.url"),
            company_logo=ad.get("logo_url"),
            posted=ad.get("publication_date"),
            expires=ad.get("application_deadline"),
            location=Address(
                city=place.get("city") or place.get("municipality"),
                region=place.get("region"),
                country=place.get("country"),
                postcode=place.get("postcode"),
                latitude=latitude,
                longitude=longitude,
            ),
            work_mode=MODES.get(ad.get("workplace_model.concept_id")),
            salary=None if pay == "Undefined" else pay,
            employment_type=[*types, "temporary" if has_end else None],
            occupation=ssyk and f"SSYK {ssyk}",
            skills=[skill.get("label") for skill in ad.get("must_have.skills") or []],
            country_hint="SE",
        )
