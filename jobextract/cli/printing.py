"""Prints a query's rows as a table, CSV or JSON."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

import click

from jobextract.cli.output import echo_table, printable
from jobextract.util.progress import log

F = TypeVar("F", bound=Callable[..., Any])
Record = dict[str, Any]

TABLE_ROWS = 1000
CELL_CHARS = 60
UNESCAPED_CONTROLS = re.compile(r"[\x7f-\x9f]")  # JSON escapes only those below the space


def format_options(command: F) -> F:
    options = [
        click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), help="[default: table]"),
        click.option("--csv", "as_csv", is_flag=True, help="Short for --format csv."),
        click.option("--json", "as_json", is_flag=True, help="Short for --format json."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def chosen_format(form: str | None, as_csv: bool, as_json: bool) -> str:
    named = {name for name in (form, as_csv and "csv", as_json and "json") if name}
    if len(named) > 1:
        raise click.UsageError(f"Choose one format, not {' and '.join(sorted(named))}.")
    return named.pop() if named else "table"


def print_rows(columns: Sequence[str], records: Iterable[Record], form: str) -> None:
    {"table": _print_table, "csv": _print_csv, "json": _print_json}[form](columns, records)


def json_text(value: object) -> str:
    import msgspec

    text = msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode(value).decode()
    return UNESCAPED_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def _print_json(_columns: Sequence[str], records: Iterable[Record]) -> None:
    before = "["
    for record in records:
        click.echo(before + json_text(record), nl=False)
        before = ",\n "
    click.echo("[]" if before == "[" else "]")


def _print_csv(columns: Sequence[str], records: Iterable[Record]) -> None:
    from jobextract.formats.csv_writer import csv_field, csv_line, flat

    def field(value: Any) -> str:
        value = flat(value)
        return csv_field(printable(value) if isinstance(value, str) else value)

    sys.stdout.write(csv_line(map(field, columns), "\n"))
    sys.stdout.writelines(csv_line(map(field, record.values()), "\n") for record in records)


def _print_table(columns: Sequence[str], records: Iterable[Record]) -> None:
    rows = [[_shown(value) for value in record.values()] for record in islice(records, TABLE_ROWS + 1)]
    header = [_shown(name) for name in columns]
    rule = ["-" * max(map(len, column)) for column in zip(header, *rows[:TABLE_ROWS], strict=True)]
    echo_table([header, rule, *rows[:TABLE_ROWS]], widest=CELL_CHARS)
    if len(rows) > TABLE_ROWS:
        log.warning("These are the first %s rows. --csv or --json prints them all.", f"{TABLE_ROWS:,}")
    else:
        log.info("%s %s", f"{len(rows):,}", "row" if len(rows) == 1 else "rows")


def _shown(value: Any) -> str:
    from jobextract.formats.csv_writer import flat

    if isinstance(value, datetime):
        value = f"{value:%Y-%m-%d %H:%M:%S}"
    elif isinstance(value, float | Decimal):
        value = f"{value:.12g}"
    text = "" if (value := flat(value)) is None else " ".join(printable(str(value)).split())
    return text if len(text) <= CELL_CHARS else text[: CELL_CHARS - 1] + "…"
