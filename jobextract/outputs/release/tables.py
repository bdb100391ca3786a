"""Writes a table as CSV and as Parquet, and describes both as Frictionless resources."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from jobextract.formats.csv_writer import csv_line
from jobextract.outputs.lines import csv_lines, write_lines
from jobextract.outputs.release.columns import Column
from jobextract.schema import Json
from jobextract.schema.arrow import with_version
from jobextract.workspace.database import connect, parquet
from jobextract.workspace.store import Store

TYPES = {"string": "string", "bool": "boolean", "int64": "integer", "double": "number", "date32[day]": "date"}
MEDIA_TYPES = {"csv": "text/csv", "parquet": "application/vnd.apache.parquet"}


def write_table(folder: Path, name: str, columns: Sequence[Column], batches: Iterable[pa.RecordBatch]) -> int:
    """Write NAME.parquet and from it NAME.csv, and return the number of rows."""
    schema = with_version(pa.schema((column.name, column.type) for column in columns))
    with pq.ParquetWriter(folder / f"{name}.parquet", schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_table(pa.table([column.cleaned(batch[column.name]) for column in columns], schema=schema))
    store = Store(str(folder))
    with connect(store) as database, (folder / f"{name}.csv").open("wb") as file:
        cells = database.sql(f"SELECT {', '.join(map(_cell, columns))} FROM {parquet(store, [f'{name}.parquet'])}")
        file.write(csv_line(schema.names).encode())
        return write_lines(csv_lines(cells), file)


def _cell(column: Column) -> str:
    """Return SQL for a column of the CSV file, in which lists and truth values are JSON."""
    name, is_json = f'"{column.name}"', pa.types.is_list(column.type) or pa.types.is_boolean(column.type)
    return f"to_json({name})::VARCHAR AS {name}" if is_json else name


def resources(folder: Path, name: str, columns: Sequence[Column], about: str, keys: Json) -> list[Json]:
    """Describe a table's two files. The CSV's schema is the codebook of both.

    The Parquet file is declared as a plain file, since frictionless fails on a null time in one.
    """
    schema = {"fields": list(map(_field, columns)), **keys}
    as_csv: Json = {"name": name, "description": about, "profile": "tabular-data-resource", "encoding": "utf-8"}
    as_csv |= _file(folder / f"{name}.csv") | {"dialect": {"delimiter": ","}, "schema": schema}
    as_parquet = {"name": f"{name}-parquet", "description": f"The rows of `{name}`, with their types and exact values."}
    return [as_csv, as_parquet | {"type": "file"} | _file(folder / f"{name}.parquet")]


def _file(path: Path) -> Json:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    kind = path.suffix[1:]
    described = {"path": path.name, "format": kind, "mediatype": MEDIA_TYPES[kind]}
    return described | {"bytes": path.stat().st_size, "hash": f"sha256:{digest}"}


def _field(column: Column) -> Json:
    field: Json = {"name": column.name, "description": column.description}
    if not pa.types.is_list(column.type):
        field["type"] = "datetime" if pa.types.is_timestamp(column.type) else TYPES[str(column.type)]
        return field | ({"constraints": {"enum": list(column.choices)}} if column.choices else {})
    item = column.type.value_type
    if pa.types.is_struct(item):
        field["description"] += f" Each item has: {', '.join(part.name for part in item)}."
    elif column.choices:
        field["description"] += f" Any of: {', '.join(column.choices)}."
    return field | {"type": "array"}
