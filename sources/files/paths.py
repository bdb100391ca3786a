"""Expands the paths that a user types to the files that they mean."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from jobextract.util.errors import BadInput, explain
from jobextract.workspace.lock import MARKER, WORKSPACE_FILES

# In a file's address these grant access, as on Azure, GitHub and Dropbox. Elsewhere they may be an ad's id.
TOKEN = re.compile(r"[?&](?:sig|rlkey|[\w-]*(?:token|secret))=([^&#]{8,})", re.I)
KNOWN_SUFFIX = re.compile(
    r"\.(?:[sx]?html?|mht(?:ml)?|w?arc|wacz|csv|tsv|json|jsonl|ndjson|jl|jsonld|nq|nquads"
    r"|xls[xmb]?|ods|parquet|pq|sqlite3?|zip|tar|tgz)"
    r"(?:\.(?:gz|bz2|xz))?$",
    re.I,
)
# wget and the like name a page after its address; only its content says what it is.
PAGE_BY_CONTENT = re.compile(r"^[^.]*$|\.(?:php|aspx?|jsp|cfm|do)\b|[?@=]", re.I)


def find_files(targets: Iterable[str]) -> Iterator[Path | BadInput]:
    """Yield the files in the order given, and those of a folder or a pattern in the order of their names."""
    for target in targets:
        path = Path(os.path.expanduser(target))  # noqa: PTH111 - pathlib raises on an unknown ~name
        if os.path.lexists(path):
            found = list(_walk(path)) if path.is_dir() else [_named(path)]
            cause = "holds no pages, WARCs or tables. Check the path, or name the files."
        else:
            matches = sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
            found = list(dict.fromkeys(file for match in matches for file in _matched(match, path)))
            cause = _why_missing(path)
            if "://" in target:
                cause = "only local files can be read here. `jobextract run files` also takes an http or https address."
        yield from found or [BadInput("missing_file", f"{target}: {cause}")]


def _why_missing(path: Path) -> str:
    with suppress(OSError, ValueError):
        try:
            path.lstat()
        except PermissionError as error:  # of a folder above it
            return explain(OSError(error.errno, error.strerror))
    return "there is no such file or folder. Check the path."


def origin_of(path: Path) -> str:
    """Return a file's path as valid Unicode on one line, which its name need not be."""
    return str(path).encode(errors="backslashreplace").decode().replace("\n", "\\n")


def is_wanted(name: str) -> bool:
    """Return True if a file that the user did not name is one to read."""
    steps = name.split("/")
    hidden = any(step.startswith((".", "~$", "__MACOSX")) and step not in (".", "..") for step in steps)
    return not hidden and bool(KNOWN_SUFFIX.search(name))


def _matched(match: Path, pattern: Path) -> Iterator[Path | BadInput]:
    if any(step.name in WORKSPACE_FILES and (step.parent / MARKER).exists() for step in (match, *match.parents)):
        return
    if match.is_dir():
        yield from _walk(match)
    elif not pattern.name.endswith("*") or _is_input(match):
        yield _named(match)


def _named(path: Path) -> Path | BadInput:
    """Check a file that the user named. A pipe is refused: opening it may block, and files are read more than once."""
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110 - pathlib raises where access is denied
        return BadInput("unreadable_file", f"{path}: it is a pipe or a device. Save its content to a file first.")
    return path


def _walk(folder: Path, is_named: bool = True) -> Iterator[Path | BadInput]:
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        yield BadInput("unreadable_file", explain(error))
        return
    names = {child.name for child in children}
    if MARKER in names and not is_named:
        return
    for child in children:
        if child.name.startswith(".") or (MARKER in names and child.name in WORKSPACE_FILES):
            continue
        if not child.is_dir():
            if _is_input(child):
                yield child
        elif not (child.is_symlink() or _holds_page_parts(child.name, names)):
            yield from _walk(child, is_named=False)


def _is_input(file: Path) -> bool:
    if not file.is_file():
        return False
    if is_wanted(file.name) or not PAGE_BY_CONTENT.search(file.name):
        return is_wanted(file.name)
    try:
        with file.open("rb") as content:
            return bool(re.search(rb"<html|<!doctype html", content.read(1024), re.I))
    except OSError:
        return False


def _holds_page_parts(name: str, siblings: set[str]) -> bool:
    """Return True for the folder in which a browser saves a page's frames and images."""
    page = re.sub(r"[_-](?:files|Dateien|fichiers|bestanden|archivos|pliki)$", "", name)
    return page != name and not siblings.isdisjoint([f"{page}.html", f"{page}.htm"])
