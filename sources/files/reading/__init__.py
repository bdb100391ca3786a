"""From a file of any supported kind to records: a page, a WARC record or a table row each."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from io import BytesIO
from typing import BinaryIO

from jobextract.formats.detection import PAGE_NAME, WAY_OUT, format_of
from jobextract.formats.streams import Entry, decompressed, random_access, too_large, unpacked
from jobextract.source import Piece, Reply
from jobextract.util import limits
from jobextract.util.errors import BadInput, Dropped, Skip

from ..paths import is_wanted

SAVED_FILE = "application/x-saved-file"  # a user's file as it is, packed into a WARC record
ROW = "application/x-table-row+json"
COMPRESSED = ("gzip", "bzip2", "xz")
Records = Iterator[Reply | Dropped]


def read_piece(piece: Piece) -> Records:
    with piece.open() as file:
        entry = Entry(file, piece.origin, piece.size, piece.options)
        yield from _warc(entry, piece) if piece.start or piece.end else _read(entry)


def is_warc(piece: Piece) -> bool:
    try:
        with piece.open() as file:
            return _format(Entry(file, piece.origin, piece.size, {})) == "warc"
    except BadInput:
        return False


def check_readable(file: BinaryIO, path: str) -> None:
    """Raise `BadInput` if no parser could ever make anything of it."""
    _format(Entry(file, path, file.seek(0, 2), {}))


def _format(entry: Entry) -> str:
    """The WARC reader does its own inflating, to get past damage."""
    kind = format_of(entry.file, entry.path)
    if kind != "gzip":
        return kind
    try:
        return "warc" if format_of(decompressed(entry.file, kind, entry.size), entry.path) == "warc" else kind
    except BadInput:
        if entry.path.lower().endswith("arc.gz"):
            return "warc"
        raise


def _read(entry: Entry) -> Records:
    if entry.depth > limits.ARCHIVE_DEPTH:
        raise BadInput("too_deep", f"it has archives more than {limits.ARCHIVE_DEPTH} deep. Unpack it yourself.")
    kind = _format(entry)
    if kind in COMPRESSED:
        return _read(entry._replace(file=decompressed(entry.file, kind, entry.size), depth=entry.depth + 1))
    return READERS[kind](entry)


def _member(entry: Entry) -> Records:
    """One bad member does not cost the others."""
    try:
        for record in _read(entry):
            yield _named(record, entry) if isinstance(record, BadInput) else record
    except BadInput as error:
        yield _named(error, entry)


def _named(error: BadInput, entry: Entry) -> BadInput:
    return BadInput(error.reason, f"{entry.part}: {error}") if entry.part else error


def _warc(entry: Entry, piece: Piece | None = None) -> Records:
    from jobextract.formats.warc import read_warc

    for record in read_warc(piece or Piece(location="", size=entry.size, origin=entry.path), entry.file):
        if isinstance(record, Reply) and record.content_type == SAVED_FILE:
            size, depth = len(record.body), entry.depth + 1
            name = _below(entry.path, record.url)  # a pack goes by the name of its files' folder
            yield from _member(Entry(BytesIO(record.body), record.url, size, entry.options, name, depth))
        else:
            yield record


def _below(folder: str, path: str) -> str | None:
    return (path[len(folder) :].lstrip("/\\") or None) if path.startswith(folder) else path


def _whole(entry: Entry) -> bytes:
    entry.file.seek(0)
    blocks, size = [], 0
    while block := entry.file.read(limits.MIB):
        blocks.append(block)
        if (size := size + len(block)) > limits.RECORD_BYTES:
            raise too_large("the page")
    return b"".join(blocks)


def _page(entry: Entry) -> Records:
    yield _saved_page(entry, entry.path, _whole(entry), "text/html")


def _mhtml(entry: Entry) -> Records:
    """A browser's "single file" page."""
    from email import message_from_bytes

    parts = (part for part in message_from_bytes(_whole(entry)).walk() if part.get_content_type() == "text/html")
    if (page := next(parts, None)) is None or not isinstance(body := page.get_payload(decode=True), bytes):
        raise BadInput("unknown_format", f"it is a MIME file without a page. {WAY_OUT}")
    url = str(page.get("Content-Location") or entry.path)
    yield _saved_page(entry, url, body, str(page["Content-Type"]))


def _saved_page(entry: Entry, url: str, body: bytes, content_type: str) -> Reply:
    """The user's date is on the record itself, so that a model's reading of the page has it too."""
    reply = Reply(url=url, body=body, content_type=content_type)
    reply.context = {"options": entry.options} if entry.options else None
    if written := entry.options.get("fetched_at"):
        moment = datetime.fromisoformat(written)
        reply.fetched_at = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    return reply


def _zip(entry: Entry) -> Records:
    from zipfile import BadZipFile, ZipFile

    with random_access(entry.file) as file:
        try:
            archive = ZipFile(file)
        except (BadZipFile, NotImplementedError, ValueError) as error:
            raise BadInput("cut_off_file", "it is a cut-off or damaged zip or Excel file. Copy it again.") from error
        names = archive.namelist()
        if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.intersection(names):
            if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
                raise BadInput("too_large", "the workbook unpacks to over 2 GiB, the limit. Save its sheets as CSV.")
            yield from _table("xlsx" if "xl/workbook.xml" in names else "workbook", entry._replace(file=file))
            return
        if "datapackage.json" in names and entry.path.lower().endswith(".wacz"):
            names = [name for name in names if name.startswith("archive/")]
        wanted = sorted(set(filter(is_wanted, names)))
        if not wanted:
            raise _no_members()
        has_several = sum(not PAGE_NAME.search(name) for name in wanted) + any(map(PAGE_NAME.search, wanted)) > 1
        for name in wanted:
            try:
                content = archive.open(name)
            except (BadZipFile, RuntimeError, OSError, ValueError) as error:  # damage, a password, a rare compression
                yield BadInput("unreadable_file", f"{name} cannot be unpacked ({error!s:.80}). Unpack it yourself.")
                continue
            size = archive.getinfo(name).compress_size
            yield from _member(_within(entry, unpacked(content, size), name, size, has_several))
        yield from (Skip("other_file") for name in names if not name.endswith("/") and not is_wanted(name))


def _tar(entry: Entry) -> Records:
    import tarfile

    with random_access(entry.file) as file:
        try:
            with tarfile.open(fileobj=file, mode="r:") as archive:
                wanted = [member for member in archive if member.isfile() and is_wanted(member.name)]
                if not wanted:
                    raise _no_members()
                for member in sorted(wanted, key=lambda member: member.name):
                    content = unpacked(archive.extractfile(member), member.size)
                    yield from _member(_within(entry, content, member.name, member.size, len(wanted) > 1))
        except tarfile.TarError as error:
            raise BadInput("cut_off_file", "it is a cut-off or damaged tar file. Copy it again.") from error


def _within(archive: Entry, file: BinaryIO, name: str, size: int, is_among_others: bool) -> Entry:
    name = name.encode(errors="replace").decode()
    return Entry(file, f"{archive.path}/{name}", size, archive.options, name, archive.depth + 1, is_among_others)


def _no_members() -> BadInput:
    return BadInput("unknown_format", f"it is an archive or a document without pages or tables. {WAY_OUT}")


def _table(kind: str, entry: Entry) -> Records:
    from .tables import read_tables

    return read_tables(kind, entry)


READERS: dict[str, Callable[[Entry], Records]] = {
    "warc": _warc,
    "html": _page,
    "mhtml": _mhtml,
    "zip": _zip,
    "tar": _tar,
    **{kind: partial(_table, kind) for kind in ("delimited", "json", "xml", "workbook", "parquet")},
}
