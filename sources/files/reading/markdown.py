"""Reads a Markdown table, as lists of open jobs are kept in a README."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from jobextract.formats.delimited import Delimited, Line

from ..names import meanings, names_title

RULE = re.compile(r"^\|(?: *+:?-++:? *+\|)+ *$", re.M)
LINK = re.compile(r'\]\((https?://[^\s()]+)\)(?!\]\()|\bhref="(https?://[^"]+)"')
MARKUP = re.compile(r"!\[[^\[\]]*\]\([^()]*\)|\[(?=[^\[\]]*\]\()|\]\([^()]*\)|\*\*|</?[a-z][^<>]*>")
BREAK = re.compile(r"</?br ?/?>")
EMPTY_MARKDOWN = re.compile(r"\n[\s|]*\n(?!\| *:?-)")  # but an empty header, above its rule, starts a table
DITTO = "↳"


class MarkdownTable(Delimited):
    def __iter__(self) -> Iterator[Line]:
        return table_lines(self.lines())

    def tidied(self, block: str) -> str:
        return EMPTY_MARKDOWN.sub("\n\n", block)


def is_markdown(sample: str) -> bool:
    """Return True if the text is a Markdown table, and not a CSV with such a table in a quoted cell."""
    for rule in RULE.finditer(sample) if "\n|" in sample else ():
        before = sample[: rule.start()]
        if any(map(names_title, before.rstrip().rpartition("\n")[2].split("|"))):
            return not re.search(r'(?:^|[,;\t\n])"', before)
    return False


def table_lines(lines: Iterable[str]) -> Iterator[Line]:
    """Yield the rows of the tables that name a title, in the columns of the first, without the prose between them."""
    first: list[str] = []
    header: list[str] = []
    row: dict[str, str] = {}
    for number, (line, below) in enumerate(pairwise(chain(lines, [""])), 1):
        if not line.startswith("|") or RULE.match(line):
            continue
        written = re.split(r"(?<!\\)\|", line.strip().removesuffix("|")[1:])
        cells = [MARKUP.sub("", BREAK.sub("; ", cell)).replace("\\|", "|").strip() for cell in written]
        if RULE.match(below):
            header = cells if any(map(names_title, cells)) else []
            if header and not first:
                first = [*header, "href"]
                yield number, first
        elif header:
            row = _row(zip(header, written, cells, strict=False), row)
            yield number, [row.get(name, "") for name in first]


def _row(cells: Iterable[tuple[str, str, str]], above: dict[str, str]) -> dict[str, str]:
    """Return a row's cells. A link stands for its cell in a column of links, and the title's gets its own column."""
    row = {}
    for name, written, text in cells:
        link = (found[1] or found[2]) if (found := LINK.search(written)) else ""
        row[name] = above.get(name, "") if text == DITTO else text
        if names_title(name):
            row["href"] = link
        elif link and (not text or any(meaning.field.endswith("url") for meaning in meanings(name))):
            row[name] = link
    return row
