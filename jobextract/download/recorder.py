"""Defines the `http` of a source's `download(http, target)`, which paces, retries, checks and saves requests.

    class Example(Source):
        name = "example"
        default_base_url = "https://api.example.com"  # read `self.base_url`, which the user may set
        is_api = True
        lists_all = ids_within_target = True

        def download(self, http, target):
            url = f"{self.base_url}/boards/{target}/jobs"
            while url:
                page = http.get(url).json()
                for job in page["jobs"]:
                    http.detail(job["link"], source_id=job["id"], version=job["updated"], context={"entry": job})
                url = page["next"]

        def listed(self, reply):
            return [job["id"] for job in reply.json()["jobs"]]

Requests
    `get` and `post` return a `Response` (a `Reply` with `headers`) and take the `Options` of request.py: `params`,
    `json`, `data`, `headers`, `auth`, `accept`, `redirects`, `robots`. Any status but 2xx and those in `accept`
    raises a `StatusError`, after retries where they may help. Let errors pass: the target is reported and the
    others go on. To put the cause in better words, catch the error and raise a `DownloadError`. Pacing, robots.txt
    and redirects follow the class attributes in source/base.py.

Roles
    "listing" (the default): a page of a listing. `extract` and `listed` read it. It is asked for conditionally,
        and if unchanged it is not saved again, but you get its body all the same.
    "ad": one ad. Use `detail`, which asks for new and changed ads, and for the others once a week and
        when their deadline passes. It goes on past a failure.
    "other": only leads to the next request, such as a sitemap. It is saved when it has changed, never extracted.
    `context` is saved with the reply, and comes back as `reply.context` and as `ad.context` in `normalise`.
    `about(reply)` gives a page's context where that takes a request: it is not called again for an unchanged page.

Shape
    A listing's page on which `listed` raises (without `listed`: `extract`) is a `WrongShape`, and so is an ad on
    which an API's `extract` raises, and any reply for which `expect(reply)` raises or is false. It is kept as
    "other", and so replaces nothing. Hence write `reply.json()["jobs"]`, never `.get("jobs", [])`.

Whole listings
    The pages of one target end with a summary, which closes the ads that they lack only if it is whole: the source
    has `lists_all` (or sets `http.whole = True`), did not call `http.partial(reason)`, and no `get` or `post` for a
    listing or an ad failed, even one that you caught (`TooLarge` aside). Use `accept` for a status that you expect.
    A failed `detail` leaves the listing whole: it is reported and asked for again next time, and its ad stays open
    while it is listed. A 403 for which the source's `hides_ad` is true is not reported. A listing that has emptied or
    halved is whole only once the next agrees; see closing.py.

Repeats
    A page with the body or the ids of an earlier one raises `RepeatedPage`. Catch it where that is how the service
    ends a listing. Call `http.restart()` before each further search, facet or language of one target.

Secrets
    `self.secrets` holds those of `secret_names` that are set. They are blanked in all that is saved, raised or
    logged; the body that you get still has them. `http.keep_secret(token)` adds one. Override `Source.blank` to
    remove more, such as the caller's echoed IP address. Cookies and request headers are never saved.

Also
    `has(source_id, version)`; `last_download`, for quotas and "changed since"; `save_file` for a large file;
    `look_up` for a page that only tells how to ask for the listing; `http.transport` for any other request that must
    not be saved, such as one for a token.
"""

from collections.abc import Callable, Collection
from typing import Any, TypeVar, Unpack

import msgspec
from msgspec.structs import replace

from jobextract.download.archive import Archive
from jobextract.download.closing import GONE_STATUSES, PastListings
from jobextract.download.details import AdRequest, Details
from jobextract.download.failures import DownloadError, NoSuchHost, RepeatedPage, StatusError, TooLarge
from jobextract.download.files import Check, save_file
from jobextract.download.history import VALIDATORS, Page, conditions, digest_of
from jobextract.download.request import Options, Response
from jobextract.download.shape import check_shape
from jobextract.download.transport import Transport
from jobextract.download.writer import member
from jobextract.schema import Json, Reply
from jobextract.schema.contracts import Downloader
from jobextract.schema.reply import ListingSummary, Role
from jobextract.util.limits import LISTING_PAGES
from jobextract.workspace.raw import RawFile

_OF_THE_WIRE = ("content-encoding", "transfer-encoding", "content-length", "connection", "keep-alive")

T = TypeVar("T")


class RecorderOptions(Options, total=False):
    context: Json | None
    about: Callable[[Reply], Json]
    expect: Callable[[Reply], object]


class Recorder:
    """The download of one target."""

    def __init__(self, source: Downloader, target: str, transport: Transport, archive: Archive) -> None:
        self.source = source
        self.target = transport.secrets.text(target)
        self.transport = transport
        self.whole = source.lists_all
        self.last_download = archive.history.finished.get(self.target)  # the last that ended without a failure
        self.partial_because: str | None = None
        self._archive = archive
        self._history = archive.history
        self._secrets = transport.secrets
        self._saved = archive.history.pages(self.target)
        self._saved_by_digest = {page.digest: page for page in self._saved.values()}
        self._pages: list[str] = []
        self._seen: set[object] = set()
        self._failed = False
        self._has_listing = self._is_not_found = False  # whether a listing answered 200; and 404 or 410
        self._is_host_lost = False
        self._past = PastListings(source, archive.history, self.target)
        self._details = Details(source, self.target, archive, self._past, self._save_ad)
        self.missing = self._details.failures  # the source id of each ad whose detail failed, and the cause

    def get(self, url: str, role: Role = "listing", **options: Unpack[RecorderOptions]) -> Response:
        return self._request("GET", url, role, options)

    def post(self, url: str, role: Role = "listing", **options: Unpack[RecorderOptions]) -> Response:
        return self._request("POST", url, role, options)

    def detail(
        self, url: str, source_id: str | int | None = None, version: Any = None, **options: Unpack[RecorderOptions]
    ) -> Response | None:
        """Fetch one ad if it is new, has another `version` or is due to be read again. Else, or on failure, give None.

        `version` is any JSON value that changes when the ad does; by default the `context`. Without a `source_id`
        the address names the ad. A 404 or 410 is saved as evidence that the ad is gone. With `json` it is a POST.
        """
        version = options.get("context") if version is None else version
        if source_id is not None:
            options["context"] = {**(options.get("context") or {}), "source_id": source_id}
        options["accept"] = (*GONE_STATUSES, *options.get("accept", ()))
        options["may_be_barred"] = True

        def send() -> Response:
            return self._request("POST" if "json" in options else "GET", url, "ad", options.copy(), is_detail=True)

        return self._details.fetch(AdRequest(str(url if source_id is None else source_id), version, send))

    def look_up(self, url: str, read: Callable[[Response], T], **options: Unpack[Options]) -> T:
        """Return what `read` finds on a page of the board, such as its id. Nothing is saved. A 404 is the board's."""
        try:
            response = replace(self.transport.get(url, **options), role="other")
        except DownloadError as error:
            self._notice_no_board(error)
            raise
        check_shape(self.source, response, lambda _: read(response), self._secrets)
        return read(response)

    def has(self, source_id: str | int, version: Any = None) -> bool:
        """Return True if `detail` would not ask for this ad."""
        return not self._details.is_wanted(str(source_id), version)

    def is_due(self, source_id: str | int, version: Any = None) -> bool:
        """Return True if `detail` would ask for this ad only because it is time to read it again."""
        return self._details.is_due(str(source_id), version)

    def save_file(
        self,
        url: str,
        suffix: str,
        file_options: Json | None = None,
        *,
        resume: bool = False,
        check: Check | None = None,
        **options: Unpack[Options],
    ) -> RawFile:
        """Stream a file of any size into the raw store as it is, unless the store has it. Nothing in it is blanked.

        With `resume` it comes in ranges, and a later run goes on after a failure. If `check` raises, it is not kept.
        """
        return save_file(self.transport, self._archive, url, suffix, file_options, options, resume, check)

    def add_file(self, file: RawFile) -> None:
        """Report a raw file that the source has written and sealed itself."""
        self._archive.add_file(file)

    def count_unchanged(self, file: RawFile) -> None:
        """Report a raw file that already holds what was asked for."""
        self._archive.count_unchanged(file.name)

    def partial(self, reason: str) -> None:
        """Report that the listing lacks ads, as when the service caps it. The user is told, and nothing is closed."""
        self.partial_because = self._secrets.text(reason)

    def restart(self) -> None:
        """Begin another listing of this target, whose pages may repeat the earlier ones."""
        self._seen.clear()

    def keep_secret(self, value: str) -> None:
        self._secrets.add(value)

    def offered(self) -> int | None:
        """Count the ads that the target offers, or return None if the source does not tell or a request failed."""
        tells = self._pages and self.source.lists_ids()
        count = len(self._details.listed or self._details.asked_for)
        return count if (tells or count) and not self._failed else None

    def is_still_gone(self) -> bool:
        """Return True if the board was not found, as in the last few runs. That is no longer a failure."""
        return (self._is_not_found or self._is_host_lost) and not self._has_listing and self._past.is_gone

    def settle_gone_ads(self) -> None:
        """Judge the details that answered 404. `download_targets` calls this, and then `finish`."""
        if not self._details.settle_gone_ads():
            self._archive.report.degraded.append(f"answers 404 for every ad that {self.target} lists")

    def finish(self, failed: bool) -> str:
        """Write the summary, and return what the user must know about the closing of the target's ads."""
        pages, failed = list(dict.fromkeys(self._pages)), failed or self._failed
        summary: ListingSummary | None = ListingSummary(False, pages) if pages else None
        verdict = ""
        if self._is_not_found and not self._has_listing:
            summary, verdict = self._past.judge_404()
        elif self._is_host_lost and not self._has_listing:
            summary = self._past.judge_lost_host()
        elif pages and self.whole and not failed and self.partial_because is None:
            summary, verdict = self._past.judge(pages, self._details.listed)
        if summary:
            self._archive.write_summary(self.target, summary, failed or bool(self.missing))
        return verdict

    def _request(self, method: str, url: str, role: Role, given: RecorderOptions, is_detail: bool = False) -> Response:
        context, expect = given.pop("context", None), given.pop("expect", None)
        about = given.pop("about", None)
        options: Options = given
        key = digest_of([role, url, *(options.get(part) for part in ("params", "json", "data"))])
        try:
            response = self._fetch(method, url, options, self._saved.get(key) if method == "GET" else None)
            response = replace(response, target=self.target, role=role, context=context)
            ids = self._checked(response, expect)
        except DownloadError as error:
            self._failed |= role != "other" and not is_detail and not isinstance(error, TooLarge)
            if role == "listing":
                self._notice_no_board(error)
            raise
        if about:
            old = self._history.read(self._saved[key]) if key in self._saved else None
            known = old and old.context
            response.context = known if old and known and old.body == response.body else about(response) or known or {}
        if role != "ad":
            self._save_page(response, key)
        elif not is_detail:
            self._save_ad(response)
        if role == "listing":
            self._has_listing |= response.status in (200, 206)
            self._details.listed.update(map(str, ids))
            self._notice_repeat(response, ids)
        return response

    def _notice_no_board(self, error: DownloadError) -> None:
        if isinstance(error, StatusError):
            self._is_not_found |= self._past.means_no_board(error.status)
        elif isinstance(error, NoSuchHost) and self.source.kind == "employer":
            # A host that all boards share says nothing of one of them.
            self._is_host_lost = not self.source.base_url or "{target}" in self.source.base_url

    def _fetch(self, method: str, url: str, options: Options, saved: Page | None) -> Response:
        if saved and saved.conditions:
            conditional = options.copy()
            conditional["headers"] = {**options.get("headers", {}), **saved.conditions}
            conditional["accept"] = (304, *options.get("accept", ()))
            response = self.transport.request(method, url, **conditional)
            if response.status != 304:
                return replace(response, body=self.source.blank(response.body))
            if old := self._history.read(saved):
                kept = {name: saved.conditions[ask] for name, ask in VALIDATORS.items() if ask in saved.conditions}
                headers = kept | response.headers | {"content-type": old.content_type}
                return replace(
                    response, body=old.body, status=old.status, content_type=old.content_type, headers=headers
                )
            self._saved_by_digest.pop(saved.digest, None)
        response = self.transport.request(method, url, **options)
        return replace(response, body=self.source.blank(response.body))

    def _checked(self, response: Response, expect: Callable[[Reply], object] | None) -> Collection[str | int]:
        try:
            return check_shape(self.source, response, expect, self._secrets)
        except DownloadError:
            self._save_page(replace(response, role="other", headers={}), "wrong shape")  # to look at
            raise

    def _save_ad(self, response: Response, key: str | None = None, version: str | None = None) -> None:
        data = member(*self._blanked(response), key=key, version=version)
        with self._archive.saving():
            self._archive.write(data)
            if key and version:
                self._history.add(key, version, self._archive.schedule.today)

    def _save_page(self, response: Response, key: str) -> None:
        reply, headers = self._blanked(response)
        digest = reply.digest = response.digest = digest_of([reply.role, reply.status, reply.context], reply.body)
        same = self._saved_by_digest.get(digest)
        data = b"" if same else member(reply, headers, key=key)
        with self._archive.saving():
            if same:
                self._archive.count_unchanged(same.place.file)
            place = same.place if same else self._archive.write(data)
            page = Page(digest, place, conditions(dict(headers), reply.body))
            self._saved[key] = self._saved_by_digest[digest] = page
            self._history.add_page(self.target, key, page)
        if reply.role == "listing":
            self._pages.append(digest)

    def _blanked(self, response: Response) -> tuple[Reply, list[tuple[str, str]]]:
        body = self._secrets.bytes(response.body)
        context = msgspec.json.decode(self._secrets.bytes(msgspec.json.encode(response.context)))
        headers = self._secrets.headers({"content-type": response.content_type} | response.headers)
        kept = [(name, " ".join(value.split())) for name, value in headers.items() if name not in _OF_THE_WIRE]
        reply = replace(response, url=self._secrets.text(response.url), body=body, context=context)
        return reply, [*kept, ("content-length", str(len(body)))]

    def _notice_repeat(self, response: Response, ids: Collection[str | int]) -> None:
        mark = frozenset(ids) or digest_of(None, response.body)
        url = self._secrets.text(response.url)[:300]
        if mark in self._seen:
            raise RepeatedPage(f"{url} repeats an earlier page, so the listing may be incomplete. Try again later.")
        self._seen.add(mark)
        if len(self._pages) >= LISTING_PAGES:
            self._failed = True
            raise DownloadError(f"{url} is page {LISTING_PAGES:,}, the limit for one target. Narrow the search.")
