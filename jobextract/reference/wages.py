"""Looks up US wage percentiles for an occupation or a role, to compare with advertised pay."""

from functools import cache

from msgspec.structs import replace

from jobextract.lexicon import read_words
from jobextract.reference.contents import Wages
from jobextract.reference.kept import kept_copies, read_copy
from jobextract.workspace.store import Store

NAME = "bls-oews"
_tables: dict[str, dict[str, Wages]] = {}  # by the file's hash: a server asks again and again


@cache
def soc_codes() -> dict[str, str]:
    return read_words(__file__, "soc_codes.toml").data


def role_wages(store: Store, role: str | None) -> Wages | None:
    """Return a role's US wages, or None if the workspace has no `bls-oews` or no occupation fits the role."""
    return occupation_wages(store, soc_codes().get(role or ""))


def occupation_wages(store: Store, soc_code: str | None) -> Wages | None:
    """Return the US wages of a job's `soc_code`, or of its broad group where the bureau reports only that."""
    if not soc_code or not (copies := kept_copies(store, NAME)):
        return None
    copy = copies[0]
    if copy.sha256 not in _tables:
        _tables[copy.sha256] = {wages.soc_code: wages for wages in read_copy(store, NAME, copy).wages}
    table = _tables[copy.sha256]
    wages = table.get(soc_code) or table.get(soc_code[:6] + "0")
    return wages and replace(wages, year=int(copy.date[:4]) if copy.date else None)
