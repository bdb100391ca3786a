import re

from jobextract.download.failures import DownloadError, StatusError
from jobextract.source import Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.employer import SUBDOMAIN, EmployerSource
from jobextract.source.parts import address_in, pay_in, sections

TOKENS = "RECRUITEE_TOKENS"


class Recruitee(EmployerSource):
    """Boards on Recruitee. A target is a board's name or address: acme, or acme.recruitee.com."""

    name = vendor = "recruitee"
    known_target = "germanzeroev"
    default_base_url = "https://{target}.recruitee.com"
    secret_names = (TOKENS,)
    board_patterns = ("*.recruitee.com",)
    addresses = (r"{board}\.recruitee\.com",)
    board_name = SUBDOMAIN
    own_domains = True
    entries_at = "offers"
    ignored_fields = (
        *("guid", "slug", "position", "status", "created_at", "updated_at", "department", "category_code", "tags"),
        *("highlight", "cover_image", "mailbox_email", "translations", "open_questions", "dynamic_fields"),
        *("location", "country", "state_code", "postal_code", "location_question_visible"),
        *(f"{end}_hours{unit}" for end in ("min", "max") for unit in ("", "_per_week")),
        *(f"sharing_{part}" for part in ("title", "description", "image")),
        *(f"locations_question{part}" for part in ("", "_type", "_required")),
        *(f"options_{part}" for part in ("cv", "title", "photo", "salutation", "phone", "cover_letter")),
    )

    def pages(self, http: Http, target: str) -> Pages:
        """Ask for the board, with that employer's own token if there is one."""
        pairs = re.findall(r"([^\s,=]+)\s*=\s*([^\s,]+)", self.secrets.get(TOKENS, ""))
        token = next((token for board, token in pairs if self.board(board) == target), None)
        headers = {"X-Careers-Sites-Token": token} if token else {}
        if token:
            http.keep_secret(token)
        try:
            return [http.get(f"{self.host(target)}/api/offers/", headers=headers)]
        except StatusError as error:
            if error.status != 401:
                raise
            cause = "refuses its token" if headers else "needs a token"
            raise DownloadError(
                f"the board {cause}. Get one from the employer and set {TOKENS}={target}=TOKEN."
            ) from None

    def entries(self, reply: Reply) -> list[Json]:
        """Return the ads, without the template ad of a trial account."""
        return [offer for offer in super().entries(reply) if "Sample" not in (offer.get("tags") or ())]

    def normalise(self, ad: Fields) -> Posting:
        main = {"city": ad.get("city"), "state": ad.get("state_name"), "country_code": ad.get("country_code")}
        places = sorted(ad.get("locations") or [main], key=lambda place: place.get("city") != main["city"])
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("title"),
            url=ad.get("careers_url"),
            apply_url=ad.get("careers_apply_url"),
            description=sections([(None, ad.get("description")), (None, ad.get("requirements"))]),
            company=ad.get("company_name"),
            posted=ad.get("published_at"),
            expires=ad.get("close_at"),
            location=[address_in(place, "city", "state", "country_code") for place in places],
            # Of several modes on offer, the one that asks least presence.
            work_mode=[mode for mode in ("remote", "hybrid", "on_site") if ad.get(mode)][:1],
            employment_type=ad.get("employment_type_code"),
            seniority=ad.get("experience_code"),
            education=ad.get("education_code"),
            salary=pay_in(ad.get("salary")),
        )
