"""Write the reference pages that come from the code: `python docs/generate.py`."""

import re
from datetime import date, datetime
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import click

from jobextract.cli import COMMANDS, main
from jobextract.cli.export import export
from jobextract.query.filters import FILTERS
from jobextract.schema import NetworkSettings
from jobextract.schema.row import TABLES, Row
from jobextract.source.catalogue import describe_sources

MARK = "<!-- Written by docs/generate.py. -->"
NAMES = {str: "text", bool: "boolean", int: "integer", float: "number", date: "date", datetime: "time"}


def by_hand(page: str) -> str:
    return Path(__file__).with_name(page).read_text("utf-8").partition(MARK)[0]


def code(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def type_name(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return type_name(next(argument for argument in arguments if argument is not NoneType))
    if origin is Literal:
        return ", ".join(f"`{value}`" for value in arguments)
    if origin is list:
        return f"list of {type_name(arguments[0])}"
    if origin is dict:
        return "map of text"
    return NAMES.get(hint) or f"({', '.join(f'`{name}`' for name in hint.__struct_fields__)})"


def column_table(record: type, without: tuple[str, ...] = ()) -> str:
    hints = {name: get_args(hint) for name, hint in get_type_hints(record, include_extras=True).items()}
    lines = (f"| `{name}` | {type_name(hint)} | {doc} |" for name, (hint, doc) in hints.items() if name not in without)
    return "\n".join(["| Column | Type | Holds |", "| --- | --- | --- |", *lines])


def columns() -> str:
    shared = Row.__struct_fields__
    return f"""# Columns

{MARK}

`postings` has a row per ad, updated when the ad is seen again. `jobs` has a row per vacancy. What an ad does not
state is null or an empty list. Dates are ISO 8601 and times UTC. Later releases may add columns and flags.

In CSV and xlsx a list of words is joined by `; `, anything nested is JSON, and null is an empty cell. CSV starts with
the byte-order mark by which Excel knows UTF-8, and a text that a spreadsheet would run as a formula gets an apostrophe
before it. xlsx cuts a cell at Excel's 32,767 characters. JSON Lines and Parquet keep every value as it is.

## `jobs` and `postings`

{column_table(Row)}

## `jobs` only

{column_table(TABLES["jobs"], shared)}

## `postings` only

{column_table(TABLES["postings"], shared)}

## `companies`

{column_table(TABLES["companies"])}
"""


def help_of(*path: str) -> str:
    command: Any = main
    context = click.Context(main, info_name="jobextract", terminal_width=110, help_option_names=["-h", "--help"])
    for name in path:
        command = command.get_command(context, name)
        context = click.Context(command, context, name)
    text = re.sub(r"(\n\nOptions:(?=\n  -h,))?\n  -h, --help .*", "", command.get_help(context))
    return f"```text\n{text}\n```"


def commands() -> str:
    paths = []
    for name in COMMANDS:
        subcommands = getattr(main.get_command(click.Context(main), name), "commands", {})
        paths += [(name,), *((name, subcommand) for subcommand in subcommands)]
    sections = "\n\n".join(f"## {' '.join(path)}\n\n{help_of(*path)}" for path in paths)
    return f"""# Commands

{MARK}

Data goes to standard output; progress and summaries go to standard error. The exit status is 0 when all is done,
1 when something failed (what succeeded is kept), 2 for wrong usage and 130 after Ctrl-C. `normalize` is accepted for
`normalise`. For the same from a notebook, see [Python](analysis.md#python).

{help_of()}

{sections}
"""


def sources() -> str:
    """Only what follows the mark is generated."""

    def line(source: dict[str, Any]) -> str:
        own = [name for name in source["settings"] if name not in NetworkSettings.__struct_fields__]
        return f"| `{source['name']}` | {source['summary']} | {code(own)} | {code(source['secrets'])} |"

    lines = "\n".join(map(line, describe_sources({})))
    return f"""{by_hand("sources.md")}{MARK}

`jobextract run SOURCE --help` explains a source's targets and settings. Those that download also have
[the network settings](configuration.md#network-settings).

| Source | What it is | Its own settings | Secrets |
| --- | --- | --- | --- |
{lines}
"""


def filters() -> str:
    """Only what follows the mark is generated."""
    options = {option.name: [*option.opts, *option.secondary_opts] for option in export.params}
    lines = "\n".join(f"| `{name}` | {code(options[name])} | {each.help} |" for name, each in FILTERS.items())
    return f"""{by_hand("filters.md")}{MARK}

| Keyword or parameter | Option | The job |
| --- | --- | --- |
{lines}
"""


PAGES = {"filters.md": filters, "columns.md": columns, "commands.md": commands, "sources.md": sources}

if __name__ == "__main__":
    for page, write in PAGES.items():
        Path(__file__).with_name(page).write_text(write(), encoding="utf-8")
