"""Joins reference data into a merge: the euro amounts, and `sponsor_matches` with its evidence and flag."""

from typing import TYPE_CHECKING

from jobextract.reference.catalogue import RATES, REFERENCES
from jobextract.reference.kept import kept_copies
from jobextract.workspace.store import Store

if TYPE_CHECKING:
    from jobextract.merge.joins import Joiner


def join_key(store: Store) -> dict[str, list[tuple[str, str | None]]]:
    return {
        name: [(copy.sha256, copy.date) for copy in kept_copies(store, name)] for name in (RATES, *_registers(store))
    }


def joiner(store: Store) -> "Joiner":
    from jobextract.reference.euros import EuroJoin

    euros = EuroJoin(store)
    if not (registers := _registers(store)):
        return euros
    from jobextract.reference.filling import SponsorJoin

    sponsors = SponsorJoin(store, registers)
    return lambda batch: sponsors(euros(batch))


def _registers(store: Store) -> list[str]:
    return [name for name, reference in REFERENCES.items() if reference.country and kept_copies(store, name)]
