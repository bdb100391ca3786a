import re

from jobextract.download.failures import TooLarge
from jobextract.download.paging import one_page
from jobextract.source import Fields, Http, Json, Pages, Pay, Posting, Reply
from jobextract.source.api import DetailSource
from jobextract.source.employer import EmployerSource
from jobextract.source.parts import pay_range, reference, wants_address

MODE_FIELD = re.compile(r"(?:location|work ?place|remote|work) ?(?:type|status|model|mode|arrangement)", re.I)
TERMS_FIELD = re.compile(r"(?:employment|job|time|worker|contract) ?(?:type|status)|full.?time", re.I)
PERIOD = re.compile(
    r"\b(?:(?:hour|dai|week|month|year)ly|annual(?:ly)?|per (?:hour|day|week|month|year|annum))\b", re.I
)
PERIOD_OF_PAY = re.compile(rf"({PERIOD.pattern}) (?:base |gross )?(?:salary|pay|rate|wage|compensation|range)", re.I)
ON_TARGET = re.compile(r"\bOTE\b|on.target|total (?:target |cash )?(?:comp|earn)", re.I)  # base pay and commission
# "Bonus range" is no pay, but "Salary, plus bonus" is.
EXTRA = re.compile(r"(?:(?!base|salary|pay|rate|wage).)*(?:bonus|equity|stock|commission|variable)", re.I)
WITHOUT_CENTS = ("JPY", "KRW", "VND", "CLP", "ISK")  # the unit of their "cents" is not documented: the text is read


class Greenhouse(DetailSource, EmployerSource):
    """Boards on Greenhouse. A target is a board's name or address: acme, or job-boards.greenhouse.io/acme."""

    name = "greenhouse"
    known_target = "safariai"
    default_base_url = "https://boards-api.greenhouse.io"
    board_patterns = tuple(f"{host}.greenhouse.io/*" for host in ("job-boards", "boards", "job-boards.eu", "boards.eu"))
    addresses = (
        r"(?:job-)?boards(?:\.eu)?\.greenhouse\.io/embed/[\w/]+\?(?:[^#]*[&;])?for={board}",
        r"(?:job-)?boards(?:\.eu)?\.greenhouse\.io/{board}",
        r"(?:boards-)?api(?:\.eu)?\.greenhouse\.io/v1/boards/{board}",
    )
    board_name = r"\w[\w-]{0,99}"
    detail_field = "content"
    entries_at = "jobs"
    ignored_fields = (
        *("internal_job_id", "updated_at", "language", "departments", "data_compliance", "education", "employment"),
        *("ai_disclaimer", "include_ai_disclaimer", "ai_opt_out_request_url", "questions", "compliance"),
    )

    def pages(self, http: Http, target: str) -> Pages:
        url = f"{self.host(target)}/v1/boards/{target}/jobs"

        def ask() -> Reply:
            try:
                return http.get(f"{url}?content=true&pay_transparency=true")
            except TooLarge:
                return http.get(url, context={"brief": True})

        return one_page(http, ask, total=lambda page: page.get("meta", {}).get("total"))

    def detail_url(self, target: str, entry: Json) -> str:
        return f"{self.host(target)}/v1/boards/{target}/jobs/{int(entry['id'])}?pay_transparency=true"

    def is_whole(self, page: Reply) -> bool:
        """Return False if the board was too large to list with descriptions, so each ad needs a detail request."""
        return not page.context

    def normalise(self, ad: Fields) -> Posting:
        offices = [office["location"] for office in ad.get("offices") or () if office.get("location")]
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("title"),
            url=ad.get("absolute_url"),
            requisition_id=reference(ad.get("requisition_id")),
            description=ad.get("content"),
            company=ad.get("company_name"),
            posted=ad.get("first_published"),
            expires=ad.get("application_deadline"),
            location=[ad.get("location.name"), *(offices if wants_address(ad.get("location.name")) else ())],
            work_mode=_metadata(ad, MODE_FIELD),
            employment_type=_metadata(ad, TERMS_FIELD),
            salary=_pay(ad.get("pay_input_ranges") or [], ad.get("content")),
        )


def _metadata(ad: Fields, name: re.Pattern[str]) -> list[str]:
    """Return the values of the employer's custom fields whose names match."""
    values = [field.get("value") for field in ad.get("metadata") or () if name.match(field.get("name") or "")]
    return [v for value in values for v in (value if isinstance(value, list) else [value]) if isinstance(v, str)]


def _pay(ranges: list[Json], text: str | None) -> Pay | None:
    """Return the first range of base pay, or on-target earnings if the text states no pay either."""
    stated = [each for each in ranges if each.get("min_cents") or each.get("max_cents")]
    stated = [each for each in stated if _is_on_target(each) or not EXTRA.match(each.get("title") or "")]
    best = min(stated, key=_is_on_target, default=None)
    if not best or best.get("currency_type") in WITHOUT_CENTS or (_is_on_target(best) and _states_pay(text)):
        return None
    # A range has no period, except in the words around it.
    periods = PERIOD.findall(best.get("title") or "") or PERIOD_OF_PAY.findall(best.get("blurb") or "")
    low, high = (best.get(end) and best[end] / 100 for end in ("min_cents", "max_cents"))
    period = periods[0] if len({word.lower() for word in periods}) == 1 else None
    return pay_range(low, high, best.get("currency_type"), period)


def _is_on_target(pay: Json) -> bool:
    return bool(ON_TARGET.search(pay.get("title") or ""))


def _states_pay(text: str | None) -> bool:
    from jobextract.normalise.pay import find_salary
    from jobextract.normalise.text import html_to_text

    return find_salary(html_to_text(text), None) is not None
