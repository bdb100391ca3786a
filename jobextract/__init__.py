"""Job ads from crawls, career sites, job APIs and your own files, as one clean table."""

from typing import TYPE_CHECKING

from jobextract.lazy import lazy_exports

if TYPE_CHECKING:
    from jobextract.errors import JobextractError as JobextractError
    from jobextract.library import Workspace as Workspace
    from jobextract.library import load as load
    from jobextract.parsing import parse as parse

__getattr__, __all__ = lazy_exports(
    __name__, {"errors": ["JobextractError"], "library": ["Workspace", "load"], "parsing": ["parse"]}
)
