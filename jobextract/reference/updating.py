"""Brings a reference file into the workspace. Nothing replaces a kept copy until it has been read to its end."""

import hashlib
import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from jobextract.reference.catalogue import RATES, REFERENCES, Reference, reference_named
from jobextract.reference.kept import MANIFEST, Copy, keep, kept_copies
from jobextract.schema.settings import checked
from jobextract.source import Json, NetworkSettings
from jobextract.util import limits
from jobextract.util.errors import BadInput, JobextractError, UsageError
from jobextract.util.progress import log
from jobextract.workspace.lock import check_format, writing
from jobextract.workspace.store import Store

MIN_SHARE = 0.8  # of the kept copy's entries; registers move by a few percent between issues
SMALL = 100  # entries; so short a list is the user's own, and may shrink freely


def download_reference(
    store: Store, name: str, *, years: list[int] | None = None, force: bool = False, **network: Any
) -> Json:
    """Download a register or table from its publisher, and keep it. The other keywords are network settings."""
    reference = reference_named(name)
    if years and not reference.years:
        raise UsageError(f"{name} has one current file, not one a year. Leave out --year.")
    files = fetched(reference, checked(network, NetworkSettings, name), years or [])
    return _update(store, reference, files, force)


def refresh_rates(store: Store, mirror: str | None) -> None:
    """Download the ECB's rates, at most once a day, for a run that holds the lock. A failure is only logged."""
    from jobextract.normalise.pay.euros import last_published_day

    mirror = mirror or os.environ.get("JOBEXTRACT_RATES_URL")
    if mirror == "off":
        return
    settings = checked({"base_url": mirror, "retries": 1, "timeout": 20}, NetworkSettings, "JOBEXTRACT_RATES_URL")
    today = last_published_day(datetime.now(UTC))
    try:
        if not any(last_published_day(copy.saved_at) == today for copy in _copies(store, RATES)):
            _keep_all(store, RATES, fetched(REFERENCES[RATES], settings, []), force=False)
    except JobextractError as error:
        log.warning("The euro rates were not refreshed, so new ads get the last known ones. %s", error)


def fetched(reference: Reference, settings: NetworkSettings, years: list[int]) -> list[tuple[bytes, Copy]]:
    from jobextract.reference.fetching import fetch

    replies = fetch(reference, settings, years)
    return [(reply.body, _checked(reference, reply.body, reply.url.partition("?")[0], None)) for reply in replies]


def load_reference(store: Store, name: str, *paths: Path, date: str | None = None, force: bool = False) -> Json:
    """Keep a register or table from local files. `date` is that of the issue, for a file that does not say."""
    reference = reference_named(name)
    if date and not re.fullmatch(r"20\d\d(?:-(?:0\d|1[0-2])-[0-3]\d)?", date):
        raise UsageError(f"--date must be a day or a year, such as 2026-07-01 or 2024, not {date!r}.")
    if len(paths) > 1 and (date or not reference.years):
        reason = "--date belongs to one file" if reference.years else f"{reference.name} has one current file"
        raise UsageError(f"{reason}, and {len(paths)} were given. Name one.")
    files = []
    for path in paths:
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Name the file in it.")
        with path.open("rb") as file:
            data = file.read(limits.REFERENCE_BYTES + 1)
        files.append((data, _checked(reference, data, str(path.absolute()), date)))
    return _update(store, reference, files, force)


def list_references(store: Store) -> list[Json]:
    """Return every reference table, with the copies of it that the workspace keeps."""
    check_format(store)
    return [_described(store, reference) for reference in REFERENCES.values()]


def _described(store: Store, reference: Reference) -> Json:
    copies = msgspec.to_builtins(kept_copies(store, reference.name))
    return {"name": reference.name, "title": reference.title, "country": reference.country, "copies": copies}


def _checked(reference: Reference, data: bytes, source: str, date: str | None) -> Copy:
    from jobextract.reference.contents import date_in_name, read_contents
    from jobextract.reference.table_reader import too_large

    source = source.encode(errors="replace").decode()
    try:
        if len(data) > limits.REFERENCE_BYTES:
            raise too_large()
        contents = read_contents(reference.name, data)
    except BadInput as error:
        cause = re.sub("; [^.;]+ read(?=\\.)", "", str(error))  # the readers say that ads before damage are kept
        raise JobextractError(f"{source} is not usable as {reference.name}: {cause} Nothing was changed.") from error
    file_name = re.sub(r"[^\w.-]+", "_", unquote(re.split(r"[/\\]", source)[-1]), flags=re.ASCII)[-80:]
    sha256 = hashlib.sha256(data).hexdigest()
    return Copy(
        file=f"{sha256[:12]}-{file_name}",
        sha256=sha256,
        source=source,
        date=contents.date if contents.rate_days else date or contents.date or date_in_name(file_name),
        saved_at=datetime.now(UTC).replace(microsecond=0),
        entries=len(contents.sponsors or contents.wages or contents.rate_days or contents.boards),
        first_day=min(contents.rate_days, default=None),
        years=contents.years,
    )


def _update(store: Store, reference: Reference, files: list[tuple[bytes, Copy]], force: bool) -> Json:
    with writing(store):
        _keep_all(store, reference.name, files, force)
    return _described(store, reference)


def _keep_all(store: Store, name: str, files: list[tuple[bytes, Copy]], force: bool) -> None:
    for _, copy in [] if force else files:
        _refuse_if_shrunk(name, copy, _parted(store, name, copy)[1])
    for data, copy in files:
        keep(store, name, copy, data, *_parted(store, name, copy))
        log.info("%s: %s entries, dated %s", name, f"{copy.entries:,}", copy.date or "unknown")


def _copies(store: Store, name: str) -> list[Copy]:
    """Return the kept copies, or none if their manifest is damaged, so that it gets replaced."""
    return store.read_json(f"reference/{name}/{MANIFEST}", list[Copy]) or []


def _parted(store: Store, name: str, new: Copy) -> tuple[list[Copy], list[Copy]]:
    """Split the kept copies into those that stay, since they have other years or days, and those that are replaced."""
    copies = _copies(store, name)
    others = [copy for copy in copies if not new.covers(copy)]
    return others, [copy for copy in copies if copy not in others]


def _refuse_if_shrunk(name: str, new: Copy, replaced: list[Copy]) -> None:
    before = sum(copy.entries for copy in replaced)
    if before > SMALL and new.entries < before * MIN_SHARE:
        raise JobextractError(
            f"{new.source} has {new.entries:,} entries and the kept {name} has {before:,}, so it looks incomplete. "
            "Nothing was changed. If it is right, add --force."
        )
