"""Looks up US wage percentiles for a role, to compare with advertised pay."""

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
    code, copies = soc_codes().get(role or ""), kept_copies(store, NAME)
    if not code or not copies:
        return None
    copy = copies[0]
    if copy.sha256 not in _tables:
        _tables[copy.sha256] = {wages.soc_code: wages for wages in read_copy(store, NAME, copy).wages}
    wages = _tables[copy.sha256].get(code)
    return wages and replace(wages, year=int(copy.date[:4]) if copy.date else None)
