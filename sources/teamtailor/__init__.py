from jobextract.download.paging import by_link
from jobextract.extract.feeds import read_feed
from jobextract.normalise.job_posting import read_job_posting
from jobextract.source import Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.employer import SUBDOMAIN, EmployerSource


class Teamtailor(EmployerSource):
    """Boards on Teamtailor. A target is a board's name or address: acme, or acme.teamtailor.com."""

    name = vendor = "teamtailor"
    known_target = "tiptapp"
    default_base_url = "https://{target}.teamtailor.com"
    board_patterns = ("*.teamtailor.com",)
    addresses = (r"{board}\.teamtailor\.com",)
    board_name = rf"{SUBDOMAIN}(?:\.na)?"
    own_domains = True
    ignored_fields = ("@context", "@type")

    def pages(self, http: Http, target: str) -> Pages:
        return by_link(http, f"{self.host(target)}/jobs.json", lambda page: read_feed(page.body).next_url)

    def entries(self, reply: Reply) -> list[Json]:
        """Return each item's schema.org JobPosting, completed from the item itself."""
        feed = read_feed(reply.body)
        return [
            {"hiringOrganization": feed.title, "title": item.get("title"), "datePosted": item.get("published")}
            | (item.get("_jobposting") or {})
            | {"id": item.get("id"), "url": item.get("url"), "description": item.get("content")}
            for item in feed.items
        ]

    def normalise(self, ad: Fields) -> Posting:
        posting = read_job_posting(ad)
        posting.source_id = ad.require("id")
        posting.company_website = None  # the feed gives the careers site
        return posting
