"""Cuts an archive's content into records, and finds the next one after damage."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from jobextract.util.errors import BadInput
from jobextract.util.limits import MIB, RECORD_BYTES

_WARC = rb"WARC/[01]\.\d{1,2}\r?\n"
_ARC = rb"([a-z]+:[^\n]{1,4000}?) \S+ (\d{14}) [^\n]{0,400}?(\d+)\r?\n"  # address, IP, time, ..., length
RECORD_START = re.compile(_WARC + b"|" + _ARC)

_WARC_START = re.compile(_WARC)
BLANK_LINE = re.compile(rb"\n\r?\n")
_SEPARATOR = re.compile(rb"[\s\0]*")
_PROPER_END = re.compile(rb"\r\n\r\n(?:WARC/|\Z)")
_LOOKAHEAD = 8192  # holds any first line

# No page is a thousandth of this, and passing over it would take seconds.
ABSURD_BYTES = 32 * RECORD_BYTES


class Break(Enum):
    CUT = "cut"
    DAMAGE = "damage"


class Record(NamedTuple):
    headers: dict[bytes, bytes]  # names in lower case
    block: memoryview  # saves a copy of each page
    oversized: bool = False  # `block` is only its beginning


def header_lines(head: bytes) -> dict[bytes, bytes]:
    """Parse the `name: value` lines after the first line."""
    lines = (line.partition(b":") for line in head.split(b"\n")[1:])
    return {name.lower(): value.strip() for name, _, value in lines}


def is_sound(sample: bytes) -> bool:
    """Return True if the sample is WARC records with nothing between them. The last may be cut off."""
    at = 0
    while blank := BLANK_LINE.search(sample, at):
        length = _length(header_lines(sample[at : blank.start()]))
        if length is None or not _WARC_START.match(sample, at):
            return False
        at = blank.end() + length + 4
    return True


def records(chunks: Iterable[bytes | Break]) -> Iterator[Record | BadInput]:
    """Yield each whole record, and one `BadInput` for each stretch between them that is lost."""
    window = _Window(iter(chunks))
    last: Record | None = None
    lost: Break | None = None
    while True:
        found = window.next_record()
        if isinstance(found, Break):
            lost = found if lost is None or found is Break.DAMAGE else lost
            continue
        if isinstance(found, BadInput):
            yield found
            return
        if lost:
            yield _loss(lost if found is None else Break.DAMAGE, last, at_end=found is None)
            lost = None
        if found is None:
            return
        yield (last := found)


def _loss(kind: Break, last: Record | None, at_end: bool) -> BadInput:
    url = last.headers.get(b"warc-target-uri", b"").decode(errors="replace")[:200] if last else ""
    place = f" after the record of {url!r}" if url else ""
    if kind is Break.CUT:
        return BadInput("cut_off", f"it is cut off{place}. Its whole records were read; download or copy it again.")
    if last is None and at_end:
        return BadInput("damaged", "it is damaged, or no WARC file. Check what it is, or download or copy it again.")
    return BadInput("damaged", f"it is damaged{place}. Its whole records were read; download or copy it again.")


def _length(headers: dict[bytes, bytes]) -> int | None:
    digits = headers.get(b"content-length", b"")
    return int(digits) if digits.isdigit() and len(digits) < 20 else None


class _Window:
    """The unread content, as far as the next break."""

    def __init__(self, chunks: Iterator[bytes | Break]) -> None:
        self.chunks = chunks
        self.data = b""
        self.at = 0
        self.stop: Break | None = None
        self.ended = False

    def fill(self, size: int) -> bool:
        """Try to have `size` unread bytes at hand. This may move `at`."""
        have = len(self.data) - self.at
        if have >= size or self.stop or self.ended:
            return have >= size
        parts = [self.data[self.at :]] if have else []
        for chunk in self.chunks:
            if isinstance(chunk, Break):
                self.stop = chunk
                break
            parts.append(chunk)
            have += len(chunk)
            if have >= size:
                break
        else:
            self.ended = True
        self.data, self.at = b"".join(parts), 0
        return have >= size

    def next_record(self) -> Record | Break | BadInput | None:
        """Return the next record or break, None at the end, or a `BadInput` if reading must stop."""
        while self.fill(1):
            self.at = _SEPARATOR.match(self.data, self.at).end()  # type: ignore[union-attr]
            if self.at < len(self.data):
                return self._record()
        stop, self.stop = self.stop, None
        return stop

    def _record(self) -> Record | Break | BadInput:
        if not RECORD_START.match(self.data, self.at):
            self.fill(_LOOKAHEAD)
        start = RECORD_START.match(self.data, self.at)
        if start is None:
            return self._pass_over(cut=b"WARC/1.0\r\n".startswith(self.data[self.at : self.at + 10]))
        headers, head_size = (_arc_headers(start), len(start[0])) if start[1] else self._warc_headers()
        length = _length(headers)
        if length is None:
            return self._pass_over(cut=not head_size)
        if length > RECORD_BYTES:
            return self._oversized(headers, head_size, length)
        if not self.fill(head_size + length):
            return self._pass_over(cut=True)
        if self._reaches_into_the_next(head_size, length):
            return self._pass_over(cut=False)
        self.at += head_size + length
        return Record(headers, memoryview(self.data)[self.at - length : self.at])

    def _reaches_into_the_next(self, head_size: int, length: int) -> bool:
        """Return True if the record is shorter than it claims, as when a crawler was killed and started again."""
        if _PROPER_END.match(self.data, self.at + head_size + length):
            return False
        self.fill(head_size + length + _LOOKAHEAD)
        end = self.at + head_size + length
        inner = _WARC_START.search(self.data, self.at + head_size, end + 16)
        return bool(inner and inner.start() < end and not _PROPER_END.match(self.data, end))

    def _warc_headers(self) -> tuple[dict[bytes, bytes], int]:
        while not (blank := BLANK_LINE.search(self.data, self.at)):
            have = len(self.data) - self.at
            if have > RECORD_BYTES or not self.fill(have + 1):
                self.at = max(self.at, self.data.rfind(b"WARC/"))  # the starts before it have no end either
                return {}, 0
        head = self.data[self.at : blank.start()]
        if (again := head.rfind(b"WARC/1.")) > 0 and _WARC_START.match(head, again):  # a head cut short, then the next
            self.at += again - 1
            return {}, len(head)
        return header_lines(head), blank.end() - self.at

    def _oversized(self, headers: dict[bytes, bytes], head_size: int, length: int) -> Record | Break | BadInput:
        if length > ABSURD_BYTES:
            return BadInput(
                "too_large",
                f"a record claims {length // MIB:,} MiB and the limit is {RECORD_BYTES // MIB} MiB, so the rest was "
                "not read. Filter the archive down to its pages.",
            )
        self.fill(head_size + _LOOKAHEAD)
        self.at += head_size
        record = Record(headers, memoryview(self.data[self.at : self.at + _LOOKAHEAD]), oversized=True)
        while length and self.fill(1):
            step = min(length, len(self.data) - self.at)
            self.at += step
            length -= step
        return Break.CUT if length else record

    def _pass_over(self, cut: bool) -> Break:
        """Go on to the next record's start, or to the break."""
        self.at += 1
        while not (start := _WARC_START.search(self.data, self.at)):
            self.at = max(self.at, len(self.data) - 16)
            if not self.fill(len(self.data) - self.at + 1):
                self.at = len(self.data)
                return Break.CUT if cut or self.stop is Break.CUT else Break.DAMAGE
        self.at = start.start()
        return Break.DAMAGE


def _arc_headers(line: re.Match[bytes]) -> dict[bytes, bytes]:
    url, time, length = line.groups()
    return {
        b"warc-type": b"warcinfo" if url.startswith(b"filedesc:") else b"response",
        b"warc-target-uri": url,
        b"warc-date": time[:8] + b"T" + time[8:],
        b"content-length": length,
    }
