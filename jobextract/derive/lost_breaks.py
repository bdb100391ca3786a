"""Finds the line breaks that a scraper lost: "…and SQLExperience with…"."""

import re

from jobextract.derive.vocabulary import Vocabulary
from jobextract.lexicon import fold_aligned

_GLUED_LINE = 250  # texts with shorter lines, on average, have kept their breaks
_LOST_BREAK = re.compile(r"[A-ZÄÖÜÉ](?<=[^\s(/\-\"'“‘’*_\[].)(?:(?<=[^A-ZÄÖÜÉ].)(?:[a-zäöüé]| [a-z])|[a-zäöüé]{3})")
_PIECE_BEFORE = re.compile(r"(?:[a-z]+[A-Z]?|[A-Z]+|\d+)")  # matched on the reversed text
_PIECE_AFTER = re.compile(r".[a-z]{0,30}")


def find_lost_breaks(text: str, vocabulary: Vocabulary) -> list[int]:
    """Return the positions at which a line seems to start without a break before it."""
    if len(text) < _GLUED_LINE * (text.count("\n") + 1):
        return []
    return [match.start() for match in _LOST_BREAK.finditer(text) if not _is_one_name(text, match.start(), vocabulary)]


def _is_one_name(text: str, position: int, vocabulary: Vocabulary) -> bool:
    """Return True if the capital stands inside a name such as "JavaScript", "ASP.Net" or "McLaren"."""
    joint = 0 if text[position - 1].isalnum() else 1
    before = _PIECE_BEFORE.match(text[max(0, position - 30) : position - joint][::-1])
    after = _PIECE_AFTER.match(text, position)
    if not before or not after:
        return False
    start = position - joint - before.end()
    name = fold_aligned(text[start : after.end()])
    if joint:
        return b" %b " % name in vocabulary.by_key or name.endswith(b" net")
    if name in vocabulary.words:
        return True
    is_short = before.end() < 3 or (text[start].isupper() and len(after[0]) < 5)
    return is_short and (before.end() < 2 or name[: before.end()] not in vocabulary.words)
