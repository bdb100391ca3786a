"""Finds sources: the packages in `jobextract.sources`, and plug-ins in the entry-point group of that name."""

import pkgutil
from functools import cache
from importlib import import_module

from jobextract.source.base import Source
from jobextract.util.errors import JobextractError, UsageError, describe_fault
from jobextract.util.wording import did_you_mean

GROUP = "jobextract.sources"


@cache
def _built_in_modules() -> dict[str, str]:
    modules = pkgutil.iter_modules(import_module(GROUP).__path__)
    return {module.name: f"{GROUP}.{module.name}" for module in modules if module.ispkg}


@cache
def _plug_in_modules() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {entry.name: entry.module for entry in entry_points(group=GROUP)}


def source_names() -> list[str]:
    return sorted({*_built_in_modules(), *_plug_in_modules()})


@cache
def source_class(name: str) -> type[Source]:
    module_name = _built_in_modules().get(name) or _plug_in_modules().get(name)
    if module_name is None:
        guess = did_you_mean(name, source_names())
        raise UsageError(f"There is no source named {name!r}.{guess} `jobextract sources` lists them.")
    try:
        module = import_module(module_name)
    except Exception as error:
        raise JobextractError(
            f"The source {name} cannot be loaded ({describe_fault(error)}). Fix or remove {module_name}."
        ) from error
    for value in vars(module).values():
        if isinstance(value, type) and issubclass(value, Source) and getattr(value, "name", None) == name:
            return value
    raise JobextractError(f'{module_name} has no Source subclass with name = "{name}". Add one.')
