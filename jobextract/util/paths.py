"""Telling a path on this machine from an address."""

import os
import re

BUCKET = re.compile(r"s3://[\w.-]+(/[^?]*)?")  # without credentials
_ADDRESS = re.compile(r"[a-z][\w+.-]+:[/\\]", re.IGNORECASE)  # a Path keeps one slash of two; one letter is a drive


def is_address(place: str | os.PathLike[str]) -> bool:
    """Taken for a path, `s3://bucket/name` would make a folder named `s3:`."""
    return "://" in os.fspath(place) or bool(_ADDRESS.match(os.fspath(place)))
