"""Reads CSV and other delimited text as lists of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain
from typing import Any, BinaryIO

from jobextract.formats.streams import text_blocks, too_large, until_damage
from jobextract.util import limits
from jobextract.util.errors import BadInput

Line = tuple[int, list[Any]]  # its number, and its cells

SAMPLE_CHARS = 16_000
KEPT_CHARS, CELL_COST = 12_000_000, 50
DELIMITERS = ",;\t|"
END = "\uffff"  # stands after the last line, where it shows whether a quote was left open
ESCAPED_QUOTE = re.compile(r'\\"[^"\n,;\t|]')
QUOTED = re.compile(r'"[^"]*"')
OPEN_CELL = re.compile(r'(?<=[\n,;\t|x ])"[^"]*\Z')
NO_ROW = re.compile(r"```\w*|sep=.?|\x1a")


class EmptyRows(list[Any]):
    """A marker that stands for a run of rows without cells."""

    def __init__(self, rows: int) -> None:
        self.rows = rows


class Delimited:
    """The rows of a delimited text file, whose delimiter and escape character are found from its start."""

    def __init__(self, file: BinaryIO, encoding: str) -> None:
        self.file = file
        self.encoding = encoding
        self.ends_mid_line = False  # known once the last line is read
        self._text, self._unread = "", StringIO()  # the block of lines that is being read
        sample = ""
        for line in until_damage(self.lines()):
            if len(sample := sample + line[:SAMPLE_CHARS]) > SAMPLE_CHARS:
                break
        self.delimiter, self.escape = _dialect(sample)
        self.sample = sample
        self._empty_cells = re.compile(rf'(?:[\s{self.delimiter}]++|""(?!"))*+')

    def __iter__(self) -> Iterator[Line]:
        csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
        lines = chain(self.lines(), [END])
        reader = csv.reader(lines, delimiter=self.delimiter, escapechar=self.escape, skipinitialspace=True)
        number, passed = 1, 0
        try:
            for cells in reader:
                if not cells or not cells[-1].endswith(END):
                    yield number, cells
                elif cells != [END]:
                    raise BadInput(
                        "cut_off_file",
                        f"a quote in the row at line {number} never closes, so the file is cut off or wrongly "
                        "quoted; the rows before were read. Fix that row or export the table again.",
                    )
                is_empty = not (cells and cells[0].strip()) and all(map(str.isspace, filter(None, cells)))
                if is_empty and (rows := self._pass_empty_rows()):
                    yield reader.line_num + passed + 1, EmptyRows(rows)
                    passed += rows
                number = reader.line_num + passed + 1
        except csv.Error as error:
            raise too_large(f"a cell in the row at line {number}") from error

    def tidied(self, block: str) -> str:
        """Let a subclass change a block of whole lines before it is split."""
        return block

    def _pass_empty_rows(self) -> int:
        """Skip and count the empty rows that follow in this block, since a small gzip can hold millions."""
        start = self._unread.tell()
        empty = found[0] if (found := self._empty_cells.match(self._text, start)) else ""
        self._unread.seek(start + empty.rfind("\n") + 1)
        return empty.count("\n")

    def lines(self) -> Iterator[str]:
        """Return the text's lines without running Python code for each: one cell may have dozens."""
        return chain.from_iterable(self._blocks_of_lines())

    def _blocks_of_lines(self) -> Iterator[Iterable[str]]:
        begun: list[str] = []  # the line that the last block left open
        size = 0
        for block in text_blocks(self.file, self.encoding):
            start, newline, rest = block.partition("\n")
            begun += (start, newline)
            if (size := size + len(start)) >= limits.RECORD_BYTES:
                raise too_large("a line, at which reading stopped,")
            if newline:
                whole, newline, end = rest.rpartition("\n")
                first, begun, size = "".join(begun), [end], len(end)
                self._text = self.tidied(whole + newline)
                self._unread = StringIO(self._text)
                yield chain([first], self._unread)
        self.ends_mid_line = size > 0
        yield ["".join(begun)] if size else []


class KeptStart:
    """The header and the profile each take a pass over a table's start. This parses it once for all passes."""

    def __init__(self, table: Delimited) -> None:
        self.table = table
        self.kept: list[Line] = []
        self.chars = 0
        self.rest: Iterator[Line] | None = iter(table)  # None once a pass has gone beyond what is kept

    @property
    def ends_mid_line(self) -> bool:
        return self.table.ends_mid_line

    def __iter__(self) -> Iterator[Line]:
        if (rest := self.rest) is None:
            yield from self.table
            return
        yield from self.kept
        try:
            for line in rest:
                if self.rest:
                    self._keep(line)
                yield line
        except BadInput:
            self.rest = None
            raise

    def _keep(self, line: Line) -> None:
        self.kept.append(line)
        self.chars += sum(map(len, line[1])) + CELL_COST * (len(line[1]) + 1)
        if self.chars > KEPT_CHARS:
            self.rest, self.kept = None, []


def _dialect(sample: str) -> tuple[str, str | None]:
    """Return the delimiter and escape character that make the most regular table of the sample."""
    scores: dict[tuple[str, str | None], float] = {}
    for escape in ["\\", None] if ESCAPED_QUOTE.search(sample) else [None]:
        text = re.sub(r"\\.", "x", sample) if escape else sample
        text = QUOTED.sub("x", text)
        if len(sample) > SAMPLE_CHARS:  # it may end within a quoted cell, whose lines are no rows
            text = OPEN_CELL.sub("", text)
        rows = [row for row in text.split("\n") if row]
        scores |= {(delimiter, escape): _regularity(rows, delimiter) for delimiter in DELIMITERS}
    return max(scores, key=scores.__getitem__)


def _regularity(rows: list[str], delimiter: str) -> float:
    """Score many rows of few distinct widths highest: the pattern score of van den Burg and others (2019)."""
    widths = Counter(row.count(delimiter) + 1 for row in rows)
    return sum(count * max(width - 1, 0.001) / width for width, count in widths.items()) / max(len(widths), 1)
