"""Walks through compressed files, zips and tars, to any file within them."""

from collections.abc import Callable, Iterator
from typing import BinaryIO, Generic, TypeVar

from jobextract.formats.detection import FORMAT_HINT, PAGE_NAME, format_of
from jobextract.formats.streams import Entry, decompressed, random_access, unpacked
from jobextract.util import limits
from jobextract.util.errors import BadInput, Dropped, Skip

T = TypeVar("T")

COMPRESSED = ("gzip", "bzip2", "xz")


def entry_format(entry: Entry) -> str:
    """Return `format_of` the entry, but "warc" for a gzipped WARC, whose reader inflates it to get past damage."""
    kind = format_of(entry.file, entry.path)
    if kind != "gzip":
        return kind
    try:
        return "warc" if format_of(decompressed(entry.file, kind, entry.size), entry.path) == "warc" else kind
    except BadInput:
        if entry.path.lower().endswith("arc.gz"):
            return "warc"
        raise


class ArchiveWalker(Generic[T]):
    """Calls `read(format, entry)` for each file that is no archive, and passes on what that yields.

    `is_wanted` chooses an archive's members by name. A zipped workbook has the format "xlsx" or "workbook".
    """

    def __init__(self, read: Callable[[str, Entry], Iterator[T | Dropped]], is_wanted: Callable[[str], object]) -> None:
        self.read, self.is_wanted = read, is_wanted

    def walk(self, entry: Entry) -> Iterator[T | Dropped]:
        if entry.depth > limits.ARCHIVE_DEPTH:
            raise BadInput("too_deep", f"it has archives more than {limits.ARCHIVE_DEPTH} deep. Unpack it yourself.")
        kind = entry_format(entry)
        if kind in COMPRESSED:
            return self.walk(entry._replace(file=decompressed(entry.file, kind, entry.size), depth=entry.depth + 1))
        if kind == "zip":
            return self._zip(entry)
        return self._tar(entry) if kind == "tar" else self.read(kind, entry)

    def member(self, entry: Entry) -> Iterator[T | Dropped]:
        """Walk one member of an archive. Its faults are yielded under its name, so that they spare the others."""
        try:
            for record in self.walk(entry):
                yield _named(record, entry) if isinstance(record, BadInput) else record
        except BadInput as error:
            yield _named(error, entry)

    def _zip(self, entry: Entry) -> Iterator[T | Dropped]:
        from zipfile import BadZipFile, ZipFile

        with random_access(entry.file) as file:
            try:
                archive = ZipFile(file)
            except (BadZipFile, NotImplementedError, ValueError) as error:
                raise BadInput(
                    "cut_off_file", "it is a cut-off or damaged zip or Excel file. Copy it again."
                ) from error
            names = archive.namelist()
            if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.intersection(names):
                if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
                    raise BadInput(
                        "too_large", "the workbook unpacks to over 2 GiB, the limit. Save its sheets as CSV."
                    )
                yield from self.read("xlsx" if "xl/workbook.xml" in names else "workbook", entry._replace(file=file))
                return
            if "datapackage.json" in names and entry.path.lower().endswith(".wacz"):
                names = [name for name in names if name.startswith("archive/")]
            wanted = sorted(set(filter(self.is_wanted, names)))
            if not wanted:
                raise _no_members()
            has_several = sum(not PAGE_NAME.search(name) for name in wanted) + any(map(PAGE_NAME.search, wanted)) > 1
            for name in wanted:
                try:
                    content = archive.open(name)
                except (
                    BadZipFile,
                    RuntimeError,
                    OSError,
                    ValueError,
                ) as error:  # damage, a password, a rare compression
                    yield BadInput("unreadable_file", f"{name} cannot be unpacked ({error!s:.80}). Unpack it yourself.")
                    continue
                size = archive.getinfo(name).compress_size
                yield from self.member(_within(entry, unpacked(content, size), name, size, has_several))
            yield from (Skip("other_file") for name in names if not name.endswith("/") and not self.is_wanted(name))

    def _tar(self, entry: Entry) -> Iterator[T | Dropped]:
        import tarfile

        with random_access(entry.file) as file:
            try:
                with tarfile.open(fileobj=file, mode="r:") as archive:
                    wanted = [member for member in archive if member.isfile() and self.is_wanted(member.name)]
                    if not wanted:
                        raise _no_members()
                    for member in sorted(wanted, key=lambda member: member.name):
                        content = unpacked(archive.extractfile(member), member.size)
                        yield from self.member(_within(entry, content, member.name, member.size, len(wanted) > 1))
            except tarfile.TarError as error:
                raise BadInput("cut_off_file", "it is a cut-off or damaged tar file. Copy it again.") from error


def _named(error: BadInput, entry: Entry) -> BadInput:
    return BadInput(error.reason, f"{entry.part}: {error}") if entry.part else error


def _within(archive: Entry, file: BinaryIO, name: str, size: int, is_among_others: bool) -> Entry:
    name = name.encode(errors="replace").decode()
    return Entry(file, f"{archive.path}/{name}", size, archive.options, name, archive.depth + 1, is_among_others)


def _no_members() -> BadInput:
    return BadInput("unknown_format", f"it is an archive or a document without pages or tables. {FORMAT_HINT}")
