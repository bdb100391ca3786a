"""Loads the rules for titles: the built-in ones in `titles/`, and the user's `roles.toml`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct

from jobextract.derive.title_terms import TitleTerms, split_terms
from jobextract.lexicon import read_user_words, read_words
from jobextract.schema import Seniority
from jobextract.util.errors import JobextractError

OUR_FILES = ("technology", "other", "heads", "levels")
USER_FILE = "roles.toml"
ANY_TECH = "tech"
NOTHING = "none"

Terms = str | list[str]
Kind = Literal["names", "topics", "products", "tools", "doubtful", "general", "head"]
ROLE_KINDS: tuple[Kind, ...] = ("names", "topics", "products", "tools", "doubtful", "general")


class Family(Struct, forbid_unknown_fields=True):
    name: str = ""
    tech: bool = False
    serves_others: bool = False
    names: Terms = ""
    topics: Terms = ""
    products: Terms = ""
    tools: Terms = ""
    doubtful: Terms = ""
    general: Terms = ""


class Head(Struct, forbid_unknown_fields=True):
    terms: Terms = ""
    role: str | None = None
    tech_role: str | None = None
    silent_role: str | None = None
    takes: list[str] | None = None
    becomes: dict[str, str] = {}
    specialities: list[str] = []
    vague: bool = False
    broad: bool = False
    is_tech_sign: bool = False


class Level(Struct, forbid_unknown_fields=True):
    terms: Terms = ""


class RuleFile(Struct, forbid_unknown_fields=True):
    roles: dict[str, Family] = {}
    heads: dict[str, Head] = {}
    levels: dict[str, Level] = {}


class TitleRules:
    def __init__(self, folder: str | None) -> None:
        our_tables: dict[str, dict[str, Any]] = {"roles": {}, "heads": {}, "levels": {}}
        for name in OUR_FILES:
            for section, tables in read_words(__file__, f"titles/{name}.toml").data.items():
                our_tables[section] |= tables
        ours = msgspec.convert(our_tables, RuleFile)
        theirs, settled = _with_user_file(our_tables, Path(folder, USER_FILE)) if folder else (RuleFile(), ours)
        self.families, self.heads = settled.roles, settled.heads
        self.family_rank = {name: rank for rank, name in enumerate(self.families)}
        self.head_rank = {name: rank for rank, name in enumerate(self.heads)}
        self.role_terms = TitleTerms(_overridden(list(_role_terms(ours)), list(_role_terms(theirs))))
        self.user_meanings = {meaning for _, meaning in _role_terms(theirs)}
        self.level_terms = TitleTerms(_overridden(list(_level_terms(ours)), list(_level_terms(theirs))))


def _with_user_file(our_tables: dict[str, dict[str, Any]], path: Path) -> tuple[RuleFile, RuleFile]:
    """Return the user's rules alone, and all rules with the user's settings. Their new families rank first."""
    tables = read_user_words(path, RuleFile)
    theirs = msgspec.convert(tables, RuleFile)
    merged = {}
    for section, ours in our_tables.items():
        given = tables.get(section, {})
        new = {name: table for name, table in given.items() if name not in ours}
        merged[section] = new | {name: table | given.get(name, {}) for name, table in ours.items()}
    settled = msgspec.convert(merged, RuleFile)
    for head in theirs.heads.values():
        for role in (head.role, head.tech_role, head.silent_role, *head.becomes.values()):
            if role and role not in settled.roles:
                raise JobextractError(f"{path}: there is no role {role!r}. Add a [roles.{role}] table or correct it.")
    for level in theirs.levels:
        if level not in (*get_args(Seniority), NOTHING):
            raise JobextractError(f"{path}: there is no level {level!r}. Use one of {', '.join(get_args(Seniority))}.")
    return theirs, settled


def _split(terms: Terms) -> list[str]:
    return split_terms(terms if isinstance(terms, str) else ",".join(terms)) if terms else []


def _role_terms(rules: RuleFile) -> Iterator[tuple[str, tuple[Kind, str]]]:
    for name, family in rules.roles.items():
        for kind in ROLE_KINDS:
            meaning = (kind, name)
            yield from [(term, meaning) for term in _split(getattr(family, kind))]
    for name, head in rules.heads.items():
        yield from [(term, ("head", name)) for term in _split(head.terms)]


def _level_terms(rules: RuleFile) -> Iterator[tuple[str, str]]:
    return ((term, name) for name, level in rules.levels.items() for term in _split(level.terms))


def _overridden(ours: list[tuple[str, Any]], theirs: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    taken = {term.strip("*") for term, _ in theirs}
    return theirs + [entry for entry in ours if entry[0].strip("*") not in taken] if theirs else ours
