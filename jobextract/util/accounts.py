"""Accounts for every record: in = out + skipped + set aside, each drop with a reason."""

import errno

from msgspec import Struct

from jobextract.util.errors import BadInput, Dropped, JobextractError, Skip, describe_fault

# These say nothing about the record at hand, so they must not be remembered as its fault.
MACHINE_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.ENOMEM, errno.EACCES, errno.ENOENT}
MOST_MESSAGES = 20


def add_counts(total: dict[str, int], more: dict[str, int]) -> None:
    for key, count in more.items():
        total[key] = total.get(key, 0) + count


class Skips(Skip):
    """A run of skipped records, such as a table's empty rows, which would take too long to count one by one."""

    def __init__(self, reason: str, count: int) -> None:
        super().__init__(reason)
        self.count = count


class Accounts(Struct, kw_only=True):
    records: int = 0
    out: int = 0
    skipped: dict[str, int] = {}
    set_aside: dict[str, int] = {}
    unread: dict[str, int] = {}  # field: the ads in which the source sent it and nobody read it
    filled: dict[str, int] = {}  # column: the ads that have it

    def add(self, other: "Accounts") -> None:
        self.records += other.records
        self.out += other.out
        for name in ("skipped", "set_aside", "unread", "filled"):
            add_counts(getattr(self, name), getattr(other, name))

    def __str__(self) -> str:
        text = f"{self.records:,} in = {self.out:,} out"
        for label, counts in (("skipped", self.skipped), ("set aside", self.set_aside)):
            reasons = ", ".join(f"{reason} {count:,}" for reason, count in sorted(counts.items()))
            text += f" + {sum(counts.values()):,} {label}" + (f" ({reasons})" if reasons else "")
        return text


class SetAsideRecord(Struct, kw_only=True):
    """The reason why a record was set aside, and where it is kept."""

    reason: str
    detail: str
    fetched_from: str
    raw_file: str | None
    position: int


class Ledger(Struct, kw_only=True):
    """What a step has to tell besides its output."""

    accounts: Accounts
    set_aside: list[SetAsideRecord] = []
    problems: list[str] = []
    notes: list[str] = []

    def drop(self, error: Exception, origin: str, fetched_from: str, raw_file: str | None, position: int) -> None:
        """Count a record that gave no ad. `origin` names its file."""
        if isinstance(error, JobextractError | MemoryError) or getattr(error, "errno", None) in MACHINE_ERRORS:
            raise error
        reason, detail = (
            (error.reason, error.detail) if isinstance(error, Dropped) else ("error", describe_fault(error)[:400])
        )
        if isinstance(error, Skip):
            self.accounts.records += error.count - 1  # the caller has counted one
            add_counts(self.accounts.skipped, {reason: error.count})
            return
        add_counts(self.accounts.set_aside, {reason: 1})
        self.set_aside.append(
            SetAsideRecord(
                reason=reason, detail=detail, fetched_from=fetched_from, raw_file=raw_file, position=position
            )
        )
        if isinstance(error, BadInput):
            add_message(self.problems, f"{origin}: {error}")


def add_message(messages: list[str], message: str) -> None:
    if len(messages) < MOST_MESSAGES and message not in messages:
        messages.append(message)
