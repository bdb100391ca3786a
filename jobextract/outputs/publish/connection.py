"""Opens one transaction, and reports its failures in a line that never holds the password."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from jobextract.util.errors import JobextractError, UsageError

Postgres = psycopg.Connection[Any]

CONNECT_SECONDS = 20
HINTS: dict[type[psycopg.Error], str] = {
    errors.InsufficientPrivilege: "Publish as the tables' owner, into a --schema in which that role may create tables.",
    errors.IntegrityError: "Change that constraint, or the filters; docs/postgres.md has the foreign key that lasts.",
    errors.UntranslatableCharacter: "Use a database whose encoding is UTF8.",
    errors.QueryCanceled: "If a time limit did that, raise it for this role.",
}


@contextmanager
def transaction(url: str) -> Iterator[Postgres]:
    options: dict[str, Any] = _parsed(url) | {"client_encoding": "UTF8"}
    options.setdefault("fallback_application_name", "jobextract")
    options.setdefault("connect_timeout", os.environ.get("PGCONNECT_TIMEOUT", CONNECT_SECONDS))
    try:
        postgres = psycopg.connect(prepare_threshold=None, **options)  # a pooler may not keep prepared statements
    except psycopg.Error as error:
        raise JobextractError(
            f"PostgreSQL cannot be reached: {_cause(error)}. Check the address, and that the server is running."
        ) from None
    try:
        with postgres:
            # Whatever the database's default, a publisher that waited for another must see what that one wrote.
            postgres.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
            yield postgres
    except psycopg.Error as error:
        hint = next((text for kind, text in HINTS.items() if isinstance(error, kind)), "Then run it again.")
        raise JobextractError(f"PostgreSQL: {_cause(error)}. Nothing is half published. {hint}") from error


def _parsed(url: str) -> dict[str, Any]:
    """Parse a database URL. Refuse one whose password has a bare @ or /, since libpq's errors would quote the rest."""
    try:
        options = conninfo_to_dict(url.strip())
    except (psycopg.Error, UnicodeError):
        options = {}
    named = f"{options.get('host')}{options.get('dbname')}"
    if not options or "@" in named or not re.fullmatch(r"[\d,]*", str(options.get("port", ""))):
        raise UsageError(
            "The database's address cannot be read. Write it as postgresql://user:password@host:5432/database, "
            "with a password's @ as %40, / as %2F, % as %25 and space as %20, or put the password in PGPASSWORD."
        )
    return options


def _cause(error: psycopg.Error) -> str:
    lines = (error.diag.message_primary or str(error)).splitlines() or [type(error).__name__]
    return " ".join(lines[0].removeprefix("connection failed: ").split()).rstrip(".")
