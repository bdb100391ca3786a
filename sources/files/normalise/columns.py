"""Decides which column holds which field: by the user's choice, else by its name, else by its values."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from jobextract.util.errors import BadInput, Dropped, Skip

from ..names import (
    DOUBTFUL,
    FAR,
    STEP,
    STRONG,
    Meaning,
    has_cue,
    hints_at,
    is_aside,
    names_title,
    path_meanings,
    squashed,
)
from ..reading.profile import Column, Profile
from ..settings import ALIASES
from . import shapes
from .guesses import guesses
from .links import AD_NUMBER

SECTIONS = ("about", "description", "tasks", "requirements", "nice_to_have", "benefits", "more_text")
# Of these every column counts. Of the others, each row's first that is filled.
JOINED = (*SECTIONS[2:], "employment_type", "skills")
PERIODS = {"hour", "hourly", "day", "daily", "week", "weekly", "month", "monthly", "year", "yearly", "annual"}
ESTIMATE = re.compile("estimat|predict", re.I)
FEWEST_ROWS = 10  # to judge a column by how its values vary


class Choice(NamedTuple):
    column: Column
    meaning: Meaning


Choices = dict[str, list[Choice]]


def choose_columns(profile: Profile, chosen: dict[str, str], required: dict[str, str]) -> Choices:
    """Return each field's columns, or raise if there is no title.

    `chosen` has the user's choices by field, and those in `required` must exist.
    """
    fixed = dict(_chosen(profile, chosen, required))
    taken = [choice.column for choices in fixed.values() for choice in choices]
    named: Choices = defaultdict(list)
    for column in profile.columns if profile.has_header else ():
        if column not in taken:
            for meaning in _meanings(column, profile):
                named[meaning.field].append(Choice(column, meaning))
    choices = {field: _best(field, found, profile.rows) for field, found in named.items()} | fixed
    if profile.is_whole and not any(choice.column.filled for choice in choices.get("title", [])):
        choices.pop("title", None)
    if "posted" not in choices and "fetched_at" not in fixed:  # a lone timestamp may be either
        choices["fetched_at"] = [c for c in choices.get("fetched_at", []) if squashed(c.column.name) != "timestamp"]
    choices = {field: found for field, found in choices.items() if found or field in fixed}
    if "url" not in choices and (links := _links_to_ads(profile, choices)):
        choices["url"] = links
    _drop_shared_links(choices, fixed)
    if "company" not in fixed and _repeats(choices.get("company", []), choices.get("title", [])):
        del choices["company"]
    if not (profile.is_among_others and profile.has_header and "title" not in choices):
        _guess(profile, choices, fixed)
    if not choices.get("title"):
        raise _no_title(profile)
    return {field: found for field, found in choices.items() if found}


def _chosen(profile: Profile, chosen: dict[str, str], required: dict[str, str]) -> Iterator[tuple[str, list[Choice]]]:
    for key, wanted in chosen.items():
        field = ALIASES.get(key, key)
        names = [wanted] if _find(profile, wanted) else [name for name in wanted.split("+") if name.strip()]
        columns = [column for name in names if (column := _find(profile, name))]
        if len(columns) == len(names):
            meanings = [next((m for m in path_meanings(c.path) if m.field == field), Meaning(field)) for c in columns]
            yield field, list(map(Choice, columns, meanings))
        elif key in required and not profile.is_among_others:
            raise BadInput(
                "unknown_column", f"it has no column {wanted!r} for --column {key}. Its columns: {_names(profile)}."
            )


def _find(profile: Profile, name: str) -> Column | None:
    top = [column for column in profile.columns if len(column.path) == 1]
    exact = (column for column in profile.columns if column.name == name)
    alike = (column for column in profile.columns if squashed(column.name) == squashed(name) != "")
    numbered = top[int(name) - 1] if name.isdecimal() and 0 < int(name[:9]) <= len(top) else None
    return next(exact, None) or next(alike, None) or numbered


def _meanings(column: Column, profile: Profile) -> Iterator[Meaning]:
    for meaning in path_meanings(column.path) or _pay_by_keys(column, profile):
        if column.in_list and (meaning.tier != STRONG or meaning.field in ("title", "id")):
            continue
        if meaning.field in shapes.DATES and meaning.rank >= FAR and not _is_part_of_ad(column, profile):
            continue
        if meaning.field == "remote" and column.values and not shapes.is_flag(column):
            meaning = meaning._replace(field="remote_share" if shapes.is_share(column) else "work_mode", rank=100)
        elif meaning.field == "salary" and column.values and set(map(str.lower, column.values)) <= PERIODS:
            meaning = Meaning("salary_period")
        elif meaning.field == "salary_period" and shapes.share(column, ESTIMATE.search):
            meaning = Meaning("salary_source")
        elif meaning.field == "location" and shapes.are_modes(column):
            meaning = Meaning("work_mode", rank=100)
        elif meaning.field == "skills" and _is_prose(column):
            meaning = meaning._replace(field="requirements")
        elif meaning.field == "experience" and shapes.share(column, _is_level) > 0.5:
            meaning = meaning._replace(field="seniority", rank=meaning.rank + 100)
        elif meaning.field == "posted" and shapes.share(column, lambda v: v.isdecimal() and len(v) < 4) == 1:
            continue
        if meaning.tier == DOUBTFUL and shapes.title_score(column) < 0.2 and not _is_bare(column, profile):
            continue
        if meaning.field == "description" and meaning.tier != STRONG and shapes.title_score(column) > 0.6:
            continue
        if shapes.fits(column, meaning):
            yield meaning
            if meaning.field != "id":  # an id may be the address too
                return


def _is_part_of_ad(column: Column, profile: Profile) -> bool:
    """Return True if the column's parent key is one for dates or also holds the title. Else it may be a licence."""
    above = _parent(column)
    beside = (other.name[len(above) :] for other in profile.columns if _parent(other) == above)
    return has_cue(above, "dates") or any(map(names_title, beside))


def _parent(column: Column) -> str:
    """Return the path above a column, also for one that was flattened to `licence/expiry`."""
    return re.sub(rf"{STEP}(?:(?!{STEP}).)*$", "", column.name[:200])


def _pay_by_keys(column: Column, profile: Profile) -> tuple[Meaning, ...]:
    """Find pay in an object of a currency and a range, if it is named after pay or the contract."""
    above = column.path[:-1]
    if not above or is_aside(".".join(above)):
        return ()
    if not hints_at(above[-1], "salary") and not any(m.field == "employment_type" for m in path_meanings(above)):
        return ()
    keys = (other.path[-1] for other in profile.columns if other.path[:-1] == above)
    parts = {meaning.field for key in keys for meaning in path_meanings(["salary", key])}
    return path_meanings(["salary", column.path[-1]]) if parts >= {"salary_currency", "salary_min"} else ()


def _repeats(found: list[Choice], titles: list[Choice]) -> bool:
    """Return True if a scraper took the title for another field too."""
    return bool(found and titles) and found[0].column.distinct > 1 and found[0].column.values == titles[0].column.values


def _is_bare(column: Column, profile: Profile) -> bool:
    """Return True for a column called just `name` in a table with an employer column, where it is the title."""
    return (
        column.name.lower() == "name"
        and not profile.is_among_others
        and any(meaning.field == "company" for other in profile.columns for meaning in path_meanings(other.path))
    )


def _is_prose(column: Column) -> bool:
    """Return True if the column holds sentences. A list of skills has a word or three between its commas."""
    is_long = column.length > 200 and not column.in_list
    return is_long and shapes.share(column, lambda value: re.search(r"(?:[^\s,;|]+ ){5}", value)) > 0.6


def _is_level(value: str) -> bool:
    words = ("entry", "junior", "senior", "mid", "associate", "director", "executive", "intern", "lead")
    return not shapes.has_digit(value) and value.lower().startswith(words)


def _best(field: str, found: list[Choice], rows: int) -> list[Choice]:
    """Return the choices of the best tier that has values, best first."""
    tier = min((choice.meaning.tier for choice in found if choice.column.filled), default=STRONG)
    if field == "location" and sum(c.column.filled for c in found if c.meaning.tier == STRONG) < rows / 2:
        return sorted(found, key=lambda choice: choice.meaning[1:3])
    kept = sorted((choice for choice in found if choice.meaning.tier <= tier), key=lambda choice: choice.meaning[1:3])
    roots = [choice.column.path for choice in kept if choice.column.is_object]
    kept = [choice for choice in kept if not any(choice.column.path[:-1] == root for root in roots)]
    if field == "description":  # a summary may have the better name
        longest = max(choice.column.length for choice in kept)
        kept.sort(key=lambda choice: choice.column.length < longest * 0.7)
    if field == "url":  # an API's own address is no page to visit
        kept.sort(key=lambda choice: shapes.share(choice.column, shapes.API.match) > 0.5)
    if field == "posted":  # "3 days ago" needs the day of the scrape, and "3 May" a year
        kept.sort(key=lambda choice: _mostly_lacks(choice.column, shapes.YEAR_OR_EPOCH))
    if field == "salary":  # a bare figure beside it has lost its currency and period
        kept.sort(key=lambda choice: _mostly_lacks(choice.column, shapes.PAY_SIGN))
    if tier != STRONG and field not in JOINED:
        return [choice for choice in kept if choice.meaning.tier == STRONG or choice is _first_filled(kept)]
    return kept


def _mostly_lacks(column: Column, pattern: re.Pattern[str]) -> bool:
    return bool(column.values) and shapes.share(column, pattern.search) < 0.5


def _first_filled(choices: list[Choice]) -> Choice | None:
    return next((choice for choice in choices if choice.column.filled), None)


def _links_to_ads(profile: Profile, choices: Choices) -> list[Choice]:
    """Recognise a column of ads' addresses, whatever its name, by the job numbers in them."""
    used = [choice.column for found in choices.values() for choice in found]
    return [
        Choice(column, Meaning("url", DOUBTFUL))
        for column in profile.columns
        if shapes.share(column, lambda value: shapes.LINK.fullmatch(value) and AD_NUMBER.search(value)) > 0.8
        if not (column in used or column.in_list or column.is_object or has_cue(column.name, "other"))
    ][:1]


def _drop_shared_links(choices: Choices, fixed: Choices) -> None:
    """Drop a link column that many ads share, as a search's or site's. A link to apply by may be an ad's only one."""
    titles = max((choice.column.distinct for choice in choices.get("title", [])), default=0)
    if "url" not in fixed:
        links = choices.get("url") or [choice for choice in choices.get("apply_url", []) if choice.column.filled]
        choices["url"] = [
            choice
            for choice in links
            if choice.column.filled < FEWEST_ROWS or choice.column.distinct > min(titles, choice.column.filled) / 4
        ]
        if not choices["url"]:
            del choices["url"]


def _guess(profile: Profile, choices: Choices, fixed: Choices) -> None:
    used = [choice.column for found in choices.values() for choice in found]
    names_help = len(choices) > 3 or 2 * len(used) >= sum(len(column.path) == 1 for column in profile.columns)
    free = [c for c in profile.columns if c.values and not c.is_object and not c.in_list and c not in used]
    for field, column in guesses(free, set(choices), names_help):
        if field not in fixed:
            choices.setdefault(field, []).append(Choice(column, Meaning(field, DOUBTFUL)))


def _names(profile: Profile) -> str:
    top = [column for column in profile.columns if not column.is_object][:40]
    if profile.has_header:
        return ", ".join(f"{column.name:.40}" + " (empty)" * (not column.filled) for column in top)
    return ", ".join(f"{n} ({column.values[0]!r:.30})" for n, column in enumerate(top, 1) if column.values)


def _no_title(profile: Profile) -> Dropped:
    hint = f"Say which with --column title={'NAME' if profile.has_header else 'NUMBER'}."
    detail = f"cannot tell which column holds the job title, among: {_names(profile)}. {hint}"
    return Skip("other_table", detail) if profile.is_among_others else BadInput("no_title_column", detail)
