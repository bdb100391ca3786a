import re
from urllib.parse import quote

from jobextract.download.failures import StatusError
from jobextract.extract.pages import script_object
from jobextract.source import Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.employer import GUID
from jobextract.source.markup import MarkupSource
from jobextract.source.parts import address_in, placed


class Paylocity(MarkupSource):
    """Boards on Paylocity. A target is a board's address: recruiting.paylocity.com/Recruiting/Jobs/All/ and its id."""

    name = "paylocity"
    known_target = "3ecffcba-6b5a-4a7e-b71b-bbb54a4527ab"
    default_base_url = "https://recruiting.paylocity.com"
    board_patterns = ("recruiting.paylocity.com/recruiting/jobs/all/*",)
    example = "recruiting.paylocity.com/Recruiting/Jobs/All/01234567-89ab-cdef-0123-456789abcdef"
    addresses = (r"\d*recruiting\.paylocity\.com/recruiting/jobs/all/{board}",)
    board_name = GUID
    text_at = ".job-preview-details"
    ignored_fields = (
        "JobId",
        "JobTitle",
        "ShouldDisplayLocation",
        "IsInternal",
        "HiringDepartment",
        "IndeedRemoteType",
        "Description",
    )

    def pages(self, http: Http, target: str) -> Pages:
        return [http.get(f"{self.host(target)}/Recruiting/Jobs/All/{target}", expect=_is_board)]

    def entries(self, reply: Reply) -> list[Json]:
        board = script_object(reply, "window.pageData")
        employer = re.sub(r"\s*\[\d+\]$", "", board.get("ModuleTitle") or "")  # an account number may follow
        jobs = (job for job in board["Jobs"] if not job.get("IsInternal"))
        return [job | {"id": job.get("JobId"), "title": job.get("JobTitle"), "employer": employer} for job in jobs]

    def detail_url(self, target: str, entry: Json) -> str:
        return f"{self.host(target)}/Recruiting/Jobs/Details/{quote(str(entry['id']), safe='')}"

    def account(self, target: str) -> str:
        return ""

    def normalise(self, ad: Fields) -> Posting:
        posting = super().normalise(ad)
        address, label = address_in(ad.get("JobLocation"), "City", "State", "Country"), ad.get("LocationName")
        posting.location = posting.location or (address if address.city else placed(label, address))
        posting.posted = ad.get("PublishedDate")  # the markup's is five hours late
        posting.work_mode = "remote" if ad.get("IsRemote") else None
        return posting


def _is_board(reply: Reply) -> bool:
    if "JobNotFound" in reply.url:
        raise StatusError("Paylocity has no such board. Check the address.", 404)
    return True
