"""Takes up to ten items from an ad's duties."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from jobextract.derive.layout import BULLETS
from jobextract.derive.scanning import Ad, Scan, scan
from jobextract.lexicon import read_words
from jobextract.schema import Row

_WORDS = read_words(__file__, "rule_words.toml").table("tasks")
MOST_TASKS = 10
_LONGEST_TASK = 400
_LONGEST_SECTION = 4000
_WRAP_WIDTHS = range(55, 101)
_MARKER = re.compile(rf"\s*(?:[-*–+o?] |[{BULLETS}]|\d\d?[.)] )\s*")
# Both begin with a character class, which the engine scans for quickly.
_INLINE_MARKER = re.compile(rf"[-*?{BULLETS}](?:(?<![-*?])|(?<= .)(?= [A-ZÄÖÜÉ]))")
_SENTENCE_END = re.compile(r"[.;!](?<=[a-zäöüé)]{3}.)(\s+)(?=[A-ZÄÖÜÉ])")
_REQUIREMENT = _WORDS.regex(
    r"(?:\S+ ){0,3}(?:years?['’]? (?:of )?(?:\w+ )?experience|{qualification})|{you_have}\b|{requirement}"
    r"|(?:{earlier} )?experience (?:in|with)|{good} .{0,40}skills",
    re.I,
)
_ASKS = _WORDS.pattern("asking")


def find_tasks(text: object, vocabulary_folder: str | None = None) -> list[str]:
    r"""Return the first ten items of the duties section, in the ad's own words. Without that section there are none.

    >>> find_tasks("Your tasks\n\n- Plan the weekly routes\n- Brief the drivers\n\nYour profile\n\n- A licence")
    ['Plan the weekly routes', 'Brief the drivers']
    """
    return _tasks(scan(text, vocabulary_folder))


def fill_tasks(row: Row, ad: Ad) -> None:
    row.tasks = _tasks(ad.body)


def _tasks(body: Scan) -> list[str]:
    """Return the tasks. A list is preferred to prose, and a duties heading to "About the role"."""
    duties = list(_section_lines(body, "duties"))
    items: Iterable[str] = [item for lines in duties for item in _list_items(lines)]
    if not items:
        listed = (_list_items(lines) for lines in _section_lines(body, "role"))
        items = next((found for found in listed if _reads_as_duties(found)), [])
    if not items:
        items = (sentence for lines in duties for line in lines for sentence in _sentences(line))
    tasks: dict[str, None] = {}
    for item in items:
        if len(item) > _LONGEST_TASK:
            item = next(_sentences(item))
        if _REQUIREMENT.match(item):  # its heading was lost or is unknown
            break
        task = item.replace("**", "").strip(" ;,.*#")
        if 8 <= len(task) <= _LONGEST_TASK and " " in task and task[-1] not in ":?":
            tasks[task] = None
            if len(tasks) == MOST_TASKS:
                break
    return list(tasks)


def _section_lines(body: Scan, name: str) -> Iterator[list[str]]:
    for start, end in body.bodies(name)[:MOST_TASKS]:
        end = min(end, start + _LONGEST_SECTION)
        cuts = [start, *(at for at in body.lost_breaks if start < at < end), end] if body.lost_breaks else (start, end)
        lines = [line for low, high in pairwise(cuts) for line in body.text[low:high].split("\n") if line]
        yield lines if len(lines) > 2 else [part for line in lines for part in _inline_items(line)]


def _inline_items(line: str) -> Iterator[str]:
    """Cut a line before each marker of a list."""
    start = 0
    for marker in _INLINE_MARKER.finditer(line):
        yield line[start : marker.start() - (marker[0] not in BULLETS)]
        start = marker.start()
    yield line[start:]


def _sentences(line: str) -> Iterator[str]:
    start = 0
    for stop in _SENTENCE_END.finditer(line):
        yield line[start : stop.start(1)]
        start = stop.end()
    yield line[start:]


def _list_items(lines: list[str]) -> list[str]:
    items: list[str] = []
    is_open = False  # a hard-wrapped item goes on in the next line
    for line, following in pairwise([*lines, ""]):
        if marker := _MARKER.match(line):
            items.append(line[marker.end() :])
        elif is_open and (line[0].islower() or _MARKER.match(following)):
            items[-1] += " " + line
        else:
            is_open = False
            continue
        is_open = len(line) in _WRAP_WIDTHS and line[-1] not in ".;:!"
    return items if len(items) > 1 or len(lines) == 1 else []


def _reads_as_duties(items: list[str]) -> bool:
    """Return True if a list under a vague heading holds duties, and not requirements or "Location: Leeds"."""
    others = sum(len(item) < 30 or ":" in item[:25] or bool(_ASKS.search(item.lower())) for item in items)
    return len(items) > 2 and others * 4 <= len(items)
