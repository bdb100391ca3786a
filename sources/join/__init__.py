from urllib.parse import quote

from jobextract.download.paging import by_number
from jobextract.extract.pages import script_object
from jobextract.source import Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.markup import MarkupSource

QUERY = """query GetCompanyJobs { publicJobs(input: {companyId: %d, paginationPage: {page: %d, pageSize: 100}}) {
items { id idParam title workplaceType updatedAt employmentType { name } } pageInfo { rowCount } } }"""


class Join(MarkupSource):
    """Boards on JOIN. A target is a board's name or address: acme, or join.com/companies/acme."""

    name = "join"
    known_target = "routinelabs"
    default_base_url = "https://join.com"
    board_patterns = ("join.com/companies/*",)
    addresses = (r"(?:www\.)?join\.com/(?:[a-z]{2}/)?companies/{board}",)
    board_name = r"\w[\w.-]{0,99}"
    entries_at = "data.publicJobs.items"
    ignored_fields = ("idParam", "updatedAt", "status", "remoteType", "createdAt", "city", "country", "category")

    def pages(self, http: Http, target: str) -> Pages:
        company = http.look_up(self.board_page(target), _company_id)
        url = f"{self.host(target)}/candidate-api/graphql"
        return by_number(
            http,
            lambda number: http.post(url, json={"query": QUERY % (company, number)}, robots=False),
            total=lambda page: page["data"]["publicJobs"]["pageInfo"]["rowCount"],
        )

    def board_page(self, target: str) -> str:
        return f"{self.host(target)}/companies/{target}"

    def detail_url(self, target: str, entry: Json) -> str:
        return f"{self.board_page(target)}/{quote(entry['idParam'], safe='')}"

    def normalise(self, ad: Fields) -> Posting:
        posting = super().normalise(ad)
        posting.work_mode = ad.get("workplaceType")
        posting.employment_type = [ad.get("employmentType.name"), *(posting.employment_type or ())]
        return posting


def _company_id(page: Reply) -> int:
    return int(script_object(page, "__NEXT_DATA__")["props"]["pageProps"]["initialState"]["company"]["id"])
