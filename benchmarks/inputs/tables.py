"""Tables in a state that files of ads cannot bring about."""

import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from jobextract import Workspace
from jobextract.workspace.tables import publish, require_tables


def copy_tables(workspace, folder):
    return Workspace(shutil.copytree(workspace, folder, ignore=shutil.ignore_patterns("raw", "cache")))


def set_column(workspace, table, column, value):
    """Give every row of a published table this value."""
    tables = require_tables(workspace.store)
    path = Path(workspace.store.url(tables.path(table)))
    with pq.ParquetFile(path) as old, pq.ParquetWriter(f"{path}.new", old.schema_arrow, compression="zstd") as new:
        for group in map(old.read_row_group, range(old.num_row_groups)):
            values = pa.array([value] * len(group), group[column].type)
            new.write_table(group.set_column(group.column_names.index(column), column, values))
    Path(f"{path}.new").replace(path)
    tables.sizes[table] = path.stat().st_size
    publish(workspace.store, tables)
