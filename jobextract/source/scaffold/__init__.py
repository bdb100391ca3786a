"""Implements `new-source`, which writes a working source and its first test from the templates beside this file."""

import keyword
import os
import re
from pathlib import Path
from string import Template

from jobextract.source.registry import source_names
from jobextract.util.errors import UsageError
from jobextract.workspace.store import is_address

TEMPLATES = Path(__file__).parent


def new_source(name: str, folder: str | os.PathLike[str] = ".", *, api: bool = False) -> list[Path]:
    """Write a Common Crawl source, or one for a JSON API, and return its files. Nothing is overwritten.

    In a checkout of jobextract it goes to sources/NAME, anywhere else to a plug-in package, jobextract-NAME.
    """
    _check(name)
    if is_address(folder):
        raise UsageError("A source is written to a folder on this machine. Name one.")
    root, kind = Path(folder).expanduser(), TEMPLATES / ("api" if api else "page")
    if (root / "jobextract/source/base.py").is_file() and (root / "sources").is_dir():
        package, tests, files = root / "sources" / name, root / "tests/sources" / name, {}
        new_folders, sources = [package, tests], ".."
    else:
        root /= f"jobextract-{name.replace('_', '-')}"
        package, tests = root / f"jobextract_{name}", root / "tests" / name
        files = {root / "pyproject.toml": TEMPLATES / "plug_in/pyproject.toml.tmpl"}
        files[root / "tests/conftest.py"] = TEMPLATES / "plug_in/conftest.py.tmpl"
        new_folders, sources = [root], "jobextract.sources."
    for path in new_folders:
        if path.exists():
            raise UsageError(f"{path} exists already. Choose another name, or move it away.")
    files[package / "__init__.py"] = kind / "source.py.tmpl"
    files |= {tests / template.stem: template for template in sorted(kind.glob("example.*.tmpl"))}
    words = {"name": name, "Name": name.title().replace("_", ""), "slug": name.replace("_", "-"), "sources": sources}
    for path, template in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(Template(template.read_text(encoding="utf-8")).substitute(words))
    return list(files)


def _check(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise UsageError(f"{name!r} cannot name a source. Use lower-case letters, digits and _, as in acme_jobs.")
    if keyword.iskeyword(name) or keyword.iskeyword(name.title()):
        raise UsageError(
            f"{name!r} cannot name a source, since Python reserves it. Choose another, such as {name}_jobs."
        )
    if name in source_names() or (TEMPLATES.parents[2] / "sources" / f"{name}.py").exists():
        raise UsageError(f"The name {name} is taken. Choose another.")
