"""Makes a small description of a table, made from its first rows and passed along with every row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Any

from msgspec import Struct

from jobextract.formats.streams import until_damage
from jobextract.source import Json
from jobextract.util.errors import Dropped

from ..cells import content, flat_texts

HEAD_ROWS = 1000
ALL_ROWS_UP_TO, THEN_EVERY = 50, 10
ROW = "application/x-table-row+json"  # the content type of a record that is a table's row
MOST_COLUMNS = 2000
KEPT_VALUES, KEPT_CHARS = 24, 120
DEPTH = 4
LONG_TEXT = 300
FEWEST_TO_COMPARE, NEARLY_ALL = 20, 0.8
FEWEST_REPEATED, MOST_REPEATED = 4, 200
SHORTEST_MENU, LONGEST_MENU = 80, 2000
SHORTEST_EXCERPT = 60
CUT_IN_A_SENTENCE, CUT_AT_A_HEADING = 0.2, 0.05  # shares of a column's texts. Writers' own dots and colons are rarer
FEWEST_CUT = 5
PIECES = re.compile(r"[,;|\n]")
AMOUNT = re.compile(r"(?<![\d.,])(\d{1,3})(?:([.,' ]?000(?:\.0)?(?![.,' ]?\d)| ?[kK]\b)|[\d.,]*)")
NUMERIC_DATE = re.compile(r"\D{0,30}?(\d\d?)([./-])(\d\d?)\2(?:\d\d){1,2}(?!\d)")
FIGURE = re.compile(r"[1-9]\d*(?:[.,' \xa0\u202f]\d{3})*")
IN_NUMBER = re.compile(r"(?<=\d)[.,'’ \xa0\u202f](?=\d{3})")


class Column(Struct, omit_defaults=True):
    path: list[str]  # the column's name, then the keys within its nested cells
    filled: int = 0  # of the sampled rows, as all counts here
    distinct: int = 0
    length: int = 0  # of its values, on average
    values: list[str] = []  # some of the distinct ones, cut short
    is_object: bool = False  # its values have keys, each of which is a column too
    in_list: bool = False
    figures: int = 0  # rows in which it holds a number, beside a long text
    quoted: int = 0  # those whose text has that number too
    thousands: list[int] = []  # each row's figures in thousands, if nearly all are whole thousands
    repeated: list[str] = []  # the lines or list items that nearly all of its values have
    shared: int = 0  # per cent of its text, in pairs of words that nearly all of its values have
    excerpt_length: float = 0  # if so many of its texts are plainly cut off that others of their length will be too
    labels: list[str] = []  # under a header of two rows: its group's, then its own
    is_late: bool = False  # it first appears after the sampled rows

    @property
    def name(self) -> str:
        return ".".join(self.path)


class Profile(Struct, omit_defaults=True):
    columns: list[Column] = []
    rows: int = 0  # how many were sampled
    day_first: dict[str, bool] = {}  # by separator, where the table's dates show it
    has_header: bool = True
    lower_header: list[str] = []  # the cells of a header's second row, where that comes as the first row of data
    part: str | None = None  # the sheet, or the member of an archive
    is_among_others: bool = False  # in an archive of several tables, not all of which need hold ads
    options: Json = {}

    @property
    def is_whole(self) -> bool:
        return self.rows < ALL_ROWS_UP_TO


def profile_of(table: Iterable[Json | Dropped]) -> Profile:
    """Describe a table by its first rows. The rest is read only as far as it takes to tell days from months."""
    rows = (row for row in until_damage(table) if isinstance(row, dict))
    columns: dict[tuple[str, ...], Column] = {}
    values: dict[tuple[str, ...], list[str]] = {}
    orders, count = _Orders(), 0
    for number, row in enumerate(islice(rows, HEAD_ROWS)):
        if number < ALL_ROWS_UP_TO or not number % THEN_EVERY:
            count += 1
            orders.find_columns(row)
            _sample(row, columns, values)
        orders.add(row)
    while orders.is_open() and (later := next(rows, None)) is not None:
        orders.add(later)
    for path, texts in values.items():
        distinct = list(dict.fromkeys(texts))
        column = columns[path]
        column.filled, column.distinct, column.length = len(texts), len(distinct), sum(map(len, texts)) // len(texts)
        column.values = [text[:KEPT_CHARS] for text in distinct[:: max(1, len(distinct) // KEPT_VALUES)][:KEPT_VALUES]]
        if len(texts) >= FEWEST_TO_COMPARE:
            _compare(column, texts)
    return Profile(columns=list(columns.values()), rows=count, day_first=orders.settled())


def _compare(column: Column, texts: list[str]) -> None:
    """Note what a column's values have in common."""
    column.repeated = _repeated(column, texts)
    if column.length < KEPT_CHARS:
        figures = [found for text in texts for found in AMOUNT.findall(text)]
        whole = [int(digits) for digits, thousand in figures if thousand]
        column.thousands = whole if len(whole) >= 0.95 * len(figures) else []
    column.excerpt_length = _excerpt_length(set(texts)) if column.length > SHORTEST_EXCERPT else 0
    if SHORTEST_MENU < column.length < LONGEST_MENU:
        pairs = [set(pairwise(text.split())) for text in list(dict.fromkeys(texts))[:FEWEST_TO_COMPARE]]
        counts = Counter(chain.from_iterable(pairs))
        shared = sum(count for count in counts.values() if count >= NEARLY_ALL * FEWEST_TO_COMPARE)
        column.shared = 100 * shared // max(counts.total(), 1)


def _excerpt_length(texts: set[str]) -> float:
    """Return the cut texts' mean length, if many end in dots, in mid-sentence at one length, or with a heading."""
    limit = max(map(len, texts))
    in_a_sentence = [text for text in texts if text.endswith(("...", "…"))]
    if limit < 2 * LONG_TEXT:  # the texts of a template have one length too, but they end alike
        at_the_limit = sorted(text for text in texts if len(text) >= 0.95 * limit and text[-1].isalpha())
        in_a_sentence += {text[-8:]: text for text in at_the_limit}.values()
    at_a_heading = [text for text in texts if text.endswith(":")]
    for cut, least in (in_a_sentence, CUT_IN_A_SENTENCE), (at_a_heading, CUT_AT_A_HEADING):
        if len(cut) >= max(FEWEST_CUT, least * len(texts)):
            return sum(map(len, cut)) / len(cut)
    return 0


def _repeated(column: Column, texts: list[str]) -> list[str]:
    if column.length < FEWEST_REPEATED * 3:
        return []
    split = PIECES.split if column.length < LONG_TEXT else str.splitlines
    counts = Counter(piece for text in texts for piece in set(map(str.strip, split(text))))
    found = [
        piece for piece, count in counts.items() if count >= NEARLY_ALL * len(texts) and 0 < len(piece) < KEPT_CHARS
    ]
    return sorted(found)[:MOST_REPEATED] if len(found) >= FEWEST_REPEATED else []


def sample_values(row: Json) -> set[str]:
    """Return what a row would add to its columns' `values`."""
    cells = (value for _, value, _ in _leaves(row, (), False) if value is not None)
    return {"; ".join(flat_texts(value))[:KEPT_CHARS] for value in cells}


def _sample(row: Json, columns: dict[tuple[str, ...], Column], values: dict[tuple[str, ...], list[str]]) -> None:
    texts: dict[tuple[str, ...], str] = {}
    for path, value, in_list in _leaves(row, (), False):
        if path not in columns and len(columns) >= MOST_COLUMNS:
            continue
        column = columns.get(path) or columns.setdefault(path, Column(list(path)))
        column.in_list |= in_list
        column.is_object |= isinstance(value[0] if isinstance(value, list) else value, dict)
        if value is not None and path not in texts and (text := "; ".join(flat_texts(value))):
            texts[path] = text
    prose = " ".join(text[:20_000] for text in texts.values() if len(text) > LONG_TEXT)
    for path, text in texts.items():
        values.setdefault(path, []).append(text)
        if prose and len(text) < KEPT_CHARS and (figure := FIGURE.search(text)):
            columns[path].figures += 1
            columns[path].quoted += _is_quoted(IN_NUMBER.sub("", figure[0]), prose)


def _is_quoted(digits: str, prose: str) -> bool:
    """Return True if the row's text states its pay figure, in any grouping or in thousands."""
    if len(digits) < 4:
        return digits in prose
    at = prose.find(thousands := digits[:-3])
    while at >= 0:
        after = prose[at + len(thousands) : at + len(digits) + 1]
        if digits[-3:] in after or after[:1] in ("k", "K") or after[1:2] in ("k", "K"):
            return True
        at = prose.find(thousands, at + 1)
    return False


def _leaves(row: Json, above: tuple[str, ...], in_list: bool) -> Iterator[tuple[tuple[str, ...], Any, bool]]:
    for key, cell in islice(row.items(), MOST_COLUMNS):
        path, value = (*above, str(key)), content(cell)
        yield path, value, in_list
        if len(path) < DEPTH and isinstance(value, dict | list):
            for item in value[:3] if isinstance(value, list) else [value]:
                if isinstance(item, dict):
                    yield from _leaves(item, path, in_list or item is not value)


class _Orders:
    """Learns which of day and month comes first, as shown by numbers over 12."""

    def __init__(self) -> None:
        self.columns: set[str] = set()
        self.seen: Counter[tuple[str, bool | None]] = Counter()

    def find_columns(self, row: Json) -> None:
        dated = (key for key, cell in row.items() if type(cell) is str and len(cell) < 60 and NUMERIC_DATE.match(cell))
        self.columns.update(dated)

    def add(self, row: Json) -> None:
        for key in self.columns:
            if type(cell := row.get(key)) is str and (found := NUMERIC_DATE.match(cell)):
                low, high = sorted(numbers := (int(found[1]), int(found[3])))
                if 0 < low <= 12 and high <= 31:
                    self.seen[found[2], numbers[0] > 12 if high > 12 else None] += 1

    def is_open(self) -> bool:
        return bool(self.seen) and all(order is None for _, order in self.seen)

    def settled(self) -> dict[str, bool]:
        shown = [(separator, order) for separator, order in self.seen if order is not None]
        return {separator: order for separator, order in shown if (separator, not order) not in self.seen}
