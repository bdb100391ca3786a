"""Gives jobs and their postings the values under `[jobs]` in corrections.toml."""

from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from jobextract.merge.corrected_values import checked_value
from jobextract.merge.corrections import Corrections, posting_numbers
from jobextract.merge.dependent_columns import Dependents
from jobextract.merge.inputs import CORRECTIONS
from jobextract.normalise.company import company_id
from jobextract.normalise.words import as_text
from jobextract.schema import Evidence, Json, Row
from jobextract.schema.arrow import arrow_schema, from_arrow, replace_rows, to_arrow
from jobextract.util.errors import UsageError
from jobextract.util.limits import LINE_CHARS
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_folder

FACTS = ("posting_facts", "job_facts")
MEMBERS = """
    SELECT named.n, list(id) FROM clusters AS named JOIN clusters AS other USING (cluster)
    JOIN postings ON postings.n = other.n WHERE named.n IN ? GROUP BY named.n
"""
# A stated status stands. Otherwise a corrected deadline decides whether an ad that is not closed has expired.
STATUSES = """
    UPDATE {facts} SET
        status = new_status,
        closed_at = CASE WHEN new_status = 'closed' THEN new.closed_at END,
        live = new.is_live
    FROM (
        SELECT
            id,
            coalesce(stated, CASE
                WHEN status = 'closed' THEN status
                WHEN deadline < getvariable('as_of')::DATE THEN 'expired'
                WHEN status = 'expired' THEN 'unknown'
                ELSE status
            END) AS new_status,
            coalesce(closed_at, last_seen, getvariable('as_of')) AS closed_at,
            stated IS NOT DISTINCT FROM 'open' OR new_status IN ('open', 'unknown') AND coalesce(
                live OR last_seen >= getvariable('as_of') - to_days(getvariable('live_days')), false
            ) AS is_live
        FROM {facts} JOIN corrected_statuses USING (id)
    ) AS new
    WHERE {facts}.id = new.id
"""


def checked_jobs(store: Store, corrections: Corrections) -> dict[str, Json]:
    """Return each entry's values as the table spells them, or raise an error that names the entry."""
    folder, checked = vocabulary_folder(store), {}
    for name, values in corrections.jobs.items():
        try:
            if misplaced := sorted(values.keys() & set(Corrections.__struct_fields__)):
                raise ValueError(f"`{misplaced[0]}` must stand above the first [jobs] table.")
            checked[name] = {column: checked_value(column, value, folder) for column, value in values.items()}
        except ValueError as error:
            raise UsageError(f"{store.url(CORRECTIONS)}, job {name}: {error}") from None
    return checked


class FieldCorrections:
    """Is made once the postings are clustered. Where two entries concern one job, the later wins."""

    def __init__(self, database: DuckDBPyConnection, store: Store, corrections: Corrections) -> None:
        self._database, self._vocabulary_folder = database, vocabulary_folder(store)
        self._values: dict[str, Json] = {}  # by posting id, which is also how a job is known
        if not (entries := checked_jobs(store, corrections)):
            return
        [numbers] = posting_numbers(database, [list(entries)])
        members = dict(database.execute(MEMBERS, [[n for named in numbers for n in named] or [-1]]).fetchall())
        for named, values in zip(numbers, entries.values(), strict=True):
            for posting in (posting for n in named for posting in members[n]):
                self._values[posting] = self._values.get(posting, {}) | values
        self._correct_employers()

    def _correct_employers(self) -> None:
        """Let `remove --company` go by the corrected name."""
        named = {key: company_id(values["company"]) for key, values in self._values.items() if "company" in values}
        new = pa.table([list(named), list(named.values())], schema=pa.schema({"id": "string", "firm": "string"}))
        self._database.register("corrected_employers", new)
        self._database.execute(
            "UPDATE postings SET company_id = firm FROM corrected_employers c WHERE postings.id = c.id"
        )

    def correct_facts(self) -> None:
        """Bring the facts of jobs.sql into line, from which the rows take their status and fingerprints."""
        if self._values:
            self._correct_fingerprints()
            self._correct_statuses()

    def _correct_fingerprints(self) -> None:
        """A posting's values may come through a removed copy, which no fingerprint covers."""
        given = pa.table({"id": list(self._values), "given": list(map(repr, self._values.values()))})
        self._database.register("given", given)
        for facts in FACTS:
            self._database.execute(
                f"UPDATE {facts} SET fingerprint = hash(fingerprint, given) FROM given g WHERE {facts}.id = g.id"
            )

    def _correct_statuses(self) -> None:
        rows = [
            {"id": posting, "stated": values.get("status"), "deadline": values.get("expires_at")}
            for posting, values in self._values.items()
            if values.keys() & {"status", "expires_at"}
        ]
        if rows:
            schema = pa.schema({"id": "string", "stated": "string", "deadline": "date32"})
            self._database.register("corrected_statuses", pa.Table.from_pylist(rows, schema))
            for facts in FACTS:
                self._database.execute(STATUSES.format(facts=facts))

    def __call__(self, batch: pa.Table) -> pa.Table:
        """Correct a batch. It runs before the other joiners, which read its values, and after, as they fill blanks."""
        if not self._values:
            return batch
        is_corrected = pc.is_in(batch["id"].combine_chunks(), pa.array(self._values.keys(), pa.string()))
        if not (numbers := pc.indices_nonzero(is_corrected).to_pylist()):
            return batch
        rows = from_arrow(batch.select(arrow_schema(Row).names).take(numbers), Row)
        for row in rows:
            self._correct(row, self._values[row.id])
        return replace_rows(batch, numbers, to_arrow(rows, Row))

    def _correct(self, row: Row, values: Json) -> None:
        changed = list(values)
        if any(entry.method == "correction" for entry in row.evidence):  # the second time; a city has its English name
            changed = [column for column in values if column != "city" and getattr(row, column) != values[column]]
        row.evidence = [entry for entry in row.evidence if entry.field not in changed]
        for column in changed:
            setattr(row, column, values[column])
            row.evidence += [Evidence(column, item, CORRECTIONS, "correction") for item in _texts(values[column])]
        Dependents(row, values, changed, self._vocabulary_folder).update()


def _texts(value: Any) -> list[str]:
    """Return a value as evidence gives it: a text for each item of a list, and an empty one for no value."""
    items = value if isinstance(value, list) else [value]
    firsts = (item if not isinstance(item, msgspec.Struct) else msgspec.structs.astuple(item)[0] for item in items)
    return [as_text(item)[:LINE_CHARS] for item in firsts] or [""]
