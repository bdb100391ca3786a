"""Keeps public reference data in a workspace: sponsor registers, US wages by occupation and euro rates.

    download_reference(store, name), load_reference(store, name, path), list_references(store)
    role_wages(store, role)     a role's US percentiles as `Wages` (title, soc_code, year, p10 ... p90), or None
    occupation_wages(store, soc_code)   the same for an occupation

`join.py` gives a merge the euro amounts, and the `sponsor_matches` column, by the rules in `matching.py`.
"""

from typing import TYPE_CHECKING

from jobextract.util.lazy import lazy_exports

if TYPE_CHECKING:
    from jobextract.reference.contents import Wages as Wages
    from jobextract.reference.updating import download_reference as download_reference
    from jobextract.reference.updating import list_references as list_references
    from jobextract.reference.updating import load_reference as load_reference
    from jobextract.reference.wages import occupation_wages as occupation_wages
    from jobextract.reference.wages import role_wages as role_wages

__getattr__, __all__ = lazy_exports(
    __name__,
    {
        "contents": ["Wages"],
        "updating": ["download_reference", "list_references", "load_reference"],
        "wages": ["occupation_wages", "role_wages"],
    },
)
