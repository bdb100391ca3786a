"""A language model fills what sources and rules left empty, and must quote the ad for each claim.

`run.py` asks and saves the answers; `join.py` verifies them and fills the rows, offline, at every merge.
"""

from typing import TYPE_CHECKING

from jobextract.util.lazy import lazy_exports

if TYPE_CHECKING:
    from jobextract.llm.enrich.run import enrich as enrich
    from jobextract.llm.enrich.run import nightly as nightly

__getattr__, __all__ = lazy_exports(__name__, {"run": ["enrich", "nightly"]})
