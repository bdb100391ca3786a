"""Builds the prompt from the column reference, and finds the query in the reply. No row is sent."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import duckdb

from jobextract.derive import list_roles
from jobextract.extract.quotes import json_object
from jobextract.llm.prompts import TEXT, Prompt, optional, record
from jobextract.query.facts import MAY_SPONSOR
from jobextract.schema import Row
from jobextract.schema.arrow import arrow_schema
from jobextract.schema.row import TABLES
from jobextract.util.errors import JobextractError
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_folder

FENCED = re.compile(r"```(?:sql)?(.+?)```", re.DOTALL | re.IGNORECASE)


def sql_prompt(store: Store, template: Path) -> Prompt:
    lines = ["Columns of both jobs and postings:", *_columns(Row, without=())]
    for name, table in TABLES.items():
        shared = Row.__struct_fields__ if issubclass(table, Row) else ()
        lines += ["", f"{'Further columns' if shared else 'Columns'} of {name}:", *_columns(table, without=shared)]
    roles = ", ".join(role.id for role in list_roles(vocabulary_folder(store)))
    return Prompt.read(template, record(sql=optional(TEXT)), tables="\n".join(lines), roles=roles, sponsor=MAY_SPONSOR)


def query_in(content: str) -> str:
    """Return the SQL in a reply. Some endpoints ignore the request for JSON, and send it bare or in a code fence."""
    content = content.rpartition("</think>")[2]
    answer = json_object(content) or {}
    fenced = FENCED.search(content)
    sql = answer.get("sql", fenced[1] if fenced else content)
    if not isinstance(sql, str) or not sql.strip():
        raise JobextractError(
            "The model wrote no query for that. Ask in other words, about what docs/columns.md lists."
        )
    return sql.strip()


def _columns(table: type, without: tuple[str, ...]) -> Iterator[str]:
    with duckdb.connect() as database:
        kinds = database.from_arrow(arrow_schema(table).empty_table()).types
    for (name, hint), kind in zip(get_type_hints(table, include_extras=True).items(), kinds, strict=True):
        if name not in without:
            values = ", ".join(_values(hint.__origin__))
            yield f"{name} {kind}: {hint.__metadata__[0]}" + (f" Values: {values}." if values else "")


def _values(hint: Any) -> list[str]:
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    return [value for part in get_args(hint) for value in _values(part)]
