"""Serving the boards' recorded replies, and searching all that a run leaves behind."""

import gzip
import json
from pathlib import Path

from jobextract.source.registry import source_class

NO_LIMIT = dict.fromkeys(("minute", "hour", "day", "week", "month"), 100_000)


def recorded(shared, name):
    body = (shared / "services/boards" / name).read_bytes()
    return gzip.decompress(body) if name.endswith(".gz") else body


def recorded_json(shared, name):
    return json.loads(recorded(shared, name))


def read_all(visit, *targets, **settings):
    """The rows of one download by title. It must leave no problem, unread field or column that is too often empty."""
    assert visit(*targets, **settings).problems == []
    rows = visit.rows()
    status = visit.workspace.status()["sources"][visit.source]
    assert (status["unread_fields"], status["missed_floors"], status["normalise"]["set_aside"]) == ({}, [], {})
    assert {row["attribution"] for row in rows} <= {source_class(visit.source).attribution}
    return rows


def check(rows, title, /, **expected):
    """The first row whose title begins so has these values. Dates are written as text."""
    row = next(row for row in rows if row["title"].startswith(title))
    assert {name: str(row[name]) if name.endswith("_at") and row[name] else row[name] for name in expected} == expected
    return row


def everything_kept(visit, caplog):
    """Every file of the workspace, decompressed, and the log."""
    import pyarrow.parquet

    parts = [caplog.text.encode()]
    for path in sorted(path for path in Path(str(visit.workspace.store)).rglob("*") if path.is_file()):
        content = path.read_bytes()
        if content.startswith(b"\x1f\x8b"):
            content = gzip.decompress(content)
        elif content.startswith(b"\x28\xb5\x2f\xfd"):
            content = pyarrow.CompressedInputStream(pyarrow.BufferReader(content), "zstd").read()
        elif content.startswith(b"PAR1"):
            content = repr(pyarrow.parquet.read_table(path).to_pylist()).encode()
        parts += [path.name.encode(), content]
    return b"\n".join(parts)
