"""Makes a posting's signature: what matching needs to know of it. It is cached with the derived fields."""

from collections.abc import Sequence

import pyarrow as pa
from msgspec import Struct

from jobextract.lexicon import lowered
from jobextract.merge.signature.links import host_of, is_own_site, link_key
from jobextract.merge.signature.text import text_signatures
from jobextract.merge.signature.title import title_words
from jobextract.normalise.company import company_key
from jobextract.normalise.words import cached_by_text
from jobextract.schema import Row
from jobextract.schema.arrow import to_arrow


class Signature(Struct, kw_only=True):
    title_words: str  # sorted, without level, place or employer
    title_level: str
    marks: str  # references and terms that tell like ads apart
    employer_key: str | None
    names_employer: bool  # the text does, so it is no other firm's copy
    host: str | None
    own_site: bool
    link: str | None
    apply_link: str | None
    text_shingles: int
    text_sketch: bytes | None
    text_keys: list[int]


def signatures(rows: Sequence[Row]) -> list[Signature]:
    """Return each row's signature. Each part is made for all rows in turn, which is faster than row by row."""
    employers = [company_key(row.company) or None for row in rows]
    titles = list(map(title_words, rows, employers))
    texts = text_signatures([row.description or "" for row in rows])
    return [
        Signature(
            title_words=words,
            title_level=level,
            marks=marks,
            employer_key=employer,
            names_employer=bool(employer and row.description and _has_word(row.description, employer.split()[0])),
            host=host_of(row.url),
            own_site=is_own_site(row.url, employer, row.company_website),
            link=link_key(row.url),
            apply_link=link_key(row.apply_url),
            text_shingles=shingles,
            text_sketch=sketch or None,
            text_keys=keys,
        )
        for row, employer, (words, level, marks), (shingles, sketch, keys) in zip(
            rows, employers, titles, texts, strict=True
        )
    ]


@cached_by_text
def _has_word(text: str, word: str) -> bool:
    return word.capitalize() in text or word in lowered(text)  # the usual form first, which is quicker


def with_signatures(table: pa.Table, rows: Sequence[Row]) -> pa.Table:
    added = to_arrow(signatures(rows), Signature)
    return pa.Table.from_arrays(table.columns + added.columns, table.column_names + added.column_names)
