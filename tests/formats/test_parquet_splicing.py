import random
from contextlib import nullcontext

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from jobextract.formats import parquet_splicing
from jobextract.formats.parquet_splicing import SplicingWriter


def table(size, seen):
    return pa.table(
        {
            "text": [f"wörds {number} of {seen}" * (number % 50) or None for number in range(size)],
            "blank": pa.nulls(size, pa.string()),
            "seen": [seen] * size,
            "places": [[{"city": f"Town {n}", "far": n > 1, "size": n / 3}] * (n % 3) for n in range(size)],
            **{f"more_{n}": [n % 2 == 0] * size for n in range(20)},  # a longer list has a longer head
        },
        schema=None if size == 3 else table(3, 0).schema,
    )


def written(path, groups, seen, earlier=None):
    with path.open("wb") as file, earlier.open("rb") if earlier else nullcontext() as before:
        writer = SplicingWriter(file, table(3, 0).schema, ["text", "blank"], before)
        for pieces in groups:
            writer.write(pieces, pa.table({"seen": [seen] * sum(map(len, pieces))}))
        writer.finish()
    return path


def expected(groups, seen, earlier):
    pieces = [piece for pieces in groups for piece in pieces]
    parts = (earlier[each.start : each.stop] if isinstance(each, range) else each.to_pylist() for each in pieces)
    return [row | {"seen": seen} for part in parts for row in part]


def test_three_readers_find_old_and_new_rows_in_their_new_places(tmp_path):
    first = [[table(3, 1)], [table(1000, 2)], [table(1000, 3)], *[[table(3, 4)]] * 16]
    old = written(tmp_path / "old", first, 1)
    groups = [
        [table(5, 7)],
        [range(3, 1003)],
        [range(1003, 1400), table(1, 8), range(1401, 2004), table(3, 9)],
        *([range(start, start + 3)] for start in range(2006, 2051, 3)),
    ]
    new = written(tmp_path / "new", groups, -2, old)
    rows = expected(groups, -2, expected(first, 1, []))
    assert pq.read_table(new).to_pylist() == polars.read_parquet(new).to_dicts() == rows
    assert duckdb.read_parquet(str(new)).to_arrow_table().to_pylist() == rows
    assert len(duckdb.read_parquet(str(new)).filter("seen = -2")) == len(rows)  # by the new statistics


def test_a_changed_text_costs_only_its_page(tmp_path, monkeypatch):
    old = written(tmp_path / "old", [[table(3000, 1)]], 1)
    sizes, encoded = [], parquet_splicing.encoded

    def counted(rows, **options):
        sizes.extend([len(rows)] * ("text" in rows.column_names))
        return encoded(rows, **options)

    monkeypatch.setattr(parquet_splicing, "encoded", counted)
    written(tmp_path / "new", [[range(1500), table(1, 2), range(1501, 3000)]], 2, old)
    assert 100 < sum(sizes) < 200


@pytest.mark.slow
def test_many_generations_of_random_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_splicing, "PAGE_BYTES", 2000)
    draw, path = random.Random(1), written(tmp_path / "0", [[table(400, 0)]], 0)
    for night in range(1, 20):
        rows = pq.read_table(path).to_pylist()
        groups, cuts = [], sorted(draw.sample(range(1, len(rows)), 8))
        for start, end in zip([0, *cuts], [*cuts, len(rows)], strict=True):
            groups += [[]] * (not groups or draw.random() < 0.3)
            groups[-1].append(table(draw.randint(1, 90), night) if draw.random() < 0.3 else range(start, end))
        path = written(tmp_path / str(night), groups, night, path)
        assert duckdb.read_parquet(str(path)).to_arrow_table().to_pylist() == expected(groups, night, rows)


def test_a_file_without_rows_has_its_columns(tmp_path):
    assert pq.read_table(written(tmp_path / "empty", [], 0)).schema == table(3, 0).schema
