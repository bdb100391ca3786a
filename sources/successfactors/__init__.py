import re
from urllib.parse import urlsplit

from jobextract.download.failures import WrongShape
from jobextract.download.paging import by_offset
from jobextract.source import Address, Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.employer import SUBDOMAIN, AddressedSource, NamelessSource
from jobextract.source.markup import MarkupSource, html, text_in, total_in

SHARED_HOST = re.compile(r"\.(?:successfactors|sapsf)\.\w+$")
ROWS, COUNTER = "tr.data-row, li.job-tile", ".paginationLabel, #tile-search-results-label"
# "Chennai, IN, 600001", "Austin, TX, US" or "Austin, TX, US, 78701". In "Gary, IN" the code could be either.
PLACE = re.compile(r"([^,]+), (?:([^,]+), ([A-Z]{2})(?:, [^,]+)?|([A-Z]{2}), [^,]*\d[^,]*)")


class SuccessFactors(MarkupSource, AddressedSource):
    """Career sites on SAP SuccessFactors. A target is a site's host, such as jobs.example.com."""

    name = "successfactors"
    known_target = "jobs.eastman.com"
    board_patterns = ("*.jobs2web.com",)
    addresses = (r"{board}\.jobs2web\.com",)
    board_name = SUBDOMAIN
    example = "jobs.example.com"
    own_domains = True
    own_domain_sign = "/platform/css/j2w/"
    title_at, text_at = '[itemprop="title"]', '[itemprop="description"], .jobdescription'
    ignored_fields = ("path",)

    @classmethod
    def board_in(cls, address: re.Match[str]) -> str:
        return address[0]

    @classmethod
    def board(cls, target: str) -> str | None:
        """Return the site's host. A bare name is none, and nor is one of SAP's shared hosts, which bar all robots."""
        host = super(NamelessSource, cls).board(target) or ""
        return host if "." in host and not SHARED_HOST.search(host) else None

    def pages(self, http: Http, target: str) -> Pages:
        url = f"{self.host(target)}/search/?q=&sortColumn=referencedate&sortDirection=desc&startrow="
        return by_offset(
            http, lambda row: http.get(f"{url}{row}"), counter=lambda page: total_in(text_in(html(page), COUNTER))
        )

    def entries(self, reply: Reply) -> list[Json]:
        if b"/j2w/" in reply.body and not html(reply).css_first(f"{ROWS}, #noresults"):
            raise WrongShape(f"{reply.url[:300]} builds its list in the browser. Read the site with `careers` instead.")
        entries = []
        for row in html(reply, f"{ROWS}, #noresults").css(ROWS):
            link = row.css_first("a.jobTitle-link")
            path = urlsplit(link.attributes.get("href") or "").path if link else ""
            if found := re.fullmatch(r"/.*job/.*/(\d+)/?", path):
                place = text_in(row, '.jobLocation, .section-field.location [id$="-value"]')
                place = place and re.sub(r" \+\d+ .*", "", place)  # "+2 more…"
                entries.append({"id": found[1], "path": path, "title": text_in(row, "a.jobTitle-link"), "place": place})
            else:
                entries.append({})
        return entries

    def detail_url(self, target: str, entry: Json) -> str:
        return f"{self.host(target)}{entry['path']}"

    def is_withdrawn(self, reply: Reply) -> bool:
        return "/errorpage/" in reply.url

    def normalise(self, ad: Fields) -> Posting:
        posting = super().normalise(ad)
        places = [posting.location] if isinstance(posting.location, str | Address) else posting.location or ()
        posting.location = [_address(place) for place in places]
        return posting


def _address(place: str | Address | None) -> str | Address | None:
    if not isinstance(place, str) or not (parts := PLACE.fullmatch(place)):
        return place
    return Address(city=parts[1], region=parts[2], country=parts[3] or parts[4])
