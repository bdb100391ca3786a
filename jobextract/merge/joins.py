"""Defines how a merge adds other durable data to the rows, such as sponsor registers and a model's saved answers."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol

from jobextract.workspace.store import Store

if TYPE_CHECKING:
    import pyarrow as pa

Joiner = Callable[["pa.Table"], "pa.Table"]  # takes a batch of postings or of jobs, and returns it filled


class Join(Protocol):
    """A module with these two functions. It imports nothing heavy until `joiner` is called."""

    def join_key(self, store: Store) -> object:
        """Return a small JSON value that changes when the data does, or None if there is no data."""

    def joiner(self, store: Store) -> Joiner: ...


Joins = Mapping[str, Join]  # by name, in the order in which they are applied
