"""Gives a job its official codes: those that the source states, else the title model's."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Literal, get_args

from msgspec import Struct

from jobextract.derive.occupation_model import NO_OCCUPATION, Guess, load_model
from jobextract.derive.scanning import Ad
from jobextract.lexicon import read_words
from jobextract.normalise.words import as_text
from jobextract.schema import Found, Row
from jobextract.util.errors import UsageError
from jobextract.util.limits import LINE_CHARS

Scheme = Literal["isco", "esco", "soc"]

# The least probability at which a code is given, by its length.
SURE_GROUP = {4: 0.7, 3: 0.85, 2: 0.55, 1: 0.6}
SURE_ESCO, SURE_SOC = 0.5, 0.2

_STATED_ISCO = re.compile(  # "ISCO-08 2512", "esco_code: 2512.4", ".../esco/isco/C2512", but not "ISCO-88 2131"
    r"(?<![a-z])[ei]sco (?:[ _-]?(?:20)?08)?+ (?:[ _-]?(?:code|group))?+ \W+ C? (\d{1,4}(?:\.[1-9]\d*)*)\b",
    re.IGNORECASE | re.VERBOSE,
)
_STATED_NATIONAL = re.compile(  # "SSYK 2221", "romeCode: N4101", "KldB 2010: 81302", but not "SSYK96 2231"
    r"(?<![a-z])(ssyk|rome|kldb) (?:[ _-]?201[02])?+ (?:[ _-]?code)?+ \W+ ([A-Z]?\d{4,5})\b",
    re.IGNORECASE | re.VERBOSE,
)
_STATED_SOC = re.compile(r"\b\d\d-\d{4}\b")

_MOST_RECENT = 4096
_recent_guesses: dict[str, Guess | None] = {}  # by title, since many ads share one


class Occupation(Struct, frozen=True):
    code: str
    name: str
    confidence: float


def find_occupation(title: object, scheme: Scheme = "isco", limit: int = 5) -> list[Occupation]:
    """Return the likeliest ISCO unit groups, ESCO occupations or SOC codes for a title, best first.

    >>> best = find_occupation("软件工程师")[0]
    >>> best.code, best.name
    ('2512', 'Software developers')
    """
    return find_occupations([title], scheme, limit)[0]


def find_occupations(titles: Iterable[object], scheme: Scheme = "isco", limit: int = 5) -> list[list[Occupation]]:
    """Return the candidates of `find_occupation` for each of many titles, several times faster."""
    if scheme not in get_args(Scheme):
        raise UsageError(f"There is no scheme {scheme!r}. Use one of {', '.join(get_args(Scheme))}.")
    model, texts = load_model(), [as_text(title)[:LINE_CHARS] for title in titles]
    return [
        [Occupation(code, model.names[code], round(chance, 2)) for code, chance in islice(ranked, max(limit, 0))]
        for ranked in model.rank(texts, scheme)
    ]


def with_guesses(ads: Sequence[Ad]) -> list[Ad]:
    """Return the ads with the title model's guesses, which are fastest in a batch."""
    titles = [ad.title.text[:LINE_CHARS] for ad in ads]
    guesses = {title: _recent_guesses.get(title) for title in titles}
    new = [title for title, guess in guesses.items() if guess is None]
    guesses.update(zip(new, load_model().guess(new), strict=True))
    if len(_recent_guesses) > _MOST_RECENT:
        _recent_guesses.clear()
    _recent_guesses.update(guesses)
    return [Ad(ad.title, ad.body, guesses[title]) for ad, title in zip(ads, titles, strict=True)]


def fill_occupations(drafts: Sequence[tuple[Row, Ad]]) -> None:
    """Fill the codes of rows that have their skills and tasks."""
    guesses = load_model().refine([ad.guess for _, ad in drafts if ad.guess], lambda n: _context(drafts[n][0]))
    for (row, ad), guess in zip(drafts, guesses, strict=True):
        _fill_guessed(row, ad.title.text[:LINE_CHARS], guess)
        if row.occupation_raw:
            _fill_stated(row, row.occupation_raw)


def guess_roles(title: str) -> dict[str, float]:
    """Return the roles of a title's likely occupations, with their probabilities."""
    return load_model().guess([title])[0].roles


def stated_role(row: Row) -> Found[str] | None:
    """Return the role of the unit group that the source states, if it states one."""
    if row.occupation_confidence != 1 or len(code := row.esco_code or row.isco_code or "") < 4:
        return None
    role = load_model().role_of(code)
    return Found(role, row.occupation_raw or code, "structured") if role != NO_OCCUPATION else None


def _context(row: Row) -> str:
    return " ".join([*row.skills[:8], (row.company_industry or "")[:40], *(task[:60] for task in row.tasks[:1])])


def _fill_guessed(row: Row, title: str, guess: Guess) -> None:
    note = "with the ad's skills, tasks and industry" if guess.used_context else None
    for code, chance in reversed(guess.groups):
        if chance >= SURE_GROUP[len(code)]:
            _set_group(row, code, min(round(chance, 2), 0.99))
            row.cite("isco_code", Found(code, title, "classifier"), note)
            break
    if "." in guess.esco[0] and guess.esco[0][:4] == row.isco_code and guess.esco[1] >= SURE_ESCO:
        row.esco_code = guess.esco[0]
        row.cite("esco_code", Found(row.esco_code, title, "classifier"), note)
    if row.isco_code and guess.soc[1] >= SURE_SOC:
        row.soc_code = guess.soc[0]
        row.cite("soc_code", Found(row.soc_code, title, "classifier"), note)


def _fill_stated(row: Row, stated: str) -> None:
    """Let a stated code replace the model's, unless the model only adds digits to it."""
    names = load_model().names
    codes = {code for code in _STATED_ISCO.findall(stated) if code in names}
    codes = codes or {_isco_groups(scheme.lower()).get(code, "") for scheme, code in _STATED_NATIONAL.findall(stated)}
    if "" not in codes and len(groups := {code[:4] for code in codes}) == 1:
        group = groups.pop()
        if not (row.isco_code or "").startswith(group):
            _forget(row, "esco_code", "soc_code")
        if len(group) == 4 or not (row.isco_code or "").startswith(group) or row.isco_code == group:
            _state(row, "isco_code", group, stated)
            _set_group(row, group, 1.0)
        if len(codes) == 1 and codes != {group}:
            _state(row, "esco_code", codes.pop(), stated)
    if len(socs := {code for code in _STATED_SOC.findall(stated) if code in names}) == 1:
        _state(row, "soc_code", socs.pop(), stated)


@cache
def _isco_groups(scheme: str) -> dict[str, str]:
    """Return the ISCO group of each code of a national scheme, where one group holds all of it."""
    return dict(read_words(__file__, "national_codes.toml").table(scheme).entries())


def _set_group(row: Row, code: str, confidence: float) -> None:
    row.isco_code, row.isco_name, row.occupation_confidence = code, load_model().names[code], confidence


def _state(row: Row, column: str, code: str, words: str) -> None:
    _forget(row, column)
    setattr(row, column, code)
    row.cite(column, Found(code, words, "structured"))


def _forget(row: Row, *columns: str) -> None:
    row.evidence = [evidence for evidence in row.evidence if evidence.field not in columns]
    for column in columns:
        setattr(row, column, None)
