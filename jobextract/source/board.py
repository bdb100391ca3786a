"""Defines the base class of job boards: a target is a search, and the service may need a key or limit the calls."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar
from typing import Annotated as Doc

from jobextract.download.failures import DownloadError, StatusError, Stopped
from jobextract.schema import NetworkSettings, Reply
from jobextract.source.api import ApiSource
from jobextract.source.base import CheckResult, Http, Pages

if TYPE_CHECKING:
    from jobextract.download.quota import Quota
    from jobextract.workspace.raw import DownloadReport, RawStore
    from jobextract.workspace.store import Store

ALL = "all"  # the target that stands for no keywords

# A board's settings take those of these that its service has.
Locations = Doc[list[str], "Search in this place. Repeat it for one search each."]
Distance = Doc[int | None, "Kilometres around the place."]
Days = Doc[int | None, "Only ads of the last so many days."]
MaxAds = Doc[int, "Stop a search after the page that reaches so many ads."]
Calls = Doc[dict[str, int], "Calls allowed per minute, hour, day, week or month, if you were granted more: day=1000."]


class BoardSettings(NetworkSettings, kw_only=True):
    def __post_init__(self) -> None:
        super().__post_init__()
        for name, least in (("max_ads", 1), ("days", 1), ("distance", 0)):
            if (value := getattr(self, name, None)) is not None and value < least:
                raise ValueError(f"`{name}` must be at least {least}")
        if quota := getattr(self, "quota", None):
            from jobextract.download.quota import PERIODS

            if not quota.keys() <= PERIODS.keys() or min(quota.values()) < 1:
                raise ValueError(f"`quota` gives the calls, at least 1, per {', '.join(PERIODS)}")


class BoardSource(ApiSource):
    """A job board's search API. Write `search` and `normalise`, and make requests through `get`."""

    settings_type: ClassVar[type[BoardSettings]] = BoardSettings
    min_fill = {"description": 0.95, "company": 0.95, "posted_at": 0.95}
    known_target = ALL
    takes_keywords: ClassVar[bool] = True
    quota: ClassVar[Mapping[str, int]] = {}  # calls by period: {"day": 250}
    key_help: ClassVar[str] = ""  # how to get the `secret_names`, all of which are needed

    def search(self, http: Http, keywords: str | None, place: str | None) -> Pages:
        """Return the pages of one search: `[self.get(...)]`, or one of the functions in download/paging.py."""
        raise NotImplementedError("the source needs the method `search`")

    def get(self, http: Http, path: str, params: Mapping[str, Any] | None = None, **options: Any) -> Reply:
        """Request `path` under the base URL with `http.get`, and count the call against the quota."""
        if self.quota:
            self._quota.spend()
            options["quota"] = self._quota  # for its retries
        try:
            return http.get(self.base_url + path, params=params or {}, **options)
        except DownloadError as error:
            status = error.status if isinstance(error, StatusError) else None
            if self.quota and (status in (400, 401) or type(error) is DownloadError):  # a typo, or no network
                self._quota.refund()
            raise

    def pages(self, http: Http, target: str) -> Pages:
        if missing := [name for name in self.secret_names if not self.secrets.get(name)]:
            where = "in the environment or in the workspace's .env file"
            raise Stopped(f"{self.name} needs {' and '.join(missing)} {where}. {self.key_help}")
        keywords = None if target.strip().lower() in (ALL, "") else target.strip()
        if keywords and not self.takes_keywords:
            raise DownloadError(f"{self.name} has no search. Leave out the target, and filter the table instead.")
        places: Sequence[str | None] = getattr(self.settings, "location", None) or [None]
        for place in dict.fromkeys(places):
            http.restart()
            yield from self.search(http, keywords, place)

    def download(self, http: Http, target: str) -> None:
        """Run the target's searches. A spent quota is no failure if the target was downloaded within its period."""
        from jobextract.download.quota import QuotaSpent

        try:
            super().download(http, target)
        except QuotaSpent as spent:
            if not http.last_download or (datetime.now(UTC) - http.last_download).total_seconds() > spent.period:
                raise
            http.partial(f"the download of {http.last_download:%Y-%m-%d %H:%M} UTC stands, since {spent}")

    def fetch(self, raw: "RawStore", targets: Sequence[str]) -> "DownloadReport":
        if self.quota and len(targets) > 1:  # the longest unasked first, so that a short quota starves none
            from jobextract.download.history import History

            finished = History(raw).finished
            targets = sorted(targets, key=lambda target: finished.get(target, datetime.min.replace(tzinfo=UTC)))
        return super().fetch(raw, targets)

    def check(self, store: "Store", target: str) -> CheckResult:
        """Count the check's request against the workspace's quota, and make none if that is spent."""
        from jobextract.download.quota import QuotaSpent

        if self.quota and all(map(self.secrets.get, self.secret_names)):
            try:
                self._quota_in(store).spend()
            except QuotaSpent as spent:
                return None, str(spent)
        return super().check(store, target)

    @cached_property
    def _quota(self) -> "Quota":
        return self._quota_in(self.raw.store)

    def _quota_in(self, store: "Store") -> "Quota":
        from jobextract.download.quota import Quota

        limits = {**self.quota, **getattr(self.settings, "quota", {})}
        return Quota(store, self.name, self.base_url, limits)
