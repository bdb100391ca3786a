"""Converts DuckDB's values to the text that PostgreSQL's COPY reads."""

from duckdb.sqltypes import DuckDBPyType

SCALARS = {
    "VARCHAR": "text",
    "VARCHAR[]": "text[]",
    "BOOLEAN": "boolean",
    "INTEGER": "integer",
    "BIGINT": "bigint",
    "DOUBLE": "double precision",
    "DATE": "date",
    "TIMESTAMP WITH TIME ZONE": "timestamptz",
}


def postgres_type(kind: DuckDBPyType) -> str:
    return SCALARS.get(str(kind), "jsonb")


def literal(column: str, kind: str) -> str:
    """Return SQL that formats a column for this PostgreSQL type. NUL, which it cannot store, becomes U+FFFD."""
    name = f'"{column}"'
    if kind == "text":
        return _without_nul(name)
    if kind == "text[]":
        items = rf"""['"' || replace(replace(item, '\', '\\'), '"', '\"') || '"' FOR item IN {name}]"""
        return _without_nul(f"'{{' || array_to_string({items}, ',') || '}}'")
    if kind == "jsonb":  # escaped backslashes go first, so that the six characters \u0000 in an ad stay as they are
        return rf"replace(replace(to_json({name})::VARCHAR, '\\', '\u005c'), '\u0000', '\ufffd')"
    return name


def _without_nul(text: str) -> str:
    return f"replace({text}, chr(0), chr(65533))"
