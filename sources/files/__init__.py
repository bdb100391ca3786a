"""Your own files: saved pages, WARC archives and tables of ads."""

import csv
import gzip
import io
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from jobextract.errors import BadInput, Dropped
from jobextract.source import Fields, Json, Piece, Posting, Reply, Settings
from jobextract.source.page import PageSource
from jobextract.workspace.raw import DownloadReport, RawStore

ROW = "application/x-table-row+json"


class Files(PageSource):
    """Your own files: saved pages, WARC archives and tables of ads."""

    name = "files"
    settings_type = Settings
    any_site = True

    def pieces(self, paths: Sequence[str]) -> Iterator[Piece | BadInput]:
        for path in map(Path, paths):
            if not path.exists():
                yield BadInput("missing_file", f"{path} does not exist. Check the path.")
                continue
            for file in sorted(path.rglob("*.*")) if path.is_dir() else [path]:
                yield Piece(location=str(file), size=file.stat().st_size, origin=str(file))

    def fetch(self, raw: RawStore, targets: Sequence[str]) -> DownloadReport:
        report = DownloadReport()
        for piece in self.pieces(targets):
            if isinstance(piece, BadInput):
                report.problems.append(piece.detail)
                continue
            name = raw.new_name("".join(Path(piece.origin).suffixes))
            with piece.open() as original, raw.store.open(raw.path(name), "wb") as copy:
                shutil.copyfileobj(original, copy)
            raw.seal(name, piece.origin)
            report.fetched += 1
            report.raw_files.append(name)
        return report

    def read(self, piece: Piece) -> Iterator[Reply | Dropped]:
        if ".warc" in piece.origin:
            yield from super().read(piece)
            return
        with piece.open() as file:
            content = gzip.GzipFile(fileobj=file) if piece.origin.endswith(".gz") else file
            if ".htm" in piece.origin:
                yield Reply(url=piece.origin, body=content.read(), content_type="text/html")
            elif ".json" in piece.origin:
                yield from (Reply(url=piece.origin, body=line, content_type=ROW) for line in content if line.strip())
            else:
                for row in csv.DictReader(io.TextIOWrapper(content, "utf-8-sig", newline="")):
                    yield Reply(url=piece.origin, body=msgspec.json.encode(row), content_type=ROW)

    def extract(self, reply: Reply) -> Iterable[Json | Dropped]:
        return [{"row": reply.json()}] if reply.content_type == ROW else super().extract(reply)

    def normalise(self, ad: Fields) -> Posting:
        if (row := ad.get("row")) is None:
            return super().normalise(ad)
        from jobextract.normalise.dates import parse_datetime

        names = ("title", "url", "company", "description", "location", "salary", "posted", "employment_type")
        return Posting(
            **{name: row.get(name) for name in names},
            source_id=row.get("id"),
            identity=row.get("url") or str(row),
            fetched_at=parse_datetime(row.get("fetched_at")),
        )
