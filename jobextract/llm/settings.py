"""Reads the `[enrich]` table of jobextract.toml."""

import math
import re
from typing import Any, Literal

import msgspec

from jobextract.pipeline.config import FILE, Config
from jobextract.query.filters import FILTERS
from jobextract.query.spelling import checked_filters
from jobextract.schema.settings import checked
from jobextract.source import Json
from jobextract.util.errors import UsageError
from jobextract.util.web import is_web_address

KEY_NAME = "JOBEXTRACT_MODEL_KEY"
RANGES = {
    "input_price": (0, math.inf),
    "output_price": (0, math.inf),
    "max_cost": (0, math.inf),
    "limit": (0, math.inf),
    "concurrency": (1, 64),
    "timeout": (0.01, 3600),
    "max_tokens": (1, 1_000_000),
    "max_chars": (200, 1_000_000),
}
# The cost cap counts on these.
OWN_FIELDS = ("model", "messages", "max_tokens", "max_completion_tokens", "n", "stream")


class ModelSettings(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    base_url: str = ""
    model: str = ""
    key_name: str | None = None  # of the environment variable that holds the key
    input_price: float | None = None  # a million tokens
    output_price: float | None = None
    max_cost: float | None = None  # of one run
    limit: int | None = None  # texts in one run
    concurrency: int = 4
    timeout: float = 120.0
    max_tokens: int = 2000  # of one answer
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] | None = None  # None: as the server asks
    max_chars: int = 12_000  # of one text; the rest is not sent
    response_format: Literal["json_object", "json_schema", "none"] = "json_object"
    request: dict[str, Any] = {}  # further fields of each request
    pages: bool = False
    nightly: bool = True

    filters: dict[str, Any] = {}  # written beside the other keys, not in a table of their own

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                raise ValueError(f"`{name}` must be " + (f"from {low} to {high:,}" if high < math.inf else "0 or more"))
        if self.base_url and not is_web_address(self.base_url):
            raise ValueError("`base_url` must begin with http:// or https://")
        if self.key_name is not None and not re.fullmatch(r"[A-Z_][A-Z\d_]*", self.key_name):
            raise ValueError("`key_name` is the name of an environment variable, in capitals, not the key itself")
        if taken := [name for name in OWN_FIELDS if name in self.request]:
            raise ValueError(f"`request` must not set `{taken[0]}`")

    def cost(self, input_tokens: float, output_tokens: float) -> float | None:
        if self.input_price is None or self.output_price is None:
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


def model_settings(config: Config, options: Json, need_endpoint: bool = True) -> ModelSettings:
    """Return the `[enrich]` settings, overridden by one call's options."""
    in_file = f"{config.store.url(FILE)}, [enrich]"
    values: Json = {}
    filters: Json = {}
    for given, where in (config.section("enrich", Json), in_file), (options, "The model's options"):
        filters |= {name: value for name, value in given.items() if name in FILTERS}
        values |= {name: value for name, value in given.items() if name not in FILTERS}
        settings = checked(values, ModelSettings, where)
    settings.filters = checked_filters(settings.filters | filters)
    place = f"under [enrich] in {config.store.url(FILE)}"
    if need_endpoint and not (settings.base_url and settings.model):
        raise UsageError(f"No model is set up. Give `base_url` and `model` {place}; docs/model.md has examples.")
    if settings.max_cost is not None and settings.cost(0, 0) is None:
        raise UsageError(f"A cost cap needs prices. Give `input_price` and `output_price`, a million tokens, {place}.")
    return settings


def model_key(config: Config, settings: ModelSettings) -> str | None:
    """Return the endpoint's key. A local server needs none, so only a variable that the user named must exist."""
    key = (config.secret(settings.key_name or KEY_NAME) or "").strip()
    if settings.key_name and not key:
        raise UsageError("The variable that `key_name` names under [enrich] is not set. Set it, or put it in .env.")
    return key or None
