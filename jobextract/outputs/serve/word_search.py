"""Searches jobs by words, with an inverted index built in plain SQL."""

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from jobextract.lexicon.folding import PLAIN_LETTERS
from jobextract.query.selection import literals

_BATCH = 1 << 15  # jobs indexed at a time; within one, two bytes tell a job

# A word counts once, where it counts most. In a short title it counts more than in a long one.
_WEIGHTS = {
    "title": "20 + 24 // len(string_split(coalesce(title_clean, title), ' '))",
    "concat_ws(' ', company, array_to_string(skills, ' '), replace(role, '_', ' '))": "8",
    "concat_ws(' ', city, region, location_raw)": "6",
    "description": "1",
}

# Without case, accents and a plural's s. C++ and C# keep their signs; in scripts without spaces a sign is a word.
_WORDS = r"""CREATE OR REPLACE MACRO words_of(text) AS [
    CASE WHEN length(word) > 3 AND suffix(word, 's') AND NOT suffix(word, 'ss') THEN word[:-2] ELSE word END
    FOR word IN regexp_extract_all(
        lower(text).strip_accents()$plain_letters
            .regexp_replace('[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]', ' \0 ', 'g'),
        '\b(?:c\+\+|[cf]#)|[\pL\pN]+'
    )
]""".replace("$plain_letters", "".join(f".replace{pair}" for pair in PLAIN_LETTERS.items()))


def index_words(database: DuckDBPyConnection, jobs: int) -> None:
    """Create the index `words` from the view `jobs`. Texts are split at spaces, so each token is normalised once."""
    database.execute(_WORDS)
    database.execute("CREATE OR REPLACE TABLE words (word TEXT, weight UTINYINT, start INTEGER, offsets USMALLINT[])")
    fields = ", ".join(f"{{'text': {text}, 'weight': {weight}}}" for text, weight in _WEIGHTS.items())
    for start in range(0, jobs, _BATCH):
        database.execute(f"""
            INSERT INTO words
            WITH texts AS (
                SELECT (position - {start})::USMALLINT AS job, unnest([{fields}], recursive := true)
                FROM jobs WHERE position >= {start} AND position < {start + _BATCH}
            ), pieces AS (
                SELECT piece, weight, list(job) AS offsets
                FROM (SELECT job, weight, unnest(string_split(replace(text, chr(10), ' '), ' ')) AS piece FROM texts)
                GROUP BY ALL
            )
            SELECT word, weight, {start}, list_distinct(flatten(list(offsets)))
            FROM (SELECT unnest(words_of(piece)) AS word, weight, offsets FROM pieces)
            GROUP BY word, weight ORDER BY word
        """)


def scores(database: DuckDBPyConnection, text: str, jobs: int) -> NDArray[np.int32]:
    """Return how well each job matches the text, by `position`. A job that lacks any word scores 0."""
    [(words,)] = database.execute("SELECT words_of(?)", [text.replace("\0", " ")]).fetchall()
    total, has_all = np.zeros(jobs, np.int32), np.ones(jobs, bool)
    for word in set(words):
        best = np.zeros(jobs, np.uint8)
        query = f"SELECT weight, start, offsets FROM words WHERE word = {literals([word])} ORDER BY weight"
        found = database.sql(query).fetchnumpy()
        for weight, start, offsets in zip(*found.values(), strict=True):
            best[start:][offsets] = weight
        total += best
        has_all &= best > 0
    return total * has_all
