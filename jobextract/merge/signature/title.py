"""Reduces a title to the words that say which job it is, and its level."""

import re
from functools import lru_cache

from jobextract.lexicon import fold, read_words
from jobextract.merge.signature.marks import marks
from jobextract.schema import Row

WORDS = read_words(__file__)
FILLERS = frozenset(WORDS["fillers"])
LEVELS, SPELLINGS = (dict(WORDS.table(name).entries()) for name in ("levels", "spellings"))
SPELLING = re.compile(rf" ({'|'.join(sorted(map(re.escape, SPELLINGS), key=len, reverse=True))})(?!\S)")

WORD = re.compile(r"[^\W_]+[+#]*")
WORKLOAD = re.compile(r"[\d.,]+\s*%?\s*(?:[-–/]\s*[\d.,]+\s*)?(?:%|(?:fte|h|hrs|hours|uur|std|stunden)\b)")
CUT_WORD = re.compile(r"\s\w+(?:\.{3}|…)$")
# "(Senior) Analyst" is open to both levels.
OPTIONAL_LEVEL = re.compile(r"^\((junior|senior|jr|sr|lead|medior)\.?\)")


def title_words(row: Row, employer_key: str | None) -> tuple[str, str, str]:
    """Return the sorted words, the levels and the marks. A level that is optional ends in "?"."""
    places = " ".join(f"{place.city or ''} {place.region or ''}" for place in row.locations)
    title = row.title_clean or row.title or ""
    optional = OPTIONAL_LEVEL.match((row.title or "").lower()) is not None
    words, levels, all_words = _title_words(title)
    elsewhere = set(_words(f"{row.location_raw or ''} {places} {employer_key or ''}"))
    # Boards add place and employer at a title's ends. Within it they are its own: "Data" at Data Ltd.
    end = len(words)
    while end > 2 and words[end - 1] in elsewhere:
        end -= 1
    name = (employer_key or "").split()
    start = len(name) if list(words[: len(name)]) == name and end - len(name) > 1 else 0
    levels += "?" * (optional and bool(levels))
    cleaned_away = set(_words(row.title or "")).difference(_words(title), FILLERS) if row.title != title else ()
    return " ".join(sorted(set(words[start:end]))), levels, marks(row, all_words, cleaned_away)


@lru_cache(maxsize=4096)
def _title_words(title: str) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
    spaced = " ".join(["", *_words(WORKLOAD.sub(" ", CUT_WORD.sub("", title).lower()))])
    words = SPELLING.sub(lambda found: " " + SPELLINGS[found[1]], spaced).split()
    levels = {LEVELS[word] for word in words if word in LEVELS}
    kept = tuple(word for word in words if word not in LEVELS and word not in FILLERS)
    return kept or tuple(words), " ".join(sorted(levels)), tuple(words)


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(fold(text)))
