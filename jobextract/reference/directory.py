"""Finds employers' boards in a public directory: by name, or all that are on a sponsor register."""

from functools import cached_property

from jobextract.lexicon import squash
from jobextract.reference.catalogue import BOARDS, REFERENCES, reference_named
from jobextract.reference.contents import Board, Contents, read_contents
from jobextract.reference.kept import kept_copies, read_copy
from jobextract.reference.names import read_name
from jobextract.reference.updating import download_reference, fetched
from jobextract.schema.settings import checked
from jobextract.source import Json, NetworkSettings
from jobextract.util.errors import UsageError
from jobextract.workspace.store import Store

SURE_METHODS = ("name", "group", "known_name")  # the directory has no countries, so a likeness is mostly a namesake


class Directory:
    """The workspace's directory of boards. What it lacks is downloaded, and kept unless `keeps` is false."""

    def __init__(self, store: Store, network: Json, keeps: bool) -> None:
        self._store, self._keeps = store, keeps
        self._network = {key: value for key, value in network.items() if key in NetworkSettings.__struct_fields__}

    def named(self, text: str) -> list[Board]:
        """Return the boards whose employer has this name, but for its legal form, or a region or "Group" at its end."""
        if not (name := read_name(text)):
            return []
        start = name.key[:3]  # reading every name would take seconds
        alike = [(board, read_name(board.employer)) for board, plain in self._squashed if start in plain]
        return [board for board, other in alike if other and name.key in (other.key, "".join(other.core))]

    def on_register(self, register: str) -> list[Board]:
        from jobextract.reference.index import build_index
        from jobextract.reference.matching import Matcher

        reference = reference_named(register)
        if not reference.country:
            registers = ", ".join(name for name, each in REFERENCES.items() if each.country)
            raise UsageError(f"--sponsors takes a sponsor register, not {register!r}: {registers}.")
        sponsors = (sponsor for contents in self._contents(reference.name) for sponsor in contents.sponsors)
        matcher = Matcher(build_index(sponsors), reference.country)
        return [board for board in self._boards if matcher.matches(board.employer, methods=SURE_METHODS)]

    @cached_property
    def _boards(self) -> list[Board]:
        return [board for contents in self._contents(BOARDS) for board in contents.boards]

    @cached_property
    def _squashed(self) -> list[tuple[Board, str]]:
        return [(board, squash(board.employer)) for board in self._boards]

    def _contents(self, name: str) -> list[Contents]:
        if not kept_copies(self._store, name):
            if not self._keeps:
                files = fetched(REFERENCES[name], checked(self._network, NetworkSettings, name), [])
                return [read_contents(name, data) for data, _ in files]
            download_reference(self._store, name, **self._network)
        return [read_copy(self._store, name, copy) for copy in kept_copies(self._store, name)]
