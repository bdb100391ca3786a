"""Provides tests without code: each is a saved reply, and beside it the rows that it should give.

A conftest.py turns them on with one line:

    from jobextract.testing import pytest_collect_file  # noqa: F401

In a folder named after a source, each `<case>.expected.json` is then a test of the reply `<case>.<any suffix>`:

    {
      "url": "https://api.example.com/boards/acme/jobs",
      "target": "acme",
      "role": "listing",
      "fetched_at": "2026-03-02T09:00:00Z",
      "ads": [{"title": "Cooper", "posted_at": "2026-02-27", "salary_min": 41000, "company": null}],
      "dropped": ["missing_id"],
      "listed": ["41", "42"]
    }

`Case` has every key. The reply goes through the real extract, normalise and derive steps. Only the columns that an ad
names are compared, also within `locations` and other lists of objects; `{"contains": "..."}` and `{"lacks": "..."}`
stand for a long text or a list. A failure names the ad and the column.
"""

import mimetypes
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
import pytest

from jobextract.derive.stage import derive_rows
from jobextract.extract.stage import extract_piece
from jobextract.normalise.stage import normalise_ads
from jobextract.schema.reply import Role
from jobextract.schema.settings import checked
from jobextract.source import Json, Piece, Reply
from jobextract.source.registry import source_class, source_names
from jobextract.util.accounts import Accounts, Ledger
from jobextract.util.errors import JobextractError, describe_fault

SUFFIX = ".expected.json"


class Case(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """What a `<case>.expected.json` holds. Only `ads` is required."""

    ads: list[Json]  # every ad of the reply, in order
    dropped: list[str] | None = None  # the reason of each record skipped or set aside; by default none is set aside
    listed: list[str | int] | None = None  # what the source's `listed` gives
    unread: list[str] | None = None  # the fields that the normaliser neither reads nor ignores

    url: str = "https://example.com/"
    target: str | None = None
    role: Role = "ad"
    status: int = 200
    content_type: str | None = None  # by default from the reply's suffix
    context: Json | None = None
    fetched_at: datetime = datetime(2026, 1, 15, 12, tzinfo=UTC)
    settings: Json = {}
    source: str | None = None  # by default the folder's name
    note: str = ""  # what the case shows, for its reader


def failures(path: Path) -> list[str]:
    """Return each way in which the case's rows differ from what `path` expects."""
    case = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Case)
    name = case.source or path.parent.name
    if name not in source_names():
        return [f"No source is named {name!r}. Install its package (`pip install -e`), or rename this folder after it."]
    kind = source_class(name)
    source = kind(checked(case.settings, kind.settings_type, path.name))
    reply = _reply(path, case)
    source.read = lambda piece: [reply]  # type: ignore[method-assign]
    ledger = Ledger(accounts=Accounts())
    extracted = extract_piece(source, Piece(location="", size=0, origin=path.name), ledger)
    rows = derive_rows(normalise_ads(source, extracted, ledger, path.name), ledger)
    found = list(_differences("ads", case.ads, msgspec.to_builtins(list(rows))))

    accounts = ledger.accounts
    dropped = sorted(reason for reason, n in (*accounts.skipped.items(), *accounts.set_aside.items()) for _ in range(n))
    if case.dropped is not None:
        found += _differences("dropped", sorted(case.dropped), dropped)
    elif found and accounts.skipped:
        found.append(f"skipped: {', '.join(accounts.skipped)}")
    if found or case.dropped is None:
        found += [f"set aside: {record.reason} {record.detail}" for record in ledger.set_aside]
    if case.listed is not None:
        try:
            found += _differences("listed", list(map(str, case.listed)), list(map(str, source.listed(reply))))
        except Exception as error:
            found.append(f"listed: {describe_fault(error)}")
    if case.unread is not None:
        found += _differences("unread", sorted(case.unread), sorted(accounts.unread))
    return found


def _reply(path: Path, case: Case) -> Reply:
    name = path.name.removesuffix(SUFFIX)
    saved = [file for file in path.parent.iterdir() if file.stem == name]
    if len(saved) != 1:
        raise JobextractError(f"{len(saved)} files are named {name}.<suffix>. Save one reply beside {path.name}.")
    return Reply(
        url=case.url,
        body=saved[0].read_bytes(),
        status=case.status,
        content_type=case.content_type or mimetypes.guess_type(saved[0].name)[0] or "",
        fetched_at=case.fetched_at.replace(tzinfo=case.fetched_at.tzinfo or UTC),
        target=case.target,
        role=case.role,
        context=case.context,
    )


def _differences(where: str, expected: Any, got: Any) -> Iterator[str]:
    if isinstance(expected, dict) and expected and expected.keys() <= {"contains", "lacks"}:
        for demand, parts in expected.items():
            for part in parts if isinstance(parts, list) else [parts]:
                if (part in (got or ())) != (demand == "contains"):
                    yield f"{where}: expected that it {demand} {part!r}, got {got!r:.600}"
    elif isinstance(expected, dict) and isinstance(got, dict) and (expected or where.endswith("]")):
        for key, value in expected.items():
            yield from _differences(f"{where}.{key}", value, got[key]) if key in got else [f"{where} has no {key!r}"]
    elif isinstance(expected, list) and isinstance(got, list) and len(expected) == len(got):
        for index, pair in enumerate(zip(expected, got, strict=True)):
            yield from _differences(f"{where}[{index}]", *pair)
    elif where == "ads":
        yield f"ads: expected {len(expected)}, got {len(got)}: {[ad['title'] for ad in got]}"
    elif expected != got:
        yield f"{where}: expected {expected!r}, got {got!r:.600}"


class CaseItem(pytest.Item):
    def runtest(self) -> None:
        try:
            found = failures(self.path)
        except (msgspec.DecodeError, JobextractError) as error:
            found = [f"{self.path.name}: {error}"]
        if found:
            raise pytest.fail.Exception("\n".join(found), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.parent.name}/{self.name}"


class CaseFile(pytest.File):
    def collect(self) -> Iterator[CaseItem]:
        yield CaseItem.from_parent(self, name=self.path.name.removesuffix(SUFFIX))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> CaseFile | None:
    return CaseFile.from_parent(parent, path=file_path) if file_path.name.endswith(SUFFIX) else None
