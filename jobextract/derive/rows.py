"""Deriving the fields of many rows, so that a rule that fails costs no ad."""

from collections.abc import Iterable, Iterator

from jobextract.accounts import Ledger, add_message
from jobextract.derive import derive
from jobextract.errors import JobextractError
from jobextract.schema import Row


def derive_rows(rows: Iterable[Row], ledger: Ledger, vocabulary_folder: str | None = None) -> Iterator[Row]:
    for row in rows:
        ledger.accounts.records += 1
        try:
            derive(row, vocabulary_folder)
        except (JobextractError, MemoryError, OSError):
            raise
        except Exception as error:
            row.flags.append("derive_failed")
            add_message(ledger.notes, f"Some ads lack derived fields and are flagged derive_failed ({error!r:.200}).")
        ledger.accounts.out += 1
        yield row
