"""Job ads from crawls, career sites, job APIs and your own files, as one clean table."""

from typing import TYPE_CHECKING

from jobextract.util.lazy import lazy_exports

if TYPE_CHECKING:
    from jobextract.library import Workspace as Workspace
    from jobextract.library import load as load
    from jobextract.pipeline.parsing import parse as parse
    from jobextract.util.errors import JobextractError as JobextractError

__getattr__, __all__ = lazy_exports(
    __name__, {"util.errors": ["JobextractError"], "library": ["Workspace", "load"], "pipeline.parsing": ["parse"]}
)
