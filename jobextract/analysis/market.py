"""Defines `Market`, the entry to statistics and charts."""

import os
from copy import copy
from typing import Any, Unpack

from duckdb import BinderException, DuckDBPyRelation
from msgspec import structs

from jobextract.analysis.captions import caption
from jobextract.analysis.charts import CHARTS, Chart
from jobextract.analysis.dataset_names import dataset_names
from jobextract.analysis.figure import Figure
from jobextract.analysis.measure import grouping_columns, measure
from jobextract.analysis.names import label
from jobextract.analysis.panel import PERIOD_LENGTHS
from jobextract.analysis.places import City, cities, with_region_codes
from jobextract.analysis.salary_benchmark import SalaryBenchmark, salary_benchmark
from jobextract.analysis.sample import Sample
from jobextract.analysis.skill_groups import skill_groups
from jobextract.analysis.skill_trends import SkillTrends, skill_trends
from jobextract.analysis.statistics import NOT_STATED, Premium, Result, Statistic
from jobextract.analysis.weights import read_totals, weighted
from jobextract.query.facts import facts
from jobextract.query.filters import FILTERS, Filters
from jobextract.query.selection import condition, filter_errors, literals, load_table, with_currency, without
from jobextract.query.spelling import Speller
from jobextract.util.errors import UsageError
from jobextract.util.progress import log
from jobextract.util.wording import did_you_mean
from jobextract.workspace.finding import HasStore, open_store
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_folder

# Grouping by these columns counts all of a job's places, tells namesakes apart and ignores case. Keys stay names.
_GROUPED_AS = {"city": "place", "region": "regions", "company_industry": "industry"}
_FILTER_OF = {each.column: name for name, each in FILTERS.items() if each.kind in ("any", "all")}
_WRITTEN_IN = {"company_id": "company", "industry": "company_industry"}


class Market:
    """Measures and charts the jobs that pass some filters.

    `jobs` is a workspace, its path, or a table from `jobextract.load`. The filters are those of `load`.
    """

    def __init__(self, jobs: DuckDBPyRelation | HasStore | str | os.PathLike[str], **filters: Unpack[Filters]) -> None:
        self._store: Store | None = None
        if isinstance(jobs, str | os.PathLike | HasStore):
            self._store = jobs.store if isinstance(jobs, HasStore) else open_store(jobs)
            jobs = load_table(self._store, "jobs", {})
        if not isinstance(jobs, DuckDBPyRelation):
            raise UsageError(
                "Market takes a workspace, or what `jobextract.load` returns before `.df()` or `.pl()`. "
                "Narrow that with filters or `.filter(SQL)`."
            )
        self.jobs = jobs
        try:
            self.facts = facts(jobs)
        except BinderException:
            raise UsageError("Market needs the `jobs` table with its columns. Load it without `columns`.") from None
        self._vocabulary = vocabulary_folder(self._store) if self._store else None
        self._speller = Speller(self._vocabulary)
        self._cities: dict[str, City] = {}
        self._dataset_names: dict[str, str] = {}
        self._is_weighted = False
        self._given: Filters = {}  # without a default currency, which depends on the other filters
        self._apply(filters)

    def _apply(self, typed: Filters) -> None:
        self._given = without(self._given, *typed) | self._speller.spell_and_warn(typed, self.facts)
        with filter_errors():
            self.filters = with_currency(self._given, self.facts)
            self.selected()  # a wrong `where` fails here

    def where(self, **filters: Unpack[Filters]) -> "Market":
        """Return the same market with these filters added or replaced."""
        market = copy(self)
        market._apply(filters)
        return market

    def selected(self) -> DuckDBPyRelation:
        """Return the selected jobs, with the derived columns that statistics read."""
        return self.facts.filter(condition(self.filters))

    def weighted(self, *totals: Any) -> "Market":
        """Return the same market with its jobs weighted to official totals, so that every figure has their mix.

        A table is a CSV or Excel file, a data frame or a mapping of columns to lists. Its last column holds the totals,
        and the others are named as in `jobs` (`isco_code`, `region_code`). With several tables, the weights match each.
        """
        if not totals:
            raise UsageError("Give a table of totals, such as a CSV file with the columns isco_code and vacancies.")
        market = copy(self)
        tables = [read_totals(table, self.facts.columns) for table in totals]
        market.facts = weighted(facts(self.jobs), condition(self.filters), tables)
        market._is_weighted = True
        return market

    def measure(self, statistic: Statistic) -> Result:
        """Evaluate a `Share`, `Pay`, `Premium`, `Histogram` or `Trend` over the selected jobs."""
        checked = self._checked(statistic)
        jobs = with_region_codes(self.facts) if "region_codes" in grouping_columns(checked) else self.facts
        result = measure(jobs, checked, self.filters, self._vocabulary)
        for field, name, option in ("key", "label", "by"), ("group", "group_label", "within"):
            column = getattr(checked, option, None) or (field == "group" and result.period)
            if not column or not result.rows or field not in result.rows[0]:
                continue
            is_named = field == "key" and isinstance(getattr(checked, "keys", None), dict)
            labels = self.labels("" if is_named else column, list({row[field] for row in result.rows}))
            for row in result.rows:
                row[name] = labels[row[field]]
                if column == "place" and field == "key" and (city := self.cities().get(row[field])):
                    row["longitude"], row["latitude"] = city.longitude, city.latitude
                if getattr(statistic, option, None) in _GROUPED_AS and column != getattr(statistic, option):
                    row[field] = row[name]
        result.caption = caption(checked, result, list(self.labels("dataset", result.datasets).values()))
        return result

    def _checked(self, statistic: Statistic) -> Statistic:
        """Return the statistic with its columns checked, and its filters and keys in the table's spelling."""
        if isinstance(statistic, type):
            raise UsageError(f"Give a statistic, not its class: {statistic.__name__}(...).")
        if not isinstance(statistic, Statistic):
            raise UsageError(f"Give a statistic, such as Share(by='role'), not {statistic!r:.60}.")
        changes: dict[str, Any] = {}
        for field in "by", "within", "part":
            if name := getattr(statistic, field, None):
                self._require_column(name, field)
                changes[field] = _GROUPED_AS.get(name, name)
                if name == "region_code" and field != "part" and not self._is_weighted:  # totals count a job once
                    changes[field] = "region_codes"
        if isinstance(statistic, Premium):
            controls: Any = statistic.controls
            changes["controls"] = (controls,) if isinstance(controls, str) else tuple(controls)
            for name in changes["controls"]:
                self._require_column(name, "controls")
        for option in "top", "top_within", "pairs", "bands", "months":
            if (count := getattr(statistic, option, None)) is not None and not (isinstance(count, int) and count > 0):
                raise UsageError(f"`{option}` takes a whole number above 0, not {count!r}.")
        if period := getattr(statistic, "period", None):
            _require(period, list(PERIOD_LENGTHS), "period", "Give month, quarter or year.")
        if statistic.where:
            changes["where"] = with_currency(self._speller.spell(statistic.where, self.facts)[0], self.selected())
        if (keys := getattr(statistic, "keys", None)) and (by := getattr(statistic, "by", None)):
            if isinstance(keys, dict):
                changes["keys"] = {name: self._spelled(by, values) for name, values in keys.items()}
            else:
                changes["keys"] = self._spelled(by, keys)
        return structs.replace(statistic, **changes)

    def _require_column(self, name: str, option: str) -> None:
        if not isinstance(name, str):
            raise UsageError(f"`{option}` takes one column. For two, give `by` and `within`.")
        if name == "skill_categories" and option in ("by", "within"):
            return
        types = dict(zip(self.facts.columns, map(str, self.facts.types), strict=True))
        hint = "docs/columns.md and docs/analysis.md list them, and the latter shows how to add one of your own file's."
        _require(name, [*types, "skill_categories"], "column", hint)
        if name not in types or "(" in types[name] or (option == "controls" and "[" in types[name]):
            raise UsageError(f"`{option}` cannot take {name!r}, which holds several values for each job.")

    def _spelled(self, column: str, typed: Any) -> list[Any]:
        """Return values of a column as the table writes them, and warn of those that no job has."""
        keys = [typed] if isinstance(typed, str) else list(typed)
        if column == "skill_categories":
            for key in keys:
                _require(key, list(skill_groups(self._vocabulary)), "skill category", "The `skills` table has them.")
            return keys
        if column == "city":  # a name, or a label that tells namesakes apart
            places = {city.label: key for key, city in self.cities().items()}
            names = [name for key in keys for name in ([key] if key in places else self._spelled("cities", key))]
            return [
                key
                for name in names
                for shown, key in places.items()
                if name == shown or (name not in places and key.startswith(f"{name}, "))
            ]
        column = _GROUPED_AS.get(column, column)
        if name := _FILTER_OF.get(column):
            stated = [str(key) for key in keys if key != NOT_STATED]
            spelled: Any = self._speller.spell_and_warn({name: stated}, self.facts)
            return [*dict.fromkeys(spelled.get(name, [])), *[NOT_STATED] * (NOT_STATED in keys)]
        known = {str(key).lower(): key for key in Sample.load(self.facts, [column]).answers(column).keys}
        for key in keys:
            if str(key).lower() not in known:
                log.warning("No job has %r in `%s`.%s", key, column, did_you_mean(str(key), known))
        return list(dict.fromkeys(known.get(str(key).lower(), key) for key in keys))

    def salary_benchmark(self) -> SalaryBenchmark:
        """Return percentiles of stated yearly pay. For one occupation or role, add US wages if `bls-oews` is loaded."""
        return salary_benchmark(self.facts, self.filters, self._store)

    def skill_trends(self, window: str = "30d") -> SkillTrends:
        """Return the skills of the selection's latest 7d, 30d, 90d or 365d, compared with a month and a year before."""
        return skill_trends(self.facts, self.filters, window)

    def chart(self, chart: str | Chart) -> Figure:
        """Return the figure for one of `CHARTS`, by name, or for a `Chart` of your own."""
        if isinstance(chart, str):
            _require(chart, list(CHARTS), "chart", "jobextract.analysis.CHARTS lists them.")
            chart = CHARTS[chart]
        return Figure(chart, self.measure(chart.statistic))

    def cities(self) -> dict[str, City]:
        """Return the name and coordinates of each value of `place`."""
        if not self._cities:
            self._cities.update(cities(self.jobs))
        return self._cities

    def labels(self, column: str, keys: list[str]) -> dict[str, str]:
        """Return the display name of each of these values. An employer or industry gets its commonest spelling."""
        labels = {key: label(column, key) for key in keys}
        if column == "place":
            labels |= {key: city.label for key in keys if (city := self.cities().get(key))}
        elif column == "dataset" and keys:
            if not self._dataset_names:
                self._dataset_names.update(dataset_names(self.facts))
            labels = {key: self._dataset_names.get(key, key) for key in keys}
        elif column in _WRITTEN_IN and keys:
            written = _WRITTEN_IN[column]
            named = self.facts.filter(f"{column} IN ({literals(keys)}) AND {written} IS NOT NULL")
            spellings = named.aggregate(f"{column} AS key, {written} AS name, count(*) AS jobs", "key, name")
            labels |= {key: name for key, name, _ in spellings.order("name != lower(name), jobs, name DESC").fetchall()}
        return labels


def _require(name: str, known: list[str], kind: str, hint: str) -> None:
    if name not in known:
        raise UsageError(f"There is no {kind} {name!r}.{did_you_mean(name, known)} {hint}")
