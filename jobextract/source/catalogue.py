"""Describes the sources for `jobextract sources` and the manual."""

from collections.abc import Mapping

from jobextract.schema import Json
from jobextract.source.registry import source_class, source_names
from jobextract.util.errors import JobextractError


def describe_sources(configured: Mapping[str, Json]) -> list[Json]:
    return [_describe(name) | {"configured": name in configured} for name in source_names()]


def _describe(name: str) -> Json:
    try:
        source = source_class(name)
    except JobextractError as error:
        return {"name": name, "summary": str(error)}
    return {
        "name": name,
        "summary": (source.__doc__ or "").strip().partition("\n")[0],
        "kind": source.kind,
        "default_targets": list(source.default_targets),
        "settings": list(source.settings_type.__struct_fields__),
        "secrets": list(source.secret_names),
        "attribution": source.attribution,
    }
