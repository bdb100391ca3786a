"""Converts a row to a posting, by what was decided once for its table."""

import msgspec

from jobextract.source import Fields, Json, Posting
from jobextract.util.errors import BadInput, Dropped

from ..reading.profile import Profile
from .table import Table

# The rows of a table come one after another and share one profile, so one is enough to remember.
_last: tuple[Json, Json, Table | Dropped, list[str]] | None = None


def row_posting(ad: Fields, options: Json) -> Posting:
    global _last
    last = _last
    if last is None or last[0] is not ad.context or last[1] != options:
        last = _last = (ad.context, options, *_table(ad, options))
        ad.notes += last[3]
    if isinstance(table := last[2], Dropped):
        raise type(table)(table.reason, table.detail)
    return table.posting(ad.get("_row"), bool(ad.get("_id_is_taken")), bool(ad.get("_url_is_taken")))


def _table(ad: Fields, options: Json) -> tuple[Table | Dropped, list[str]]:
    profile = msgspec.convert(ad.context, Profile)
    part = f"{profile.part}: " if profile.part else ""
    try:
        table = Table(profile, options, ad.fetched_from)
    except BadInput as error:
        return BadInput(error.reason, f"{part}{error}"), []
    except Dropped as skipped:
        return skipped, [f"{part}skipped: {skipped}"]
    return table, [part + note for note in table.notes]
