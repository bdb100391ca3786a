"""Tells the user what was concluded about a table, and which columns could hardly be used."""

from collections.abc import Callable, Iterator

from jobextract.normalise.pay.field import read_field
from jobextract.normalise.pay.implied import implied
from jobextract.schema import Context

from ..names import DOUBTFUL
from ..reading.profile import Profile
from . import shapes, times
from .columns import JOINED, Choices
from .context import AMOUNTS, values_of

FEWEST_VALUES = 8


def columns_note(choices: Choices, profile: Profile) -> str:
    taken = ", ".join(
        f"{field.removeprefix('other_')}={(' + ' if field in JOINED else ' or ').join(c.column.name for c in found)}"
        + " (by its values)" * (found[0].meaning.tier == DOUBTFUL)
        for field in sorted(choices, key=lambda field: field != "title")
        if f"other_{field}" not in choices
        if (found := [choice for choice in choices[field] if choice.column.filled])
    )
    return f"{'columns' if profile.has_header else 'no header; columns'}: {taken}"


def context_note(context: Context, dataset: str, amounts: list[str], unit: str | None) -> str:
    country = context.country.value if context.country else None
    parts = [f"data set {dataset}"]
    parts.append(f"country {country} ({context.country.text})" if context.country else "no one country")
    readings = [read_field(amount, country) for amount in amounts]
    bare = [implied(reading, country, context) for reading in readings if reading.salary and not reading.sign]
    if codes := sorted({each.salary.currency or "" for each in bare if each.salary and each.currency_note}):
        parts.append(f"bare amounts in {' or '.join(codes)}" + f", counted in {unit}" * bool(unit))
    periods = [context.period.value] if context.period else context.periods
    if periods and any(reading.salary and not reading.states_period for reading in readings):
        parts.append(f"pay by the {' or '.join(periods)}")
    return "; ".join(parts) + ". To overrule: --dataset, --country, --currency, --period."


def unusable_notes(choices: Choices, country: str | None) -> Iterator[str]:
    """Yield a warning for each main column most of whose values cannot be read."""
    tests: dict[str, tuple[str, Callable[[str], object]]] = {
        "salary": ("pay", lambda value: not shapes.has_digit(value) or any(read_field(value, country)[:2])),
        "location": ("a place", lambda value: shapes.is_place(value, country) or shapes.mode_of(value)),
        "posted": ("a date", shapes.is_date),
    }
    for field, (what, is_usable) in tests.items():
        for column, _ in choices.get(field, [])[: f"other_{field}" not in choices]:
            failed = [value for value in column.values if not is_usable(value)]
            if len(failed) >= max(FEWEST_VALUES, len(column.values) / 2):
                yield (
                    f"most values of {column.name!r}, such as {failed[0][:40]!r}, cannot be read as {what}. If another "
                    f"column has it, pass --column {field}=NAME."
                )
    if not country and not choices.keys() & {"location", "other_location", "city", "country", "salary_currency"}:
        amounts = (read_field(value, None).salary for value in values_of(choices, *AMOUNTS))
        if sum(bool(salary and not salary.currency) for salary in amounts) >= FEWEST_VALUES:
            yield "nothing shows the currency of its pay. Give it with --currency or --country."


def date_notes(choices: Choices, day_first: dict[str, bool], has_scrape_time: bool) -> Iterator[str]:
    dates = values_of(choices, "posted", "expires", "fetched_at")
    if unsure := next((v for v in dates if (mark := times.separator(v)) in ("/", "-") and mark not in day_first), None):
        yield (
            f"nothing shows whether {unsure!r} has the day or the month first, so each ad's country decides, or it "
            "gets no date. Say which with --day-first or --no-day-first."
        )
    is_relative = "days_ago" in choices or any(map(shapes.needs_today, dates))
    if is_relative and not has_scrape_time and "fetched_at" not in choices:
        yield "dates such as '3 days ago' or '3 May' need the day of the scrape. Give it with --fetched-at."
