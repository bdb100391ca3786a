"""Reads the workspace's `jobextract.toml`, and secrets from the environment or a `.env` file."""

import os
from functools import cached_property
from io import StringIO
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from jobextract.schema.settings import checked
from jobextract.source import Json, Source
from jobextract.source.registry import source_class
from jobextract.util.errors import UsageError
from jobextract.util.web import is_web_address
from jobextract.workspace.store import Store, read_toml

T = TypeVar("T")

FILE = "jobextract.toml"
SECTIONS = ("sources", "merge", "enrich", "nightly")


class NightlySettings(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The `[nightly]` table of jobextract.toml."""

    label: str = ""  # begins the digest, to tell workspaces apart in one channel
    post: Literal["always", "problems", "never"] = "always"
    ignore: dict[str, list[str]] = {}  # by source: columns whose loss is known
    rates_url: str | None = None  # a mirror of the ECB's site, or "off"; else $JOBEXTRACT_RATES_URL

    def __post_init__(self) -> None:
        if self.rates_url and self.rates_url != "off" and not is_web_address(self.rates_url):
            raise ValueError('`rates_url` must be "off", or begin with http:// or https://')


class Config:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.values = read_toml(store, FILE)
        if unknown := sorted(set(self.values) - set(SECTIONS)):
            raise UsageError(f"{store.url(FILE)}: [{unknown[0]}] is unknown. The tables are: {', '.join(SECTIONS)}.")
        self.sources = checked(self.values.get("sources", {}), dict[str, Json], f"{store.url(FILE)}, [sources]")

    def section(self, name: str, kind: type[T]) -> T:
        return checked(self.values.get(name, {}), kind, f"{self.store.url(FILE)}, [{name}]")

    def source(self, name: str) -> Source:
        """Return the source as the stages after download use it: with its settings, without secrets."""
        kind = source_class(name)
        return kind(
            checked(self.sources.get(name, {}), kind.settings_type, f"{self.store.url(FILE)}, [sources.{name}]")
        )

    def downloader(self, name: str, overrides: Json) -> Source:
        source = self.source(name)
        settings = checked(msgspec.structs.asdict(source.settings) | overrides, source.settings_type, name)
        secrets = {key: value for key in source.secret_names if (value := self.secret(key))}
        return type(source)(settings, overrides, secrets)

    def secret(self, name: str) -> str | None:
        return os.environ.get(name) or self._dotenv.get(name)

    @cached_property
    def _dotenv(self) -> dict[str, str | None]:
        """The workspace's `.env`, over that of the current folder."""
        from dotenv import dotenv_values

        contents = (Path(".env").read_bytes() if Path(".env").is_file() else b"", self.store.read(".env") or b"")
        return dotenv_values(stream=StringIO("\n".join(content.decode("utf-8-sig", "replace") for content in contents)))
