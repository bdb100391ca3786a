"""Joins an ad's text from the columns that it was split over."""

import re
from typing import Any

from jobextract.util.web import as_paragraphs

from ..cells import flat_texts
from .columns import SECTIONS, Choices
from .reader import Cells

HEADINGS = {
    "tasks": "Responsibilities",
    "requirements": "Requirements",
    "nice_to_have": "Nice to have",
    "benefits": "Benefits",
    "more_text": "Additional information",
}
MARKUP = re.compile(r"</(?:p|li|div|ul|b|strong|span|h\d)>|<br\b", re.I)
OWN_HEADING = re.compile(r"[^\W\d][^\n.,;]{3,40}\n")


class TextReader:
    def __init__(self, choices: Choices, joins_descriptions: bool) -> None:
        self.joins_descriptions = joins_descriptions
        self.parts = [
            (field, choice.column.name, None if _has_own_heading(choice.column.values) else HEADINGS.get(field))
            for field in SECTIONS
            for choice in choices.get(field, [])
        ]
        self.descriptions = [name for field, name, _ in self.parts if field == "description"]
        columns = (choice.column for field in SECTIONS for choice in choices.get(field, []))
        # A text of over twice the cut ones' length has escaped the cut, or comes from another board.
        self.longest_excerpts = {column.name: 2 * column.excerpt_length for column in columns if column.excerpt_length}
        self.has_only_excerpts = bool(self.parts) and all(name in self.longest_excerpts for _, name, _ in self.parts)

    def is_excerpt(self, cells: Cells) -> bool:
        """Return True if all of the ad's text comes from columns of excerpts."""
        return bool(self.longest_excerpts) and all(
            len(str(cells[name])) <= self.longest_excerpts.get(name, 0) for _, name, _ in self.parts if name in cells
        )

    def read(self, cells: Cells) -> str | None:
        main_name = next((name for name in self.descriptions if name in cells), None)
        main = _as_text(cells[main_name]) if main_name else ""
        parts: list[tuple[str | None, str]] = []
        for field, name, heading in self.parts:
            if name == main_name:
                parts.append((None, main))
            elif name in cells and (field != "description" or self.joins_descriptions):
                text = _as_text(cells[name])
                if text and (len(text) < 30 or text[2:60].partition("\n")[0] not in main):
                    parts.append((heading, text))
        if len(parts) == 1 and main:
            return main
        if any(MARKUP.search(text) for _, text in parts):
            return "".join(f"<h3>{heading}</h3>" * bool(heading) + _as_html(text) for heading, text in parts)
        return "\n\n".join(f"{heading}:\n{text}" if heading else text for heading, text in parts) or None


def _has_own_heading(values: list[str]) -> bool:
    openings = [found[0] for value in values if (found := OWN_HEADING.match(value))]
    return len(openings) > 0.8 * len(values) and len(set(openings)) <= len(openings) / 3


def _as_text(value: Any) -> str:
    """Return a value as text. Lists, and items between bars, become list items."""
    if type(value) is str:
        is_barred = (
            "|" in value and "\n" not in value and value.count(" | ") > 1 and len(value) < 400 * value.count(" | ")
        )
        return _as_text(value.split(" | ")) if is_barred and not MARKUP.search(value) else value
    items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else [str(value)]
    if any(isinstance(item, list | dict) for item in items) or isinstance(value, dict):
        groups = (flat_texts(group) for group in items)
        return "\n\n".join(_as_text(texts) for texts in groups if texts)
    texts = flat_texts(items)
    if len(texts) == 1 or any(len(text) > 400 or MARKUP.search(text) for text in texts):
        return "\n\n".join(texts)
    return "\n".join(f"- {text.lstrip('-•* ')}" for text in texts)


def _as_html(text: str) -> str:
    if MARKUP.search(text):
        return f"<div>{text}</div>"
    return as_paragraphs(text)
