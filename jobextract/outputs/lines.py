"""Formats rows as lines of CSV or JSON inside DuckDB, for speed. Tests hold them equal to those that Python writes."""

from typing import BinaryIO

from duckdb import DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from jobextract.formats.csv_writer import FORMULA, LIST_SEPARATOR
from jobextract.query.views import BATCH
from jobextract.workspace.database import quoted

_SPACE = r"[\s\v\x1c-\x1f\x85\p{Z}]"  # Python's \s
_FORMULA = quoted("^(?:{})".format(FORMULA.pattern.replace(r"\s", _SPACE)))


def write_lines(lines: DuckDBPyRelation, file: BinaryIO) -> int:
    """Write the result of `csv_lines` or `json_lines`, and return the number of lines."""
    count = 0
    for batch in lines.to_arrow_reader(BATCH):
        file.write(batch[0].buffers()[2])  # Arrow holds a column's strings end to end
        count += len(batch)
    return count


def json_lines(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    """Return one column that holds each row as a JSON object, with its line's end."""
    values = (f"{name} := {_json_value(name, kind)}" for name, kind in _columns(rows))
    return rows.select(f"concat(to_json(struct_pack({', '.join(values)})), '\n')")


def csv_lines(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    """Return one column that holds each row as a line, with its end."""
    columns = _columns(rows)
    texts = rows.select(", ".join(f"{_text(name, kind)} AS {name}" for name, kind in columns))
    fields = ", ',', ".join(_field(name, kind) for name, kind in columns)
    if len(columns) == 1:  # readers skip an empty line
        fields = f"""coalesce(nullif({fields}, ''), '""')"""
    return texts.select(f"concat({fields}, '\r\n')")


def _columns(rows: DuckDBPyRelation) -> list[tuple[str, DuckDBPyType]]:
    names = ['"{}"'.format(name.replace('"', '""')) for name in rows.columns]
    return list(zip(names, rows.types, strict=True))


def _json_value(name: str, kind: DuckDBPyType) -> str:
    match kind.id:
        case "double":
            return f"if(isfinite({name}), {name}, NULL)"
        case "timestamp with time zone":
            return f"replace(strftime(make_timestamp(epoch_us({name})), '%Y-%m-%dT%H:%M:%S.%fZ'), '.000000', '')"
    return name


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
