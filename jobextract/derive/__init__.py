"""Derived fields: what an ad's text says of skills, role, level, requirements and benefits.

`derive(row)` fills them all. Each is also a plain function that takes None, NaN and "" without raising.

How a field plugs in:

1. Its words go in `words/<kind>.txt`, or in several files `words/<kind>/*.txt` (the format is in
   `vocabulary.py`). Every such file joins the one automaton, and a user's file of the same name extends it.
2. Its module has a function `fill(row: Row, ad: Ad) -> None` that sets columns and calls `row.cite`.
   `ad.body` and `ad.title` are `Scan`s (see `scanning.py`): `ad.body.hits("<kind>")` lists the whole-word hits
   in order; `section_at`, `sentence` and `is_optional` tell where one stands. Run patterns only near hits.
3. One line in `fields.py` lists that function.
4. Its notebook function calls `scan(text, vocabulary_folder)` and is exported below.
"""

from typing import TYPE_CHECKING

from jobextract.lazy import lazy_exports

if TYPE_CHECKING:
    from jobextract.derive.fields import derive as derive

__getattr__, __all__ = lazy_exports(
    __name__,
    {
        "fields": ["derive"],
    },
)
