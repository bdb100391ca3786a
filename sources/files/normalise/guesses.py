"""Guesses the fields that no column is named after, by a part of a name and by the values."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from jobextract.normalise.company import has_legal_form

from ..names import DOUBTFUL, STEP, Meaning, has_cue, hints_at, is_aside, mentions_title, word_list, words_of
from ..reading.profile import Column
from . import shapes
from .shapes import DATES, share


class Guess(NamedTuple):
    score: Callable[[Column], float]
    least: float
    is_plain: Callable[[Column], bool] = lambda column: False  # whether the values can be nothing else


def _short(test: Callable[[str], object]) -> Callable[[Column], float]:
    return lambda column: share(column, test) if column.length < 80 and shapes.is_words(column) else 0


def _dates(column: Column) -> float:
    return share(column, lambda value: (not value.isdecimal() or len(value) in (8, 10, 13)) and shapes.is_date(value))


def _links(column: Column) -> float:
    to_ads = share(column, lambda value: shapes.LINK.fullmatch(value) and not shapes.NO_AD.search(value))
    return to_ads * column.distinct / column.filled


def _are_firms(column: Column) -> bool:
    return share(column, has_legal_form) >= 0.5 and column.length < 80 and column.distinct >= min(column.filled / 2, 5)


# In order of trial.
GUESSES = {
    "url": Guess(_links, 0.6),
    "description": Guess(lambda column: column.length * (share(column, shapes.is_sentence) > 0.5), 150),
    "title": Guess(shapes.title_score, 0.25, lambda column: True),
    "salary": Guess(_short(lambda value: shapes.PAY_SIGN.search(value) and shapes.has_digit(value)), 0.5),
    "employment_type": Guess(_short(shapes.states_type), 0.5, shapes.are_types),
    "work_mode": Guess(_short(shapes.mode_of), 0.6, shapes.are_modes),
    "company": Guess(_short(shapes.is_firm), 0.2, _are_firms),
    "expires": Guess(_dates, 0.7),
    "fetched_at": Guess(_dates, 0.7),
    "posted": Guess(_dates, 0.7, lambda column: share(column, shapes.AGO.search) > 0.5),
    "location": Guess(_short(shapes.is_place), 0.6),
}
# Even where no name is known, a fair score does not show these: a date may be a deadline, or when someone applied.
NEVER_BY_SCORE = {"employment_type", "work_mode", *DATES}


def guesses(free: list[Column], found: Collection[str], names_help: bool) -> Iterator[tuple[str, Column]]:
    """Yield each guessed field and its column.

    Where most names are known, a guess needs a hint or unmistakable values.
    """
    free = [column for column in free if not is_aside(column.name)]
    for field, guess in GUESSES.items():
        if field in found and field != "employment_type":  # hours and contract often have a column each
            continue
        by_score = not names_help and field not in NEVER_BY_SCORE
        # Scores come last, since some load the place index or dateparser.
        hinted = [column for column in free if field != "title" and hints_at(column.name, field)]
        others = (c for c in free if by_score or guess.is_plain(c) or (field == "posted" and not found and _is_day(c)))
        column = _likeliest(field, hinted, found) or _likeliest(field, others, found)
        if column := column or (_titled(free) if field == "title" else None):
            free.remove(column)
            yield field, column


def _is_day(column: Column) -> bool:
    """Return True unless the column holds bare numbers, which may be ids."""
    return share(column, str.isdecimal) < 0.3


def _may_be(field: str, column: Column, found: Collection[str]) -> bool:
    """Return True if the column's name allows the field. The employer's address, page and story are not the ad's."""
    name = column.name
    if field in DATES:
        if re.search(rf"\w{STEP}\w", name):  # under another key, such as a licence
            return False
        is_end = field != "expires" and not word_list("words", "ends").isdisjoint(words_of(name))
        return not is_end and not any(has_cue(name, other) for other in DATES if other != field != "expires")
    if field in ("location", "url", "description", "employment_type") and has_cue(name, "company"):
        return False
    return not (field == "location" and "city" in found and not has_cue(name, "location"))


def _likeliest(field: str, columns: Iterable[Column], found: Collection[str]) -> Column | None:
    score, least, _ = GUESSES[field]
    scored = [(value, c) for c in columns if _may_be(field, c, found) and (value := score(c)) >= least]
    if field in ("title", "company"):  # a category has such words too, but repeats itself
        scored = [(value * (column.distinct / column.filled) ** 0.5, column) for value, column in scored]
    scored.sort(key=lambda pair: -pair[0])
    is_close = field == "title" and len(scored) > 1 and scored[1][0] > 0.9 * scored[0][0]
    return scored[0][1] if scored and not is_close else None


def _titled(columns: list[Column]) -> Column | None:
    """Return the one column named like "internship_title", even if its values name no occupation."""
    cued = [c for c in columns if mentions_title(c.name) and shapes.fits(c, Meaning("title", DOUBTFUL))]
    return cued[0] if len(cued) == 1 else None
