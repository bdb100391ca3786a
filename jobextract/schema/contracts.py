"""Declares what each stage needs of a source. `jobextract.source.Source` is all three, and documents the members."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal, Protocol

from jobextract.schema.fields import Fields
from jobextract.schema.piece import Piece
from jobextract.schema.posting import Context, Posting
from jobextract.schema.reply import Json, Reply
from jobextract.schema.settings import Settings
from jobextract.util.errors import Dropped


class Extractor(Protocol):
    name: ClassVar[str]
    ids_within_target: ClassVar[bool]
    trusts_404: ClassVar[bool]
    kind: ClassVar[Literal["employer", "board"]]
    volatile_fields: ClassVar[tuple[str, ...]]

    def split(self, whole: Piece) -> list[Piece]: ...
    def read(self, piece: Piece) -> Iterable[Reply | Dropped]: ...
    def extract(self, reply: Reply) -> Iterable[Json | Dropped]: ...
    def listed(self, reply: Reply) -> Iterable[str | int]: ...
    def entry_id(self, entry: Json) -> str | int | None: ...
    def is_partial(self, reply: Reply) -> bool: ...


class Downloader(Extractor, Protocol):
    """What a download needs of a source. That includes the extractor, which checks each reply as it arrives."""

    default_base_url: ClassVar[str]
    default_delay: ClassVar[float]
    vendor: ClassVar[str | None]
    status_hints: ClassVar[Mapping[int, str]]
    no_board_statuses: ClassVar[tuple[int, ...]]
    doubtful_statuses: ClassVar[tuple[int, ...]]
    is_api: ClassVar[bool]
    reads_pages: ClassVar[bool]
    lists_all: ClassVar[bool]
    settings: Settings
    secrets: dict[str, str]

    @property
    def base_url(self) -> str: ...
    def download(self, http: Any, target: str) -> None: ...
    def lists_ids(self) -> bool: ...
    def hides_ad(self, body: bytes) -> bool: ...
    def blank(self, body: bytes) -> bytes: ...


class Normaliser(Protocol):
    name: ClassVar[str]
    ids_within_target: ClassVar[bool]
    lists_all: ClassVar[bool]
    attribution: ClassVar[str | None]
    ignored_fields: ClassVar[tuple[str, ...]]

    def normalise(self, ad: Fields) -> Posting: ...
    def entry_id(self, entry: Json) -> str | int | None: ...
    def board_context(self, target: str | None) -> Context | None: ...
