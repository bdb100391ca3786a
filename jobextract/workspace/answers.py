"""Stores the model's answers, which are durable like raw data.

`answers/<kind>/<number>.jsonl` has a line for each call of one run, on the disk before the next call is made.
"""

import threading
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

import msgspec

from jobextract.workspace.store import Store, decoded

Kind = Literal["ads", "pages"]
AnswerLocation = tuple[str, int]  # a file, and where a line begins in it
SUFFIX = ".jsonl"


class Heading(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What it takes to find an answer."""

    key: str  # of the text
    prompt: str
    model: str
    family: str = ""  # texts can be near copies only within one
    error: str | None = None  # the attempt failed


class Answer(Heading, kw_only=True):
    at: datetime
    text: str  # what the model was asked about
    content: str = ""  # its reply, unchecked
    input_tokens: int = 0
    output_tokens: int = 0
    url: str | None = None  # of a page
    fetched_at: datetime | None = None


def answer_files(store: Store, kind: Kind) -> list[str]:
    """Return the paths of the files of answers, oldest first."""
    return [f"answers/{kind}/{name}" for name in store.names(f"answers/{kind}") if name.endswith(SUFFIX)]


def headings(store: Store, kind: Kind) -> Iterator[tuple[Heading, AnswerLocation]]:
    for path in answer_files(store, kind):
        with store.open(path) as file:
            offset = 0
            for line in file:
                if heading := decoded(line, Heading):  # a kill may leave half a line
                    yield heading, (path, offset)
                offset += len(line)


def answer_at(store: Store, place: AnswerLocation) -> Answer | None:
    with store.open(place[0]) as file:
        file.seek(place[1])
        return decoded(file.readline(), Answer)


class AnswerWriter:
    """A writer of answers, for the holder of the workspace's lock. Threads may share one."""

    def __init__(self, store: Store, kind: Kind) -> None:
        self.store, self.folder = store, f"answers/{kind}"
        numbers = (name.partition(".")[0] for name in store.names(self.folder))
        self._number = max((int(number) for number in numbers if number.isdecimal()), default=0) + 1
        self._lock = threading.Lock()
        self._closed = False

    def save(self, answer: Answer) -> None:
        with self._lock:
            if self._closed:  # a call that outlived Ctrl-C: the workspace is no longer ours
                return
            path = f"{self.folder}/{self._number:09}{SUFFIX}"
            with self.store.open(path, "ab" if self.store.is_local else "wb") as file:
                file.write(msgspec.json.encode(answer) + b"\n")
            self.store.sync(path)
            self._number += not self.store.is_local  # an object cannot be appended to

    def close(self) -> None:
        with self._lock:
            self._closed = True
