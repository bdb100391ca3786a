"""A source's settings. Each field is a key under `[sources.<name>]` and an option of `run` and `download`."""

from typing import Annotated as Doc

from msgspec import Struct


class Settings(Struct, kw_only=True, forbid_unknown_fields=True):
    """Subclass to add settings: text, numbers, flags, lists of text, or tables of text (`--option key=value`)."""

    targets: list[str] = []


class NetworkSettings(Settings, kw_only=True):
    base_url: Doc[str | None, "Ask this host instead: a mirror, a regional host, a local server."] = None
    proxy: Doc[str | None, "Send requests through this proxy."] = None
    delay: Doc[float | None, "Seconds between requests to one host."] = None
