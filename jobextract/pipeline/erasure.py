"""Erases ads from the raw data: from all of it when the user asks, and from then on from each download."""

from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from jobextract.extract.stage import as_extracted, raw_records, read_reply
from jobextract.normalise.stage import identified
from jobextract.normalise.url import canonical_url
from jobextract.pipeline.rewriting import as_excerpt, rewrite
from jobextract.schema import Json, Reply
from jobextract.schema.identity import listed_posting_id
from jobextract.source import Source
from jobextract.util.errors import JobextractError
from jobextract.util.progress import progress_bar
from jobextract.workspace.raw import RawStore
from jobextract.workspace.removals import Removal, Removals

TELLING_TEXT = 200  # characters; a shorter text may stand in many ads


def fingerprint(*values: object) -> str:
    return blake2b(msgspec.json.encode(values), digest_size=12).hexdigest()


def address_fingerprint(address: str) -> str:
    return fingerprint(canonical_url(address) or address)


def erase_ads(source: Source, raw: RawStore, removals: Removals) -> None:
    """Rewrite the source's raw files that were saved since the last erasure, without the erased ads."""
    through = removals.erased_through.get(source.name, "")
    names = [file.name for file in raw.files() if file.name > through]
    eraser = _Eraser(source, removals, is_first=not through)
    known_when_read: dict[str, int] = {}
    # An ad's page may tell whose an earlier list entry was. So the newest go first, and a file is read again if more
    # has been learnt since.
    while unread := [name for name in reversed(names) if known_when_read.get(name) != eraser.known()]:
        with progress_bar(f"erase {source.name}", len(unread), "file") as advance:
            for file in map(raw.file, unread):
                known_when_read[file.name] = eraser.known()
                records = raw_records(source, raw.piece(file))
                if excerpts := {at: new for at, old in records if isinstance(old, Reply) and (new := eraser.edit(old))}:
                    if not raw.is_as_saved(file):
                        raise JobextractError(f"{raw.bad_content(file)} Until then an ad cannot be erased from it.")
                    removals.save(raw.store)  # first, as what was learnt from these ads goes with them
                    rewrite(source, raw, file, excerpts)
                advance(1)
    if names:
        postings = {posting for entry in removals.erased() for posting in entry.postings}
        source.erase_notes(raw, lambda source_id: listed_posting_id(source, None, source_id) in postings)
        removals.erased_through[source.name] = names[-1]
        removals.save(raw.store)


class _Eraser:
    def __init__(self, source: Source, removals: Removals, is_first: bool) -> None:
        self._source, self._is_first = source, is_first
        entries = removals.erased()
        self._entry_of = {key: each for each in entries for key in each.postings | each.companies | each.fingerprints}

    def known(self) -> int:
        return len(self._entry_of)

    def edit(self, reply: Reply) -> Reply | None:
        """Return the reply without the erased ads, or None if it has none."""
        found = read_reply(self._source, reply)
        ads = [fields for fields in found.ads if not self._is_erased(reply, fields)]
        listed = [each for each in found.listed if self._posting_id(reply, each) not in self._entry_of]
        is_opaque = not found.ads and not found.erased and self._may_hold_one(reply)
        if len(ads) == len(found.ads) and len(listed) == len(found.listed) and not is_opaque:
            return None
        outdated = [name for name in found.outdated if self._posting_id(reply, name) not in self._entry_of]
        excerpt = replace(found.excerpt(), ads=ads, listed=listed, outdated=outdated, held_ad=False, erased=True)
        return as_excerpt(reply if ads or listed else replace(reply, url="jobextract://erased"), excerpt)

    def _may_hold_one(self, reply: Reply) -> bool:
        """Judge a reply in which no ad can be read: by what was asked for or, for a stray one, by its age."""
        if reply.role == "ad":
            asked_for = (reply.context or {}).get("source_id")
            keys = (
                asked_for and self._posting_id(reply, asked_for),
                address_fingerprint(reply.url),
            )
            return any(key in self._entry_of for key in keys)
        return reply.role == "other" and self._is_first and bool(reply.body)

    def _is_erased(self, reply: Reply, fields: Json) -> bool:
        row, posting = identified(self._source, as_extracted(reply, fields))
        asked_for = (reply.context or {}).get("source_id") if reply.role == "ad" else self._source.entry_id(fields)
        ids = {row.id, self._posting_id(reply, asked_for) if asked_for else ""} - {""}
        text = None
        if posting and len(str(posting.description)) > TELLING_TEXT:
            text = fingerprint(row.title, row.company_id, row.requisition_id, posting.location, posting.description)
        is_the_lists_address = reply.role == "listing" and row.url == canonical_url(reply.url)  # later ads have it too
        keys = (*ids, row.company_id, text, None if is_the_lists_address else row.url and fingerprint(row.url))
        entry: Removal | None = next((self._entry_of[key] for key in keys if key and key in self._entry_of), None)
        if entry:
            entry.postings |= ids
            entry.fingerprints |= {text} if text and not entry.companies else set()
            self._entry_of |= dict.fromkeys([*ids, *(entry.fingerprints & {text})], entry)
        return entry is not None

    def _posting_id(self, reply: Reply, source_id: str | int) -> str:
        return listed_posting_id(self._source, reply.target, source_id)
