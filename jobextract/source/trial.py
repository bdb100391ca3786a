"""Runs a small download through extract and normalise, and says in one line what worked."""

from typing import Any

from jobextract.download.probe import ENOUGH
from jobextract.extract.stage import extract_piece
from jobextract.normalise.stage import normalise_ads
from jobextract.util.accounts import Accounts, Ledger
from jobextract.util.wording import counted, some
from jobextract.workspace.raw import RawStore

SHOWN = ("title", "url", "description", "company", "posted_at", "country", "salary_min")


def try_out(source: Any, raw: RawStore, target: str) -> tuple[bool, str]:
    """Fail if a request fails, an ad cannot be read, or no ad has a column that the source normally fills."""
    if problems := [line for line in source.fetch(raw, [target]).problems if ENOUGH not in line]:
        return False, problems[0]
    ledger = Ledger(accounts=Accounts())
    ads = [ad for file in raw.files() for ad in extract_piece(source, raw.piece(file), ledger)]
    rows = list(normalise_ads(source, ads, ledger, target))
    filled = {name: sum(getattr(row, name) is not None for row in rows) for name in SHOWN}
    faults = [f"no {name}" for name, count in filled.items() if rows and not count and name in source.min_fill]
    faults += [f"{count} set aside as {reason}" for reason, count in ledger.accounts.set_aside.items()]
    if not rows:
        return False, f"{target}: {'; '.join(faults) or 'it answers, but has no ad to read'}"
    counts = ", ".join(f"{name} {count}" for name, count in filled.items())
    unread = [f"unread fields: {some(sorted(ledger.accounts.unread), 20)}"] if ledger.accounts.unread else []
    return not faults, "; ".join([f"{target}: {counted(len(rows), 'ad')} ({counts})", *faults, *unread])
