"""Reads the job's level, as its title or its source's label states it."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import cast, get_args

from jobextract.derive.scanning import Ad
from jobextract.derive.title_rules import NOTHING, TitleRules
from jobextract.derive.title_terms import fold_title
from jobextract.derive.vocabulary import load_vocabulary
from jobextract.lexicon import read_words
from jobextract.normalise.words import as_text
from jobextract.schema import Found, Row, Seniority
from jobextract.util.limits import LINE_CHARS

_WORDS = read_words(__file__, "rule_words.toml").table("levels")
_ORDER: tuple[Seniority, ...] = get_args(Seniority)
_OPTIONAL = _WORDS.regex(r"\({optional}[ -]?\)(?=[ -]*[^\W\d])", re.I)
_SOMEONE_ELSE = _WORDS.regex(
    r" (?:{helper} (?:to|for)|{helper_of}) [^|]*| {assistant} .*| {boss} (?:assistant|secretary)\b"
)
_CHIEF = re.compile(r" chief (?:\w+ ){1,4}officer")
_BETWEEN_CHOICES = _WORDS.regex(r"[ |]*(?:(?:level )?{choice} )?")
_LISTED = _WORDS.regex("[/,]| {or} ", re.I)
_LABEL_ONLY = cast(dict[str, Seniority], dict(_WORDS.table("labels").entries()))


def find_seniority(
    title: object, label: object = None, vocabulary_folder: str | None = None
) -> Found[Seniority] | None:
    """Return the level in the title, else that of the source's label. A label that spans levels says nothing.

    >>> find_seniority("Sr. Buyer").value, find_seniority("Buyer", "Mid-Senior level")
    ('senior', None)
    """
    return _seniority(
        as_text(title)[:LINE_CHARS], as_text(label)[:LINE_CHARS], load_vocabulary(vocabulary_folder).titles
    )


def fill_seniority(row: Row, ad: Ad) -> None:
    # The title as written, since cleaning may take "(Junior)" or "Internship" away.
    title = as_text(row.title) or ad.title.text
    found = _seniority(title[:LINE_CHARS], as_text(row.seniority_raw)[:LINE_CHARS], ad.body.vocabulary.titles)
    row.seniority = found.value if found else None
    if found:
        row.cite("seniority", found)


@lru_cache(maxsize=16384)
def _seniority(title: str, label: str, rules: TitleRules) -> Found[Seniority] | None:
    levels, is_choice = _levels(title, rules)
    if levels:
        # Of a choice ("Junior/Medior") the lowest will do; in "Senior Team Lead" the higher word is the job.
        pick = min if is_choice or "intern" in levels else max
        return Found(pick(levels, key=_ORDER.index), title)
    if label:
        levels = _levels(label, rules)[0] or {_LABEL_ONLY[word] for word in [label.lower()] if word in _LABEL_ONLY}
        if len(levels) == 1:
            return Found(levels.pop(), label, "structured")
    return None


def _levels(title: str, rules: TitleRules) -> tuple[set[Seniority], bool]:
    """Return the levels named, and whether they are offered as a choice."""
    folded = fold_title(_OPTIONAL.sub("", title))
    if " chief " in folded:
        folded = _CHIEF.sub(" chief officer", folded)
    matches = [match for match in rules.level_terms.find(folded) if match.meaning != NOTHING]
    if matches and (others := _SOMEONE_ELSE.search(folded)):
        start, end = others.span()
        matches = [
            match for match in matches if match.meaning in ("intern", "junior") or not start <= match.start < end
        ]
    levels = {cast(Seniority, match.meaning) for match in matches}
    if len(levels) < 2:
        return levels, False
    adjoining = all(_BETWEEN_CHOICES.fullmatch(folded, left.end, right.start) for left, right in pairwise(matches))
    return levels, levels <= {"junior", "mid", "senior"} or (adjoining and bool(_LISTED.search(title)))
