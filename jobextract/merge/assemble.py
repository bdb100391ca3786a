"""Builds the rows that are new or changed: each part from its posting's best version, then from its best posting."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from jobextract.merge.buckets import in_buckets
from jobextract.merge.candidates import Numbers
from jobextract.merge.invariants import ROW_RULES, broken_row_rules
from jobextract.merge.parts import PART_OF, PARTS, part_of
from jobextract.merge.versions import VersionReader
from jobextract.schema.arrow import arrow_schema, grouped_lists
from jobextract.schema.row import TABLES

VERSIONS_A_BUCKET = 5000  # and the rest of its last row's
# A shard's `fetched_at` may be of a wrong clock, so it comes from the database.
SHARD_COLUMNS = [
    *(column for part in PARTS for column in part.columns if column != "fetched_at"),
    *("evidence", "flags", "text_shingles", "names_employer"),
]

# The versions of the `wanted` rows. `owner` counts those rows, and `place` is the order in which they are assembled.
PLACES = """
SELECT
    version, owner, n, standing, known, is_reposted, is_current, own, versions.whole, fetched_at,
    row_number() OVER (ORDER BY owner, imported, needed.recency DESC) AS place
FROM wanted JOIN posting_facts ON {owned_by} = wanted.id
JOIN needed ON needed.id = posting_facts.id
JOIN versions USING (version)
ORDER BY version
"""
JOB_LISTS = """
WITH own AS (SELECT owner, n, posting_facts.id FROM wanted JOIN posting_facts ON job_id = wanted.id),
listed AS (
    SELECT
        owner,
        list(own.id ORDER BY imported) AS posting_ids,
        list_sort(list_distinct(list(source))) AS sources,
        nullif(array_to_string(list_sort(list_distinct(list(attribution))), ' '), '') AS attribution
    FROM own JOIN postings USING (n)
    GROUP BY owner
),
addresses AS (
    SELECT owner, list_sort(list_distinct(list(url_raw))) AS urls FROM own JOIN versions USING (id) GROUP BY owner
)
SELECT posting_ids, sources, attribution, urls FROM listed JOIN addresses USING (owner) ORDER BY owner
"""


def assemble(
    database: DuckDBPyConnection, name: str, facts: pa.Table, read: VersionReader, scratch: Path
) -> Iterator[pa.Table]:
    """Yield, in batches, the rows of `postings` or of `jobs` that have these facts."""
    if not len(facts):
        return
    is_jobs = name == "jobs"
    database.register("wanted", pa.table({"id": facts["id"], "owner": np.arange(len(facts))}))
    places = database.sql(PLACES.format(owned_by="job_id" if is_jobs else "posting_facts.id")).to_arrow_table()
    if is_jobs:
        facts = _with_columns(facts, database.sql(JOB_LISTS).to_arrow_table())
    buckets = _buckets(places["owner"].to_numpy())
    for rows in in_buckets(_placed(places.append_column("bucket", [buckets]), read), np.bincount(buckets), scratch):
        versions = Versions(database, rows)
        owners = versions.numbers("owner")
        owner_of = owners - owners[0]
        winners = _job_winners(versions, owner_of) if is_jobs else _posting_winners(versions, owner_of)
        yield _table(versions, TABLES[name], winners, owner_of, facts[owners[0] : owners[-1] + 1])


def _buckets(owners: Numbers) -> Numbers:
    """Return each version's bucket. Those of one row stay together."""
    counts = np.bincount(owners)
    _, of_owner = np.unique((counts.cumsum() - counts) // VERSIONS_A_BUCKET, return_inverse=True)
    return of_owner[owners]


def _placed(places: pa.Table, read: VersionReader) -> Iterator[pa.Table]:
    done = 0
    for rows in read(places["version"].to_numpy()):
        yield _with_columns(rows, places.slice(done, len(rows)))
        done += len(rows)


def _with_columns(table: pa.Table, more: pa.Table) -> pa.Table:
    return pa.table(table.columns + more.columns, table.column_names + more.column_names)


class Versions:
    """Holds a bucket's rows, and gives them in order. Copying texts is slow, so a column is sorted only when taken."""

    def __init__(self, database: DuckDBPyConnection, rows: pa.Table) -> None:
        self._database, self._rows, self._order = database, rows, rows["place"].to_numpy().argsort()
        self.evidence, self.flags = (Notes(rows[name].chunk(0), self._order) for name in ("evidence", "flags"))

    def take(self, names: Sequence[str], chosen: Numbers) -> dict[str, pa.ChunkedArray]:
        places, rows = self._order[chosen], self._rows.select(names)
        is_all = np.array_equal(places, np.arange(len(rows)))
        return dict(zip(names, (rows if is_all else rows.take(places)).columns, strict=True))

    def numbers(self, name: str) -> Numbers:
        numbers: Numbers = self._rows[name].to_numpy()[self._order]
        return numbers

    def scores(self, *names: str) -> Numbers:
        """Return the parts' `grade`, `better` or `tie`, by name, part and row."""
        scores = [f"({getattr(part, name)})::INT" for name in names for part in PARTS]
        distinct = list(dict.fromkeys(scores))
        self._database.register("scored", self._rows)
        columns = self._database.sql(f"SELECT {', '.join(distinct)} FROM scored").to_arrow_table().columns
        found = np.array([column.fill_null(0).to_numpy()[self._order] for column in columns])
        return found[list(map(distinct.index, scores))].reshape(len(names), len(PARTS), -1)


def _posting_winners(versions: Versions, posting_of: Numbers) -> Numbers:
    """Choose the version that gives each part of each posting. Versions come latest first."""
    is_current = versions.numbers("is_current")
    return np.array([_best(posting_of, [is_current, grade]) for grade in versions.scores("grade")[0]])


def _job_winners(versions: Versions, job_of: Numbers) -> Numbers:
    """Choose the version that gives each part of each job."""
    grade, better, tie = versions.scores("grade", "better", "tie")
    own, whole, is_current, is_reposted, standing, known = map(
        versions.numbers, ("own", "whole", "is_current", "is_reposted", "standing", "known")
    )
    posting_of = np.cumsum(np.diff(versions.numbers("n"), prepend=-1) != 0) - 1
    structured = versions.evidence.structured()
    by_rules = 1 - versions.flags.rows_with("read_by_model")  # a model fills only what sources and rules left empty
    employer_says = own & is_current & ~is_reposted
    employer_said = own & whole & ~employer_says
    winners = []
    for part in range(len(PARTS)):
        merits = []
        if part != PART_OF["posted_at"] and employer_said.any():  # a job dates from its first ad
            fullness = (grade[part].astype(np.int64) << 32) + better[part]
            said, says = (_most(job_of, fullness, among) for among in (employer_said, employer_says))
            # What the employer has taken back, no copy on a board brings back.
            merits += [~is_reposted, (said > says)[job_of] & employer_says]
        merits += [grade[part], by_rules, better[part], standing, own, structured[part], tie[part], known]
        rows = _best(posting_of, [is_current, grade[part]])
        winners.append(rows[_best(job_of[rows], [merit[rows] for merit in merits])])
    return np.array(winners)


def _most(owner: Numbers, values: Numbers, among: Numbers) -> Numbers:
    """Return each owner's highest value among the chosen items, or -1."""
    most = np.full(owner[-1] + 1, -1)
    np.maximum.at(most, owner[among], values[among])
    return most


def _best(owner: Numbers, merits: Sequence[Numbers]) -> Numbers:
    """Return each owner's item with the highest merits, compared in turn. Of equals it takes the first."""
    telling = [-merit.astype(np.int64) for merit in reversed(merits) if (merit != merit[0]).any()]
    order: Numbers = np.lexsort([*telling, owner])
    return order[np.flatnonzero(np.diff(owner, prepend=-1))]


class Notes:
    """A list column whose items each belong to a part of their row: evidence, or flags."""

    def __init__(self, lists: pa.ListArray, order: Numbers) -> None:
        self.items = lists.flatten()
        self.row = order.argsort()[pc.list_parent_indices(lists).to_numpy()]  # counted in `order`
        self.row_count = len(lists)
        names = self.items
        if pa.types.is_struct(names.type):  # the evidence for a flag goes where the flag does
            names = pc.if_else(pc.equal(names.field("field"), "flags"), names.field("value"), names.field("field"))
        names = names.dictionary_encode()
        self.part = np.array(list(map(part_of, names.dictionary.to_pylist())), np.int64)[names.indices.to_numpy()]

    def structured(self) -> Numbers:
        """Return, by part and row, whether the source gave the value in a field of its own."""
        found = np.zeros((len(PARTS), self.row_count), np.int64)
        marked = pc.equal(self.items.field("method"), "structured").to_numpy(zero_copy_only=False)
        found[self.part[marked], self.row[marked]] = 1
        return found

    def rows_with(self, flag: str) -> Numbers:
        found = np.zeros(self.row_count, np.int64)
        found[self.row[pc.equal(self.items, flag).to_numpy(zero_copy_only=False)]] = 1
        return found

    def of_winners(self, winners: Numbers, owner_of: Numbers) -> tuple[pa.Array, Numbers]:
        """Return the items that stand in the row which gave their part, and their owners."""
        owners = owner_of[self.row]
        kept = np.flatnonzero(winners[self.part, owners] == self.row)
        kept = kept[self.row[kept].argsort(kind="stable")]
        return self.items.take(kept), owners[kept]


def _table(versions: Versions, record: type, winners: Numbers, owner_of: Numbers, facts: pa.Table) -> pa.Table:
    columns: dict[str, pa.ChunkedArray] = {}
    for part, rows in zip(PARTS, winners, strict=True):
        columns |= versions.take(part.columns, rows)
    columns |= dict(zip(facts.column_names, facts.columns, strict=True))
    columns["evidence"] = grouped_lists(len(facts), versions.evidence.of_winners(winners, owner_of))
    kept, owners = versions.flags.of_winners(winners, owner_of)
    afresh = pc.is_in(kept, pa.array(list(ROW_RULES))).to_numpy(zero_copy_only=False)  # judged on the merged values
    columns["flags"] = grouped_lists(len(facts), (kept.filter(~afresh), owners[~afresh]), *broken_row_rules(columns))
    schema = arrow_schema(record)
    return pa.table([columns[name] for name in schema.names], names=schema.names).cast(schema)
