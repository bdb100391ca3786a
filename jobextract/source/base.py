"""Defines `Source`: a downloader, an extractor and a normaliser, with defaults for all that sources share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias

from msgspec.structs import replace

from jobextract.schema import Context, Fields, Json, NetworkSettings, Piece, Posting, Reply, Settings
from jobextract.util.errors import Dropped

if TYPE_CHECKING:
    from jobextract.download.recorder import Recorder
    from jobextract.workspace.raw import DownloadReport, RawStore
    from jobextract.workspace.store import Store

# For annotations. Every source is imported to parse a page, and `Recorder` itself would bring in the network stack.
Http: TypeAlias = "Recorder"
Pages: TypeAlias = Iterable[Reply]
CheckResult: TypeAlias = tuple[bool | None, str]  # whether it answers (None if it was not asked), and a line on that

CHECK_TIMEOUT = 20.0


class Source:
    """The base class of all sources. The first line of a subclass's docstring is its entry in `jobextract sources`."""

    name: ClassVar[str]
    kind: ClassVar[Literal["employer", "board"]] = "board"  # in a merged job, the employer's own words win
    settings_type: ClassVar[type[Settings]] = NetworkSettings
    parsing_settings: ClassVar[tuple[str, ...]] = ()  # those that change what `normalise` returns
    default_targets: ClassVar[tuple[str, ...]] = ()
    known_target: ClassVar[str] = ""  # a public one with few ads, for `sources --check --all`
    secret_names: ClassVar[tuple[str, ...]] = ()  # environment variables, blanked in all that is saved
    attribution: ClassVar[str | None] = None
    terms: ClassVar[str] = "The ads belong to their advertisers, and no licence is known."  # a summary, for `release`
    ids_within_target: ClassVar[bool] = False  # the target is a board, and source ids hold only within it
    trusts_404: ClassVar[bool] = True  # an ad whose own address answers 404 or 410 is closed
    min_fill: ClassVar[Mapping[str, float]] = {}  # column: the share of ads that normally have it
    ignored_fields: ClassVar[tuple[str, ...]] = ()
    id_field: ClassVar[str] = "id"  # where a listing's entry has its source id
    volatile_fields: ClassVar[tuple[str, ...]] = ()  # change while the ad does not: "3 days ago", a search's score

    # How to download; download/recorder.py tells the rest.
    default_base_url: ClassVar[str] = ""  # with "{target}" in it if each board has a host of its own
    default_delay: ClassVar[float] = 1.0  # seconds between requests to one host
    vendor: ClassVar[str | None] = None  # set it if the boards' hosts share a backend: they are paced as one
    is_api: ClassVar[bool] = False  # goes by its owner's docs, not robots.txt; a redirect to another host is a failure
    reads_pages: ClassVar[bool] = False  # an API source that reads web pages, so robots.txt governs it after all
    status_hints: ClassVar[Mapping[int, str]] = {}  # what an HTTP status means at this service, and what to do
    no_board_statuses: ClassVar[tuple[int, ...]] = ()  # besides 404 and 410, a listing's answers for a deleted board
    doubtful_statuses: ClassVar[tuple[int, ...]] = ()  # answers for a deleted board, but also during an outage
    blocks_ccbot: ClassVar[bool] = False  # the site now bars Common Crawl, so its pages are sought in older crawls
    lists_all: ClassVar[bool] = False  # a target's listing holds all its open ads, unlike a search or a feed

    raw: "RawStore"  # what earlier downloads saved; only during a download
    is_checking = False  # during `check`, when no request but the first should be made
    is_sampling = False  # `check` fetches a page and an ad instead, and reads them

    def __init__(
        self, settings: Settings | None = None, overrides: Json | None = None, secrets: Mapping[str, str] | None = None
    ) -> None:
        """Set the source up. Only one that is about to download gets `overrides` and `secrets`.

        `overrides` are the options of this one call, which `settings` already includes.
        """
        self.settings = settings or self.settings_type()
        self.overrides = overrides or {}
        self.secrets = {name: value.strip() for name, value in (secrets or {}).items()}

    @property
    def base_url(self) -> str:
        """Return the `base_url` setting, else the default, without a trailing slash."""
        return (getattr(self.settings, "base_url", None) or self.default_base_url).rstrip("/")

    # What most sources write.

    def download(self, http: Http, target: str) -> None:
        """Ask `http` for all of one target. It paces, retries and saves; it raises on failure."""
        raise NotImplementedError("the source needs the method `download`")

    def extract(self, reply: Reply) -> Iterable[Json | Dropped]:
        """Yield each ad in a successful reply, in the source's own words. Use no network and no clock."""
        raise NotImplementedError("the source needs the method `extract`")

    def normalise(self, ad: Fields) -> Posting:
        """Map the ad's fields to a `Posting`. The shared helpers then interpret them."""
        raise NotImplementedError("the source needs the method `normalise`")

    def listed(self, reply: Reply) -> Iterable[str | int]:
        """Return the source ids on one page of a listing. A whole listing closes the ads that it lacks."""
        return ()

    def lists_ids(self) -> bool:
        """Return True if the source defines `listed`."""
        return type(self).listed is not Source.listed

    def entry_id(self, entry: Json) -> str | int | None:
        """Return the source id of one of a listing's ads, as `normalise` and `listed` give it."""
        return entry.get(self.id_field)

    def is_partial(self, reply: Reply) -> bool:
        """Return True if the reply's ads may lack what the whole ad says, so that their blanks erase nothing."""
        return False

    def board_context(self, target: str | None) -> Context | None:
        """Return what holds for all of a target's ads, if the user's settings say."""
        return None

    def quoted_in_context(self, reply: Reply) -> Iterable[str]:
        """Return this record's texts that other records may hold in their context, in lists named `values`."""
        return ()

    def erase_notes(self, raw: "RawStore", is_erased: Callable[[str], bool]) -> None:
        """Take the erased source ids out of any files that the source keeps for itself, across its targets."""

    def hides_ad(self, body: bytes) -> bool:
        """Return True if this 403 on a detail means that the ad is no longer public, not that the client is refused."""
        return False

    def blank(self, body: bytes) -> bytes:
        """Return the body without anything else that must never be saved, such as an echoed IP address."""
        return body

    # What a source overrides if its raw data is not HTTP replies.

    def plan(self, raw: "RawStore", targets: Sequence[str]) -> list[str]:
        """Describe what `fetch` would do, in lines for `--dry-run`. Write nothing."""
        return [f"fetch {target}" for target in targets]

    def fetch(self, raw: "RawStore", targets: Sequence[str]) -> "DownloadReport":
        """Save every target's raw data, going on past a target that fails."""
        from jobextract.download.probe import Probe, Sampler
        from jobextract.download.recorder import Recorder
        from jobextract.download.targets import download_targets

        self.raw = raw
        return download_targets(
            self, raw, targets, Sampler if self.is_sampling else Probe if self.is_checking else Recorder
        )

    def check(self, store: "Store", target: str) -> CheckResult:
        """Make one request for `sources --check`, by running `fetch` up to its first reply. Nothing is saved."""
        from tempfile import TemporaryDirectory

        from jobextract.download.probe import Answered
        from jobextract.source.trial import try_out
        from jobextract.workspace.raw import RawStore
        from jobextract.workspace.store import Store

        if type(self).download is Source.download:
            return None, "it makes no requests of its own"
        self.is_checking = not self.is_sampling
        if isinstance(self.settings, NetworkSettings):
            timeout = min(self.settings.timeout or CHECK_TIMEOUT, CHECK_TIMEOUT)
            self.settings = replace(self.settings, retries=0, timeout=timeout)
        with TemporaryDirectory() as folder:
            raw = RawStore(Store(folder), self.name)
            if self.is_sampling:
                return try_out(self, raw, target)
            try:
                problems = self.fetch(raw, [target]).problems
            except Answered as answered:
                return True, f"{target} {answered}"
        return False, problems[0] if problems else f"{target} gave no page. Check the target."

    def discover(self, patterns: Sequence[str], blocks_ccbot: bool = False) -> Iterable[str]:
        """Yield the known addresses that match URL patterns, for `add --discover`. Only an archive knows any."""
        return ()

    def split(self, whole: Piece) -> list[Piece]:
        """Cut a large raw file into pieces that can be read in parallel."""
        return [whole]

    def read(self, piece: Piece) -> Iterable[Reply | Dropped]:
        """Yield the piece's records in order, with a `Dropped` in place of each that cannot be read."""
        from jobextract.formats.warc import read_warc

        return read_warc(piece)

    def delegates(self) -> Iterable[type["Source"]]:
        """Return the other sources whose code this one runs, so that an edit there redoes this one's shards."""
        return ()
