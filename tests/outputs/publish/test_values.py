"""Any value makes the trip unchanged, but for NUL."""

from datetime import UTC, date, datetime

import duckdb
import psycopg
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from jobextract.outputs.publish.ledger import Ledger
from jobextract.outputs.publish.sync import fetch_published, sync
from jobextract.outputs.publish.tables import Table
from jobextract.outputs.publish.wire import postgres_type

pytestmark = pytest.mark.slow

PIECES = ["\0", "\\", '"', "'", ",", "\n", "\r", "\t", " ", "\n\\.\n", "\\N", "NULL", "{", "}", "u0000", "%s", "é🚲"]
texts = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(max_size=8)
FIELDS = {
    "text": (pa.string(), texts),
    "words": (pa.list_(pa.string()), st.lists(texts, max_size=3)),
    "nested": (pa.list_(pa.struct({"a": pa.string()})), st.lists(st.fixed_dictionaries({"a": texts}), max_size=2)),
    "number": (pa.float64(), st.floats(allow_nan=False)),
    "day": (pa.date32(), st.dates(date(1900, 1, 1))),
    "moment": (pa.timestamp("us", "UTC"), st.datetimes(datetime(1900, 1, 1), timezones=st.just(UTC))),
}
records = st.fixed_dictionaries({name: st.none() | values for name, (_, values) in FIELDS.items()})
NULLS = dict.fromkeys(FIELDS)


def storable(value):
    if isinstance(value, dict):
        return {key: storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(storable, value))
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def test_values_survive_insert_and_update(db, tmp_path):
    schema = pa.schema({"id": pa.string()} | {name: kind for name, (kind, _) in FIELDS.items()})

    @given(st.lists(records, max_size=6))
    @example([NULLS | {"text": "", "words": [], "nested": []}, NULLS | {"words": [""], "nested": [{"a": "\\u0000\0"}]}])
    @example([NULLS, NULLS | {"text": "\n\\.\n", "words": ["NULL"]}])
    def check(rows):
        rows = [{"id": f'{number}",\n\\'} | row for number, row in enumerate(rows)]
        with duckdb.connect() as duck, psycopg.connect(db.url) as postgres:
            duck.register("wanted_trial", pa.Table.from_pylist(rows, schema))
            view = duck.view("wanted_trial")
            table = Table("trial", dict(zip(view.columns, map(postgres_type, view.types), strict=True)), ["id"], [])
            target = Ledger(postgres, None).prepare(table)
            fetch_published(duck, postgres, target, str(tmp_path))
            sync(duck, postgres, target)
        stored = sorted(db.records("trial"), key=lambda row: row["id"])
        assert [{name: row[name] for name in schema.names} for row in stored] == storable(rows)

    db("SET TimeZone = 'UTC'")
    check()
