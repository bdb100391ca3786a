"""Formats rows as CSV inside DuckDB, for speed. A test holds the result equal to that of `formats/csv_writer.py`."""

from duckdb import DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from jobextract.formats.csv_writer import FORMULA, LIST_SEPARATOR
from jobextract.workspace.database import quoted

_SPACE = r"[\s\v\x1c-\x1f\x85\p{Z}]"  # Python's \s
_FORMULA = quoted("^(?:{})".format(FORMULA.pattern.replace(r"\s", _SPACE)))


def csv_lines(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    """Return one column that holds each row as a line, with its end."""
    names = ['"{}"'.format(name.replace('"', '""')) for name in rows.columns]
    columns = list(zip(names, rows.types, strict=True))
    texts = rows.select(", ".join(f"{_text(name, kind)} AS {name}" for name, kind in columns))
    fields = ", ',', ".join(_field(name, kind) for name, kind in columns)
    if len(names) == 1:  # readers skip an empty line
        fields = f"""coalesce(nullif({fields}, ''), '""')"""
    return texts.select(f"concat({fields}, '\r\n')")


def _text(name: str, kind: DuckDBPyType) -> str:
    if kind == "VARCHAR[]":
        return f"array_to_string({name}, {quoted(LIST_SEPARATOR)})"
    match kind.id:
        case "list" | "map":
            return f"if({'len' if kind.id == 'list' else 'cardinality'}({name}) > 0, to_json({name})::VARCHAR, NULL)"
        case "boolean":
            return f"CASE {name} WHEN true THEN 'True' WHEN false THEN 'False' END"
        case "double":
            return f"if({name} = trunc({name}) AND abs({name}) < 1e18, {name}::BIGINT::VARCHAR, {name}::VARCHAR)"
        case "timestamp with time zone":
            return f"strftime(make_timestamp(epoch_us({name})), '%Y-%m-%dT%H:%M:%SZ')"
    return f"{name}::VARCHAR"


def _field(name: str, kind: DuckDBPyType) -> str:
    if kind.id not in ("varchar", "list", "map"):
        return name
    guard = f"if(regexp_matches({name}, {_FORMULA}), '''', '')"
    is_special = " OR ".join(f"contains({name}, '{sign}')" for sign in ',\n"\r')
    return f"""if({is_special}, concat('"', {guard}, replace({name}, '"', '""'), '"'), {guard} || {name})"""
