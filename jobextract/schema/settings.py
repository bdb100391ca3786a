"""Defines a source's settings. Each is a key under `[sources.<name>]` and an option of `run` and `download`."""

import re
from typing import Annotated as Doc
from typing import Any, TypeVar, get_args, get_type_hints

import msgspec
from msgspec import Struct

from jobextract.util.errors import UsageError
from jobextract.util.web import is_web_address
from jobextract.util.wording import did_you_mean

T = TypeVar("T")

CONFIG_ONLY = object()  # in place of its help, for a setting that is no option because it applies to saved ads
_KINDS = {
    "array": 'a list, as in ["a", "b"]',
    "object": 'a table, as in { name = "value" }',
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
}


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
            if name.endswith("_url") and url and not is_web_address(url):
                raise ValueError(f"`{name}` must begin with http:// or https://")


def checked(values: Any, kind: type[T], where: str) -> T:
    """Convert what the user wrote to `kind`, or raise an error that says what is allowed."""
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"{where}: {_explained(str(error), kind)}") from error


def _explained(message: str, kind: type) -> str:
    """Put msgspec's message into the words of a settings file."""
    cause, _, path = message.partition(" - at ")
    path, names = path.replace("$.", "").replace("$", "").strip("`"), getattr(kind, "__struct_fields__", ())
    if (found := re.fullmatch("Object contains unknown field `(.*)`", cause)) and names and not path:
        return f"There is no setting `{found[1]}`.{did_you_mean(found[1], names)} The settings are: {', '.join(names)}."
    if found := re.fullmatch(r"Expected `(\w+)(?: \| null)?`, got `\w+`", cause):
        return f"{f'`{path}`' if path else 'It'} must be {_KINDS.get(found[1], found[1])}."
    if cause.startswith("Invalid enum value") and path in names:
        choices = [choice for choice in get_args(get_type_hints(kind)[path]) if isinstance(choice, str)]
        cause += f"; the choices are: {', '.join(choices)}" if choices else ""
    return f"{f'`{path}`: ' if path else ''}{cause.replace('enum ', '')}."
