"""Reads a user's own files. `reading` turns them into records, and `normalise` maps a table's columns."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from jobextract.formats.nquads import CONTENT_TYPE as QUADS
from jobextract.source import Fields, Http, Json, Piece, Posting, Reply
from jobextract.source.base import CheckResult
from jobextract.source.page import PageSource
from jobextract.util.errors import BadInput, Dropped, UsageError, explain
from jobextract.util.web import is_web_address

from .paths import TOKEN, find_files, origin_of
from .reading import is_warc, read_piece
from .reading.profile import ROW, sample_values
from .settings import FileSettings, merged_options

if TYPE_CHECKING:
    from jobextract.workspace.raw import DownloadReport, RawStore
    from jobextract.workspace.store import Store

MAPPING_OPTIONS = ("column", "dataset", "country", "currency", "period", "fetched_at", "pay_is_estimate", "day_first")


class Files(PageSource):
    """Your own files, or published ones by their address: saved pages, WARC archives, N-Quads and tables of ads."""

    name = "files"
    terms = "The maker of this release supplied these files, and must state their terms."
    settings_type = FileSettings
    parsing_settings = MAPPING_OPTIONS
    any_site = True

    @cached_property
    def import_options(self) -> Json:
        """Return what is saved with each file: this call's options, and those that reading needs."""
        options = {name: value for name, value in self.overrides.items() if name in MAPPING_OPTIONS}
        options |= {name: getattr(self.settings, name, None) for name in ("encoding", "markup_only")}
        return {name: value for name, value in options.items() if value is not None and value != {}}

    def pieces(self, paths: Sequence[str]) -> Iterator[Piece | BadInput]:
        """Yield the files to read where they are, for `parse`."""
        for file in find_files(paths):
            yield file if isinstance(file, BadInput) else self._piece(file)

    def _piece(self, file: Path) -> Piece | BadInput:
        try:
            size = file.stat().st_size
        except OSError as error:
            return BadInput("unreadable_file", explain(error))
        return Piece(location=str(file), size=size, origin=origin_of(file), options=self.import_options)

    def plan(self, raw: "RawStore", targets: Sequence[str]) -> list[str]:
        local = find_files(filterfalse(is_web_address, targets))
        lines = [str(file) if isinstance(file, BadInput) else f"import {file}" for file in local]
        return lines + super().plan(raw, list(filter(is_web_address, targets)))

    def fetch(self, raw: "RawStore", targets: Sequence[str]) -> "DownloadReport":
        from .importing import Importer

        if not targets and not raw.files():
            raise UsageError("Name the files or folders to read: `jobextract run files ads.csv pages/`.")
        importer = Importer(raw, self.import_options)
        if addresses := list(filter(is_web_address, targets)):
            self.secrets |= {token: token for address in addresses for token in TOKEN.findall(address)}
            importer.report = super().fetch(importer.raw, addresses)
        return importer.run(find_files(filterfalse(is_web_address, targets)))

    def download(self, http: Http, target: str) -> None:
        from .remote import download_file

        download_file(http, self.raw, target, self.import_options)

    def check(self, store: "Store", target: str) -> CheckResult:
        if type(self).download is Files.download and not is_web_address(target):
            return None, "it makes no requests of its own"
        return super().check(store, target)

    def split(self, whole: Piece) -> list[Piece]:
        """Split a file into pieces.

        A table stays whole: it is cheap to read, and its rows are normalised in batches.
        """
        from jobextract.formats.warc import PIECE_BYTES, split_warc

        return split_warc(whole) if whole.size > PIECE_BYTES and is_warc(whole) else [whole]

    def read(self, piece: Piece) -> Iterator[Reply | Dropped]:
        return read_piece(piece)

    def extract(self, reply: Reply) -> Iterable[Json | Dropped]:
        if reply.content_type == QUADS:
            from jobextract.extract.quads import quad_ads

            return quad_ads(reply)
        return [reply.json()] if reply.content_type == ROW else super().extract(reply)

    def is_partial(self, reply: Reply) -> bool:
        return reply.content_type == ROW

    def quoted_in_context(self, reply: Reply) -> Iterable[str]:
        return sample_values(reply.json().get("_row") or {}) if reply.content_type == ROW else ()

    def dataset_of(self, ad: Fields) -> str | None:
        """Return the data set of a table that the user has not named one for. With None, its columns decide."""
        return None if self.name == Files.name else self.name

    def normalise(self, ad: Fields) -> Posting:
        configured = {name: getattr(self.settings, name) for name in self.parsing_settings}
        options = merged_options(dict.fromkeys(MAPPING_OPTIONS) | configured, ad.context.get("options", {}))
        if "_row" in ad.data:
            from .normalise.rows import row_posting

            return row_posting(ad, options | {"dataset": options["dataset"] or self.dataset_of(ad)})
        from .normalise.given import given_context

        posting = super().normalise(ad)
        given = given_context(options)
        posting.dataset = options["dataset"]
        posting.context = replace(given, country=given.country or posting.context.country)
        if options["fetched_at"] and not ad.fetched_at:
            from jobextract.normalise.dates import parse_datetime

            posting.fetched_at = parse_datetime(options["fetched_at"])
        if options["pay_is_estimate"] is not None:
            posting.salary_is_estimate = options["pay_is_estimate"]
        return posting
