"""What a merge adds to the rows from other durable data: sponsor registers, and a model's saved answers.

Each of these modules has two functions, and imports nothing heavy until the second is called:

    join_key(store)       a small JSON value that changes when the data does; None if there is no data
    joiner(store)         a function from a batch of rows (an Arrow table of postings, or of jobs) to that batch, filled
"""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from jobextract.workspace.store import Store

if TYPE_CHECKING:
    import pyarrow as pa

Joiner = Callable[["pa.Table"], "pa.Table"]

MODULES = ("jobextract.reference.join", "jobextract.llm.enrich.join")


def join_keys(store: Store) -> dict[str, object]:
    return {name: key for name in MODULES if (key := import_module(name).join_key(store)) is not None}


def joiners(store: Store) -> list[Joiner]:
    return [import_module(name).joiner(store) for name in join_keys(store)]
