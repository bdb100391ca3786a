"""Errors meant for people, and the ways in which a step drops a record."""

import errno
import re
import sys
import traceback

_NO_SOURCE = re.compile(r"importlib\b|jobextract\.(?!sources\.)")  # names of modules


class JobextractError(Exception):
    """A failure whose message is one line: what it concerns, the cause and what to do. Exit status 1."""


class UsageError(JobextractError):
    """The request itself is wrong: an unknown source, option or column. Exit status 2."""


class MachineError(JobextractError):
    """The store, the cache or the cluster failed. No record or source is to blame, and the run ends."""

    errno = errno.EIO  # so that it is handled as a broken disk is


class Dropped(Exception):
    """A record gives no ad. Raise it, or yield it to go on; the runner counts it under `reason`."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail or self.reason


class Skip(Dropped):
    """The record is no ad, as expected of some: an image, a listing, an empty row. It is only counted."""

    count = 1  # the records that it stands for


class SetAside(Dropped):
    """The record may be an ad but cannot be read. It is counted, kept and listed."""


class BadInput(SetAside):
    """As `SetAside`, and the user must hear of it: `detail` is printed and the run ends with status 1.

    `detail` gives the cause and what to do; the runner puts the file's name before it.
    """


def describe_fault(error: BaseException) -> str:
    """Describe an unexpected error in one line, with the last line of a source's own code that it passed through."""
    outside = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not _NO_SOURCE.match(frame.f_globals.get("__name__", ""))
    ]
    own = [f", in {file}, line {line}" for file, line in outside if file == outside[0][0]]
    return " ".join(f"{type(error).__name__}: {error}".split()) + "".join(own[-1:])


def explain(error: OSError) -> str:
    """Describe a system error in one line, with a hint."""
    place = f"{error.filename}: " if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        where = "" if place else " where you write, and in the temporary folder (TMPDIR),"
        return f"{place}The disk is full. Finished work is kept: free some space{where} and run again."
    if error.errno == errno.EFBIG:
        return f"{place}A file grew past the system's limit. Finished work is kept: raise `ulimit -f` and run again."
    if sys.platform == "win32" and isinstance(error, PermissionError):
        return f"{place}{error.strerror}. Close any program that has it open, check its permissions, and run again."
    return f"{place}{error.strerror or error}. Check the path and its permissions, then run again."
