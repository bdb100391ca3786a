"""Remembers what matching found, so that the next merge compares only postings near to one that has changed.

Related pairs connect the postings into components, and clustering within one never looks outside it. So a component
whose postings and pairs are as they were has the outcome that it had. Everything here is keyed by content.
"""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32

from jobextract.merge.candidates import Numbers
from jobextract.merge.clusters import Outcome
from jobextract.merge.forests import connected
from jobextract.workspace.store import Store

FILE = "cache/merge/matches.npz"
NO_DAY = -(1 << 31)
Keys = NDArray[np.uint64]
Mask = NDArray[np.bool_]


class Matches:
    """The candidate pairs of one merge, and as much of their outcomes as the merge before knew.

    A posting's fingerprint covers all that matching reads of it but its last day, which moves with every listing.
    """

    def __init__(self, pairs: tuple[Numbers, Numbers], fingerprints: Keys, starts: Numbers, ends: Numbers) -> None:
        self.first, self.second = first, second = pairs
        self._fingerprints, self._starts, self._ends = fingerprints, starts, ends
        days_apart = np.maximum(starts[first] - ends[second], starts[second] - ends[first]).clip(0)
        days_apart[(ends[first] == NO_DAY) | (ends[second] == NO_DAY)] = -1
        self._keys = _mixed(_mixed(_mixed(days_apart) + fingerprints[first]) + fingerprints[second])
        self._order = self._keys.argsort()
        self.outcomes = np.full(len(first), Outcome.RELATED, np.int8)
        self.reasons = np.zeros(len(first), np.int32)  # of a joined pair: its place in `wordings`
        self.wordings: dict[str, int] = {}
        self.is_new = np.ones(len(first), np.bool_)
        self._earlier_components = np.empty(0, np.uint64)

    def recall(self, store: Store) -> None:
        if saved := load_arrays(store, FILE):
            places = _sorted_places(saved["pairs"], self._keys[self._order])
            pairs, places = self._order[places >= 0], places[places >= 0]
            self.outcomes[pairs], self.reasons[pairs] = saved["outcomes"][places], saved["reasons"][places]
            self.wordings = {wording: number for number, wording in enumerate(saved["wordings"].tolist())}
            self.is_new[pairs], self._earlier_components = False, saved["components"]

    def save(self, store: Store, corrected: Sequence[Sequence[int]]) -> None:
        _, keys = self._components_now(corrected)
        save_arrays(
            store,
            FILE,
            pairs=self._keys[self._order],
            outcomes=self.outcomes[self._order],
            reasons=self.reasons[self._order],
            wordings=list(self.wordings),
            components=keys[keys != 0],
        )

    def unsettled(self, corrected: Sequence[Sequence[int]]) -> Mask:
        """Return for each pair whether it may be related and its component has changed.

        `corrected` are the user's lists of postings.
        """
        component_of, keys = self._components_now(corrected)
        is_new = keys == 0
        is_new[~is_new] = places_in(self._earlier_components, keys[~is_new]) < 0
        found: Mask = is_new[component_of[self.first]] & (self.outcomes != Outcome.UNRELATED)
        return found

    def note_joined(self, reasons: dict[int, str]) -> None:
        """Record the pairs at these places as joined."""
        self.outcomes[list(reasons)] = Outcome.JOINED
        self.reasons[list(reasons)] = [self.wordings.setdefault(each, len(self.wordings)) for each in reasons.values()]

    def _components_now(self, corrected: Sequence[Sequence[int]]) -> tuple[Numbers, Keys]:
        """Return each posting's component, and each component's key. A lone posting and a corrected one have 0."""
        related = self.outcomes != Outcome.UNRELATED
        first, second = self.first[related], self.second[related]
        named = np.array([(ads[0], ad) for ads in corrected for ad in ads], np.int64).reshape(-1, 2).T
        size = len(self._starts)
        component_of = connected(size, np.concatenate((first, named[0])), np.concatenate((second, named[1])))
        # An end is only ever compared with a start, so any end after the component's last start is as good as another.
        np.maximum.at(last_start := np.full(size, NO_DAY), component_of, self._starts)
        postings = _mixed(_mixed(np.minimum(self._ends, last_start[component_of])) + self._fingerprints)
        keys = np.zeros(size, np.uint64)
        np.add.at(keys, component_of[first], _mixed(self._keys[related] + postings[first] + postings[second]))
        keys[component_of[named[0]]] = 0
        return component_of, keys


def load_arrays(store: Store, path: str) -> dict[str, Any]:
    """Return a file's arrays by name, or none if it is absent or damaged."""
    saved = store.read(path) or b""
    content, checksum = saved[:-4], saved[-4:]
    return dict(np.load(io.BytesIO(content))) if content and crc32(content).to_bytes(4) == checksum else {}


def save_arrays(store: Store, path: str, **arrays: Any) -> None:
    np.savez(content := io.BytesIO(), **arrays)
    content.write(crc32(content.getvalue()).to_bytes(4))  # a zip file's own checksums do not cover its directory
    store.write(path, content.getvalue())


def places_in(keys: Keys, wanted: Keys) -> Numbers:
    """Return where each wanted key is among the keys, or -1."""
    places: Numbers = pc.index_in(wanted, pa.array(keys)).fill_null(-1).to_numpy().astype(np.int64)
    return places


def _sorted_places(keys: Keys, wanted: Keys) -> Numbers:
    if not len(keys):
        return np.full(len(wanted), -1)
    places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def _mixed(values: Numbers | Keys) -> Keys:
    """Hash each number, with the last step of SplitMix64."""
    bits = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    mixed: Keys = bits ^ bits >> np.uint64(31)
    return mixed
