"""Replaces some records of a raw file by excerpts, so that a kill at any moment leaves the old file or the new."""

import shutil
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from jobextract.download.history import forget, payload_digest
from jobextract.download.writer import SUFFIX, member
from jobextract.extract.stage import raw_records
from jobextract.formats.warc.records import Record, records
from jobextract.formats.warc.replies import note_of, to_reply
from jobextract.formats.warc.stream import whole_members
from jobextract.schema import Reply
from jobextract.schema.excerpt import CONTENT_TYPE, Excerpt, excerpt_of
from jobextract.source import Source
from jobextract.workspace.raw import MANIFEST, REWRITING, RawFile, RawStore


def is_downloaded(file: RawFile) -> bool:
    """Return True for a WARC file that a download wrote record by record, and False for one saved as it came."""
    return file.name.endswith(SUFFIX) and not (file.origin or file.members or file.converted)


def as_excerpt(reply: Reply, excerpt: Excerpt) -> Reply:
    """Return the record that replaces a reply. Without ads it needs no context but the id that was asked for.

    An erased one keeps the board's name instead, by which its next ads are known when the board's own page fails.
    """
    context = reply.context
    if not excerpt.ads:
        kept = "employer" if excerpt.erased else "source_id"
        context = {kept: context[kept]} if context and kept in context else None
    return replace(reply, body=msgspec.json.encode(excerpt), content_type=CONTENT_TYPE, context=context)


def rewrite(source: Source, raw: RawStore, file: RawFile, excerpts: Mapping[int, Reply]) -> int:
    """Put the excerpts in the place of the records at their positions, and return the bytes that this frees."""
    store, draft = raw.store, RawStore(raw.store, raw.source, REWRITING)
    with store.open(draft.path(file.name), "wb") as out:
        members = _replaced(raw, file, excerpts) if is_downloaded(file) else _converted(source, raw, file, excerpts)
        out.writelines(members)
    store.sync(draft.path(file.name))
    size, sha256 = store.size(draft.path(file.name)) or 0, draft.sha256(file.name)
    new = replace(file, size=size, sha256=sha256, converted=not is_downloaded(file))
    if new.converted and file.origin and not file.converted:  # so that importing the same original again is no work
        new.members = file.members or {file.origin: file.sha256}
    forget(raw, since=file.name)
    draft.describe(new)
    finish_rewrites(raw)
    return file.size - size


def finish_rewrites(raw: RawStore) -> None:
    """Put each rewritten file that is whole in its place, and discard the rest."""
    draft = RawStore(raw.store, raw.source, REWRITING)
    for file in draft.files():
        with raw.store.open(draft.path(file.name)) as new, raw.store.open(raw.path(file.name), "wb") as old:
            shutil.copyfileobj(new, old)
        raw.store.sync(raw.path(file.name))
        raw.describe(file)
        raw.store.remove(draft.path(file.name + MANIFEST))
    raw.store.remove(f"{REWRITING}/{raw.source}")


def _replaced(raw: RawStore, file: RawFile, excerpts: Mapping[int, Reply]) -> Iterator[bytes]:
    """Yield the file's gzip members. All but the replaced ones stay byte for byte."""
    data, start, position = raw.store.read(raw.path(file.name)) or b"", 0, 0
    for end, content in whole_members(data):
        record = next(records([content]), None)
        is_counted = not isinstance(record, Record) or to_reply(record) is not None
        if is_counted and isinstance(record, Record) and position in excerpts:
            note = note_of(record)
            key = payload_digest(record) if note.target is None and not note.key else note.key
            yield _member(excerpts[position], key, note.version)
        else:
            yield data[start:end]
        start, position = end, position + is_counted


def _converted(source: Source, raw: RawStore, file: RawFile, excerpts: Mapping[int, Reply]) -> Iterator[bytes]:
    """Yield a record for each that the source reads in a table or an archive, since those cannot be edited.

    A table's rows share a large context, so a record has one only where it differs from the one before.
    """
    quotes: set[str] = set()
    before = None
    for position, reply in _replies(source, raw, file):
        quotes.update(source.quoted_in_context(reply) if position in excerpts else ())
    for position, reply in _replies(source, raw, file) if quotes else ():
        quotes.difference_update(() if position in excerpts else source.quoted_in_context(reply))
    for position, reply in _replies(source, raw, file):
        reply = excerpts.get(position, reply)
        context = reply.context or {}
        yield _member(replace(reply, context=None if context == before else _without(context, quotes)))
        before = context


def _replies(source: Source, raw: RawStore, file: RawFile) -> Iterator[tuple[int, Reply]]:
    blank = Reply(url=file.name, body=b"", role="other")  # it keeps the rows' numbers
    for position, record in raw_records(source, raw.piece(file)):
        yield position, record if isinstance(record, Reply) else blank


def _without(value: Any, quotes: set[str], name: str = "") -> Any:
    """Return a context whose lists of sample `values` lack what only the erased records said."""
    if isinstance(value, dict):
        return {key: _without(each, quotes, key) for key, each in value.items()}
    if isinstance(value, list):
        return [_without(each, quotes) for each in value if name != "values" or str(each) not in quotes]
    return value


def _member(reply: Reply, key: str | None = None, version: str | None = None) -> bytes:
    excerpt = excerpt_of(reply)
    headers = [("content-type", " ".join(reply.content_type.split()))]
    return member(reply, headers, key, version, erased=bool(excerpt and excerpt.erased))
