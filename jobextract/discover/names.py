"""Turns employers' names into targets, through a directory of boards."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from jobextract.discover.systems import Systems, Target
from jobextract.util.errors import JobextractError

FOR_STAFF = re.compile("internal|redeploy", re.IGNORECASE)

# Given a name and its boards as "employer: address", it returns the positions of those to follow.
Choose = Callable[[str, Sequence[str]], Iterable[int]]


class Listed(Protocol):
    @property
    def employer(self) -> str: ...
    @property
    def system(self) -> str: ...
    @property
    def url(self) -> str: ...


class Directory(Protocol):
    def named(self, text: str) -> Sequence[Listed]: ...
    def on_register(self, register: str) -> Sequence[Listed]: ...


def is_name(text: str) -> bool:
    """Return False for what looks like a mistyped path or address, so that it starts no download.

    >>> is_name("Orrin & Sons B.V."), is_name("boards.csv"), is_name("lists/boards")
    (True, False, False)
    """
    return bool(re.search(r"\w", text)) and not re.search(r"[/\\:@]|\.[a-z]{2,}$", text.strip())


def readable(boards: Iterable[Listed], systems: Systems) -> dict[Target, Listed]:
    """Return each board once, and only if it is for the public and its system has a source."""
    found: dict[Target, Listed] = {}
    for board in boards:
        spelling = getattr(systems.by_name.get(board.system), "board", None)
        if spelling and not FOR_STAFF.search(board.url) and (target := spelling(board.url)):
            found.setdefault(Target(board.system, target), board)
    return found


def boards_named(name: str, directory: Directory, systems: Systems, choose: Choose | None) -> dict[Target, Listed]:
    """Return the employer's board, or those that the user chooses of several. Raise if there is none.

    With nobody to ask, boards under the very same name count as one employer's.
    """
    listed = directory.named(name)
    boards = list(readable(listed, systems).items())
    if not boards and listed:
        raise JobextractError(f"{name} has a board that no source reads: {listed[0].url}")
    if not boards:
        raise JobextractError(
            f"{name[:200]!r} is no file, and no employer in the directory. Give the address of its careers page."
        )
    if len(boards) == 1 or (not choose and len({board.employer.casefold() for _, board in boards}) == 1):
        return dict(boards)
    choices = [f"{board.employer}: {board.url}" for _, board in boards]
    if not choose:
        raise JobextractError(f"{name} may be any of these. Give the address that you mean. {'; '.join(choices)}")
    return dict(boards[at] for at in choose(name, choices))
