"""Chooses the steps that `parse --columns` runs."""

from collections.abc import Iterable, Sequence

from jobextract.derive.steps import STEPS as DERIVE_STEPS
from jobextract.normalise.columns import STEPS as NORMALISE_STEPS
from jobextract.schema import Row
from jobextract.schema.steps import Step, needed_for
from jobextract.util.errors import UsageError
from jobextract.util.wording import did_you_mean

EVERY_COLUMN = Row.__struct_fields__


def column_names(typed: str | Iterable[str] | None) -> tuple[str, ...]:
    """Return the columns that a user lists, in their order, or every column.

    >>> column_names(["Title, city", "title"])
    ('title', 'city')
    """
    if typed is None:
        return EVERY_COLUMN
    text = typed if isinstance(typed, str) else ",".join(map(str, typed))
    names = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not names:
        raise UsageError("No column is named. Name some, such as title,company, or leave the option out.")
    for name in names:
        if name not in EVERY_COLUMN:
            raise UsageError(
                f"parse has no column {name!r}.{did_you_mean(name, EVERY_COLUMN)} docs/columns.md lists them."
            )
    return names


def steps_for(columns: Sequence[str]) -> tuple[list[Step], list[Step]]:
    """Return the steps of normalise and of derive that the columns need."""
    needed = needed_for(columns, (*NORMALISE_STEPS, *DERIVE_STEPS))
    return [step for step in needed if step in NORMALISE_STEPS], [step for step in needed if step in DERIVE_STEPS]
