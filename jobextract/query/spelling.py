"""A filter's values as people type them, turned into the table's own: "germany" is DE, and "k8s" Kubernetes."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from duckdb import DuckDBPyRelation

from jobextract.lexicon import fold
from jobextract.util.progress import log
from jobextract.workspace.database import quoted

FEW = 12  # values; so short a list is shown whole


def as_in_table(rows: DuckDBPyRelation, column: str, typed: list[str]) -> list[str]:
    """One value for each typed one. What no row has stays as typed, with a warning."""
    is_list = rows.select(column).types[0].id == "list"
    values = rows.select(f"unnest({column}) AS value" if is_list else f"{column} AS value").filter("value IS NOT NULL")
    known: dict[str, str] = {}
    spelt = []
    for value in typed:
        if "\0" not in value and values.filter(f"value = {quoted(value)}").limit(1).fetchall():
            spelt.append(value)
            continue
        if not known:
            counted = values.aggregate("value, count(*) AS uses").order("uses, value").fetchall()
            known = {_key(name): name for name, _ in counted}
        found = next((known[key] for key in map(_key, _readings(column, value)) if key in known), None)
        if found is None and not (column == "languages_needed" and len(value) == 2):  # none to leave out: no slip
            log.warning("No job has %r in `%s`.%s", value, column, _suggestion(value, known))
        spelt.append(found or value)
    return spelt


def _key(value: str) -> str:
    """Without case, accents and separators; C, C# and C++ stay apart."""
    return re.sub(r"[\s_-]", "", fold(value))


def _readings(column: str, value: str) -> Iterator[str]:
    """The value, then what the column's own reader makes of it."""
    from jobextract import derive
    from jobextract.normalise import employment_types, parse_location, work_mode
    from jobextract.normalise.place import country_code

    yield value
    words = value.replace("_", " ")
    if column == "country":
        yield country_code(value) or country_code(value.upper()) or value
    elif column in ("city", "region") and (place := parse_location(value)):
        yield getattr(place, column) or value
    elif column == "role":
        yield from (role.id for role in derive.list_roles() if _key(role.name) == _key(value))
        yield from (found.value for found in [derive.find_role(words)] if found)
    elif column == "skills":
        yield from (found.value for found in derive.find_skills(value) if found.text == value.strip())
    elif column == "seniority":
        yield from (found.value for found in [derive.find_seniority(words)] if found)
    elif column == "work_mode":
        yield from (found.value for found in [work_mode(label=words)] if found)
    elif column == "employment_types":
        yield from (found.value for found in employment_types(words))
    elif column == "languages_needed":
        from babel import Locale

        yield from (code for code, name in Locale("en").languages.items() if _key(name) == _key(value))


def _suggestion(value: str, known: dict[str, str]) -> str:
    if near := get_close_matches(_key(value), known, 1, 0.75):
        return f" Did you mean {known[near[0]]}?"
    return f" It holds: {', '.join(sorted(known.values()))}." if 0 < len(known) <= FEW else ""
