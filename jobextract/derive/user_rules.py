"""Reading a TOML file from the user's vocabulary folder."""

import json
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from jobextract.util.errors import JobextractError


def read_user_rules(path: Path, shape: Any) -> dict[str, Any]:
    """The file's tables, checked against `shape`; none if there is no such file."""
    if not path.exists():
        return {}
    try:
        content = path.read_bytes()
        tables = tomllib.loads(content.decode(json.detect_encoding(content)))  # Windows editors add a byte-order mark
        msgspec.convert(tables, shape)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise JobextractError(f"{path}: {error}. Save it as UTF-8 TOML in the form shown in docs/roles.md.") from error
    return tables
