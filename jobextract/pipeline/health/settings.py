from typing import Literal

from msgspec import Struct


class NightlySettings(Struct, kw_only=True, forbid_unknown_fields=True):
    """The `[nightly]` table of jobextract.toml."""

    label: str = ""  # begins the digest, to tell workspaces apart in one channel
    post: Literal["always", "problems", "never"] = "always"
    ignore: dict[str, list[str]] = {}  # by source: columns whose loss is known
    rates_url: str | None = None  # a mirror of the ECB's site, or "off"; else $JOBEXTRACT_RATES_URL
