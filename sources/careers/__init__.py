"""An employer's own site. `walk` finds the ads' addresses, and each page goes through the general tiers."""

from collections.abc import Iterable
from typing import TYPE_CHECKING
from typing import Annotated as Doc

from jobextract.errors import Dropped
from jobextract.source import Fields, Json, NetworkSettings, Posting, Reply
from jobextract.source.page import PageSource

if TYPE_CHECKING:
    from jobextract.download.recorder import Recorder


class CareersSettings(NetworkSettings, kw_only=True):
    max_pages: Doc[int, "The most pages to ask one site for in one run; the next run goes on."] = 1000

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_pages < 1:
            raise ValueError("`max_pages` must be at least 1")


class Careers(PageSource):
    """Any employer's own site. A target is the address of its careers page."""

    name = "careers"
    kind = "employer"
    settings_type = CareersSettings
    settings: CareersSettings
    any_site = True

    def download(self, http: "Recorder", target: str) -> None:
        from .walk import Walk

        Walk(http, self.settings.max_pages).run(target if "://" in target else f"https://{target}")

    def listed(self, reply: Reply) -> Iterable[str]:
        from .listings import read_listing

        listing = read_listing(reply)
        return [*listing.ads, *(ad["_key"] for ad in listing.inline)]

    def extract(self, reply: Reply) -> Iterable[Json | Dropped]:
        if reply.role == "listing":
            from .listings import read_listing

            return read_listing(reply).inline
        found = list(super().extract(reply))
        key = (reply.context or {}).get("source_id")
        return [found[0] | {"_key": key}] if len(found) == 1 and isinstance(found[0], dict) else found

    def normalise(self, ad: Fields) -> Posting:
        posting = super().normalise(ad)
        posting.identity = ad.get("_key") or posting.identity  # as listed, whatever address the page calls its own
        return posting
