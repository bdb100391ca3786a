"""Prints results as text, JSON or aligned columns."""

import re
from collections.abc import Iterable, Sequence

import click

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def printable(text: str) -> str:
    """Replace control characters, with which an ad could send commands to a terminal."""
    return CONTROL_CHARACTERS.sub(" ", text)


def echo(text: str = "", err: bool = False) -> None:
    click.echo(printable(text), err=err)


def echo_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2))


def echo_table(rows: Iterable[Sequence[object]], indent: str = "", widest: int = 48) -> None:
    """Print aligned columns. All but the last are cut at `widest` characters."""
    cells = [[" ".join(("" if cell is None else str(cell)).split()) for cell in row] for row in rows]
    widths = [min(widest, max(map(len, column))) for column in zip(*cells, strict=True)]
    for *first, last in cells:
        fitted = (
            cell.ljust(width) if len(cell) <= width else cell[: width - 1] + "…"
            for cell, width in zip(first, widths, strict=False)
        )
        echo((indent + "  ".join([*fitted, last])).rstrip())
