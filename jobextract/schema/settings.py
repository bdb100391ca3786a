"""Defines a source's settings. Each is a key under `[sources.<name>]` and an option of `run` and `download`."""

from typing import Annotated as Doc
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from jobextract.util.errors import UsageError

T = TypeVar("T")

CONFIG_ONLY = object()  # in place of its help, for a setting that is no option because it applies to saved ads


class Settings(Struct, kw_only=True, forbid_unknown_fields=True):
    """Subclass to add settings: text, numbers, flags, lists of text, or tables of text (`--option key=value`)."""

    targets: list[str] = []


class NetworkSettings(Settings, kw_only=True):
    base_url: Doc[str | None, "Ask this address in place of the service's: a mirror or a local server."] = None
    proxy: Doc[str | None, "Send requests through this proxy."] = None
    delay: Doc[float | None, "Seconds between requests to one host."] = None
    timeout: Doc[float | None, "Seconds to wait for a silent host.  [default: 60]"] = None
    retries: Doc[int | None, "Further tries after a lost connection, 429 or 5xx.  [default: 3]"] = None
    backoff: Doc[float | None, "Seconds before the first retry; each later one waits twice as long."] = None
    reread_days: Doc[int | None, "Days within which each listed ad is read again; 0 for never.  [default: 7]"] = None
    contact: Doc[str | None, "Your e-mail or web address, sent in the User-Agent so that hosts can reach you."] = None

    def __post_init__(self) -> None:
        for name in ("delay", "timeout", "retries", "reread_days", "backoff"):
            if not 0 <= (getattr(self, name) or 0) <= 3600:
                raise ValueError(f"`{name}` must be between 0 and 3600")
        for name in self.__struct_fields__:
            url = getattr(self, name)
            if name.endswith("_url") and url and not url.lower().startswith(("http://", "https://")):
                raise ValueError(f"`{name}` must begin with http:// or https://")


def checked(values: Any, kind: type[T], where: str) -> T:
    """Convert what the user wrote to `kind`, or raise an error that lists what is allowed."""
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        known = ", ".join(getattr(kind, "__struct_fields__", ()))
        hint = f"The settings are: {known}." if known else "See docs/configuration.md."
        raise UsageError(f"{where}: {str(error).replace('$.', '')}. {hint}") from error
