import re

from jobextract.download.failures import StatusError
from jobextract.extract.pages.loose_json import js_value
from jobextract.source import Http, Json, Pages, Reply
from jobextract.source.employer import SUBDOMAIN
from jobextract.source.markup import MarkupSource, html, text_in


class JazzHR(MarkupSource):
    """Boards on JazzHR. A target is a board's name or address: acme, or acme.applytojob.com."""

    name = vendor = "jazzhr"
    known_target = "restopros"
    default_base_url = "https://{target}.applytojob.com"
    no_board_statuses = (302,)
    board_patterns = ("*.applytojob.com",)
    addresses = (r"{board}\.applytojob\.com",)
    board_name = SUBDOMAIN
    text_at = "#job-description, #resumator-job-description"
    invents_deadlines = True

    def pages(self, http: Http, target: str) -> Pages:
        return [http.get(f"{self.host(target)}/apply/jobs")]  # unlike /apply, it is alike on all boards

    def entries(self, reply: Reply) -> list[Json]:
        if b"JazzHR - Inactive Career Page" in reply.body:
            raise StatusError("this JazzHR account is closed. Look for the employer's new careers page.", 410)
        page = html(reply, "#jobs_table")
        organisation = js_value(text_in(page, 'script[type="application/ld+json"]') or "")
        employer = organisation.get("name") if isinstance(organisation, dict) else None
        entries = []
        for row in page.css("#jobs_table tr:has(a.job_title_link)"):
            found = re.search(r"/apply/jobs/details/(\w+)", row.html or "")
            title, place = text_in(row, "a.job_title_link"), text_in(row, "td + td")
            entries.append({"id": found and found[1], "title": title, "place": place, "employer": employer})
        return entries

    def detail_url(self, target: str, entry: Json) -> str:
        return f"{self.host(target)}/apply/{entry['id']}"
