"""Write the reference pages that come from the code: `python docs/generate.py`."""

import ast
import inspect
import re
import textwrap
from datetime import date, datetime
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import click

import jobextract
from jobextract import analysis, derive, normalise
from jobextract.analysis.statistics import Statistic
from jobextract.cli import COMMANDS, main
from jobextract.cli.export import export
from jobextract.pipeline.run import Report
from jobextract.query.filters import FILTERS
from jobextract.schema import Found, NetworkSettings, Salary
from jobextract.schema.keywords import CrawlKeywords, FileKeywords, ModelKeywords, NetworkKeywords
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

## `changes`

{column_table(TABLES["changes"])}

## `skills`

{column_table(TABLES["skills"])}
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
`normalise`. For the same from a notebook, see [the Python reference](python.md).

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

| Keyword or parameter | Option | Keeps |
| --- | --- | --- |
{lines}
"""


def public_functions() -> dict[str, dict[str, Any]]:
    """By heading, the functions and classes of the Python reference."""

    def with_methods(kind: type) -> dict[str, Any]:
        methods = {name: each for name, each in vars(kind).items() if inspect.isfunction(each) and name[0] != "_"}
        own = {f"{kind.__name__}.{name}": each for name, each in methods.items() if each.__name__ == name}
        return {kind.__name__: kind} | own

    def functions(module: Any) -> dict[str, Any]:
        exported = {name: inspect.unwrap(getattr(module, name)) for name in sorted(module.__all__)}
        return {name: each for name, each in exported.items() if inspect.isfunction(each)}

    return {
        "jobextract": functions(jobextract) | with_methods(jobextract.Workspace),
        "jobextract.analysis": with_methods(analysis.Market) | with_methods(analysis.Figure),
        "jobextract.normalise": functions(normalise),
        "jobextract.derive": functions(derive),
    }


def entry(name: str, subject: Any) -> str:
    """The signature is taken from the source, since Python's versions print annotations differently."""
    function = subject.__init__ if inspect.isclass(subject) else subject
    [node] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    parameters = re.sub(r"^self(, )?", "", ast.unparse(node.args)).replace("=", " = ")
    returns = f" -> {ast.unparse(node.returns)}" if function is subject else ""
    signature = textwrap.fill(f"{name}({parameters}){returns}", 110, subsequent_indent="    ")
    text = re.sub(r"(?ms)^(>>> .*)", r"```python\n\1\n```", inspect.getdoc(subject) or "")
    return f"### `{name}`\n\n```python\n{signature}\n```\n\n{text}"


def record(kind: type) -> str:
    """Describe a statistic or a result by its fields, as the source has them with their comments."""
    fields = [
        line.strip()
        for each in kind.__mro__
        if each.__module__.startswith("jobextract.")
        for line in inspect.getsource(each).splitlines()
        if (field := re.match(r"    (\w+): ", line)) and field[1] in each.__annotations__
    ]
    return "### `{}`\n\n```python\n{}\n```\n\n{}".format(kind.__name__, "\n".join(fields), inspect.getdoc(kind))


def python() -> str:
    def keywords(kind: type) -> str:
        return f"| `{kind.__name__}` | {inspect.getdoc(kind)} | {code(list(kind.__annotations__))} |"

    sections = "\n\n".join(
        "\n\n".join([f"## `{module}`", *(entry(name, each) for name, each in functions.items())])
        for module, functions in public_functions().items()
    )
    statistics = "\n\n".join(map(record, get_args(Statistic)))
    results = "\n\n".join(map(record, (analysis.Result, Found, Salary, Report)))
    lines = "\n".join(map(keywords, (FileKeywords, NetworkKeywords, CrawlKeywords, ModelKeywords)))
    return f"""# Python reference

{MARK}

[Analysing the tables](analysis.md#python) has examples. What stops a call raises `jobextract.JobextractError`.
`StrPath` is a string or a path, `Json` a dict, and `Values` a string with commas or a list.
A `DuckDBPyRelation` is a table whose `.df()` gives a pandas frame.
[Results](#results) describes the other types that you get back.

{sections}

## Statistics

Import these from `jobextract.analysis`, and give one to `Market.measure`: `Pay(by="role", top=10)`.

{statistics}

## Results

{results}

## Keywords

`Filters` are [the filters](filters.md). `EnrichKeywords` are those and `ModelKeywords`.

| Type | Holds | Keywords |
| --- | --- | --- |
{lines}
"""


PAGES = {
    "python.md": python,
    "filters.md": filters,
    "columns.md": columns,
    "commands.md": commands,
    "sources.md": sources,
}

if __name__ == "__main__":
    for page, write in PAGES.items():
        Path(__file__).with_name(page).write_text(write(), encoding="utf-8")
