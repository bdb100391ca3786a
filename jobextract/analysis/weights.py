"""Weights jobs so that their mix of occupations or regions is that of official totals."""

import math
import os
import re
from collections.abc import Mapping
from itertools import dropwhile, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from duckdb import DuckDBPyRelation

from jobextract.query.facts import ISCO_LEVELS, LISTS
from jobextract.query.selection import literals
from jobextract.reference.table_reader import filled_rows
from jobextract.util.errors import BadInput, UsageError
from jobextract.util.progress import log
from jobextract.util.wording import did_you_mean

_RAKING_ROUNDS = 200
_TOLERANCE = 0.01  # of a share of the totals
_WHOLE = re.compile(r"\d+|[1-9]\d{0,2}(?:[.,' ]\d{3})+")  # 800, 30.000, 1 250 000
_DECIMAL_COMMA = re.compile(r",(?=\d\d?$)|(?<=^0),")
_SHAPE = "Give a column or two named as in `jobs`, such as isco_code or region_code, and the total in the last."


class Totals(NamedTuple):
    """Official counts by the values of some columns."""

    columns: list[str]
    counts: dict[str, float]  # by the values, joined with "|"

    @property
    def position(self) -> str:
        """Return SQL for the number of a job's row in the totals, from 1."""
        key = " || '|' || ".join(f'"{column}"::VARCHAR' for column in self.columns)
        return f"list_position([{literals(self.counts)}], {key})"


def read_totals(table: Any, columns: list[str]) -> Totals:
    """Read a CSV or Excel file, a data frame or a mapping of columns to lists. `columns` are those of the jobs."""
    if isinstance(table, str | os.PathLike):
        name = os.fspath(table)
        table = _from_file(name)
    elif hasattr(table, "columns") or (isinstance(table, Mapping) and all(map(np.ndim, table.values()))):
        name, table = "The totals", {column: list(table[column]) for column in getattr(table, "columns", table)}
    else:
        raise UsageError("The totals must be a CSV or Excel file, a data frame or a mapping of columns to lists.")
    if len(table) < 2:
        raise UsageError(f"{name}: there are too few columns. {_SHAPE}")
    *keys, last = table
    codes = [[str(value).strip().removesuffix(".0") for value in table[column]] for column in keys]
    counts: dict[str, float] = {}
    for *values, total in zip(*codes, table[last], strict=False):
        key = "|".join(values)
        counts[key] = counts.get(key, 0) + _total(total, f"{name}: the {last} of {key}")
    if not any(counts.values()):
        raise UsageError(f"{name}: there is no total above 0. {_SHAPE}")
    columns = [_column(column, values, columns, name) for column, values in zip(keys, codes, strict=True)]
    return Totals(columns, {key: count for key, count in counts.items() if count})


def _from_file(path: str) -> dict[str, list[str]]:
    """Return a file's columns that are not empty, without any title above them. The last one has plain numbers."""
    try:
        rows = dropwhile(lambda row: sum(map(bool, row)) < 2, filled_rows(Path(path).read_bytes()))
    except (OSError, BadInput) as error:
        raise UsageError(f"{path} cannot be read as a table of totals: {error}") from None
    table = {name: cells for name, *cells in zip_longest(*rows, fillvalue="") if name or any(cells)}
    for name, totals in list(table.items())[-1:]:
        is_whole = all(map(_WHOLE.fullmatch, totals))
        table[name] = [re.sub(r"\D", "", total) if is_whole else _DECIMAL_COMMA.sub(".", total) for total in totals]
    return table


def weighted(facts: DuckDBPyRelation, selected: str, tables: list[Totals]) -> DuckDBPyRelation:
    """Return `facts` with the weights at which the selected jobs match each table, found by raking.

    A job that a table has no row for gets no weight. Each job's `stratum` is its row in the first table.
    """
    positions = [totals.position for totals in tables]
    cells = facts.filter(selected).aggregate(f"{', '.join(positions)}, count(*)", "ALL").fetchall()
    cells = [cell for cell in cells if None not in cell]
    if not cells:
        example = f"{' and '.join(tables[0].columns)} of {next(iter(tables[0].counts))}"
        raise UsageError(f"No selected job matches the totals. Write their values as the jobs do: none has {example}.")
    *rows, jobs = np.array(cells).T
    targets = [_target(totals, row - 1) * jobs.sum() for totals, row in zip(tables, rows, strict=True)]
    factors, weights = [np.ones(len(target)) for target in targets], jobs.astype(float)
    for _ in range(_RAKING_ROUNDS if len(tables) > 1 else 1):
        for row, target, factor in zip(rows, targets, factors, strict=True):
            step = target / np.where(target > 0, np.bincount(row - 1, weights, len(target)), 1)
            factor *= step
            weights *= step[row - 1]
    if np.abs(np.bincount(rows[0] - 1, weights, len(targets[0])) - targets[0]).max() > _TOLERANCE * jobs.sum():
        raise UsageError("No weights match all these totals at once. Use broader groups, or one table.")
    weight = " * ".join(f"({factor.tolist()}::DOUBLE[])[{at}]" for factor, at in zip(factors, positions, strict=True))
    return facts.select(f"* REPLACE ({weight} AS weight, coalesce({positions[0]}, 0) AS stratum)")


def _target(totals: Totals, rows: Any) -> Any:
    """Return each row's share of the totals, among the rows that have jobs. Warn of the others."""
    counts = np.array(list(totals.counts.values()))
    has_jobs = np.isin(np.arange(len(counts)), rows)
    if not has_jobs.all():
        lacking = [key for key, found in zip(totals.counts, has_jobs, strict=True) if not found]
        part = f"{counts[~has_jobs].sum() / counts.sum():.1%}"
        named = ", ".join(lacking[:8]) + (", …" if len(lacking) > 8 else "")
        log.warning("No job stands for %s of the totals (%s), so the figures describe the rest.", part, named)
    return counts * has_jobs / counts[has_jobs].sum()


def _total(value: Any, what: str) -> float:
    try:
        total = float(value)
    except (TypeError, ValueError):
        total = math.nan
    if not 0 <= total < math.inf:
        raise UsageError(f"{what} is {value!r}. Write a plain number, such as 12500.")
    return total


def _column(column: str, values: list[str], known: list[str], name: str) -> str:
    """Return the jobs' column for one of the totals'. ISCO codes are matched at the level of their length."""
    column = "_".join(str(column).lower().split())
    if column == "isco_code":
        lengths = set(map(len, values))
        if len(lengths) > 1 or not lengths <= {1, 2, 3, 4}:
            raise UsageError(f"{name}: every isco_code needs the same number of digits. Leave out subtotals.")
        return ISCO_LEVELS[lengths.pop() - 1]
    if column not in known or column in LISTS:
        raise UsageError(f"{name}: jobs cannot be weighted by {column!r}.{did_you_mean(column, known)} {_SHAPE}")
    return column
