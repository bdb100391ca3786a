"""The sponsor join: `sponsor_matches`, with its evidence and flag, for each batch of a merge."""

from typing import TYPE_CHECKING

from jobextract.reference.catalogue import REFERENCES
from jobextract.reference.kept import kept_copies
from jobextract.workspace.store import Store

if TYPE_CHECKING:
    from jobextract.merge.joins import Joiner


def join_key(store: Store) -> dict[str, list[tuple[str, str | None]]] | None:
    registers = (name for name, reference in REFERENCES.items() if reference.country)
    copies = {name: [(copy.sha256, copy.date) for copy in kept_copies(store, name)] for name in registers}
    return {name: its for name, its in copies.items() if its} or None


def joiner(store: Store) -> "Joiner":
    from jobextract.reference.filling import SponsorJoin

    return SponsorJoin(store, list(join_key(store) or {}))
