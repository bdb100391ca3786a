"""Defines the settings of `wdc`, and chooses pages by them."""

import re
from typing import Annotated as Doc

from jobextract.formats.nquads import Graph
from jobextract.source import Extracted, Fields, NetworkSettings, Reply
from jobextract.util.errors import Dropped
from jobextract.util.web import host_name

HOST_NAME = re.compile(r"(?:https?://)?(?:\*?\.|www\.)?([\w-]+(?:\.[\w-]+)*)/?")


class WdcSettings(NetworkSettings, kw_only=True):
    limit: Doc[int | None, "Stop each year at so many pages with an ad, counting those already downloaded."] = None
    host: Doc[list[str] | str, "Keep only this site and its subdomains: example.com, or nl for all of .nl."] = []
    country: Doc[list[str] | str, "Keep only jobs whose first place is in this country: DE, Austria."] = []

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.limit is not None and self.limit < 1:
            raise ValueError("`limit` must be at least 1")
        self.host = sorted(set(map(_host, _listed(self.host))))
        self.country = sorted(set(map(_country, _listed(self.country))))

    def keeps(self, page: Graph) -> bool:
        if page.name is None:  # saved, so that it is counted as set aside
            return not self.host and not self.country
        if self.host and not is_within(host_name(page.name), self.host):
            return False
        return not (self.country or self.limit) or self._has_wanted_ad(Reply(url=page.name, body=page.lines))

    def _has_wanted_ad(self, reply: Reply) -> bool:
        from jobextract.extract.quads import quad_ads

        try:
            ads = [Extracted(fields=ad, fetched_from=reply.url) for ad in quad_ads(reply)]
            return not self.country or any(_country_of(ad) in self.country for ad in ads)
        except Dropped:
            return False
        except Exception:  # kept, so that the stages report it and the download goes on
            return True


def is_within(host: str, domains: list[str] | str) -> bool:
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)


def _country_of(ad: Extracted) -> str | None:
    """Return the country that the table will give the ad."""
    from jobextract.normalise.columns import place, text
    from jobextract.normalise.job_posting import read_job_posting
    from jobextract.schema import Row

    posting = read_job_posting(Fields(ad))
    row = Row(fetched_from=ad.fetched_from, url=posting.url)
    first = posting.location[0] if isinstance(posting.location, list) and posting.location else None
    reading_text = (
        text.fill_identity,
        text.read_description,
        text.clean_description,
        place.fill_place,
        place.fill_mode,
    )
    for step in (place.fill_place,) if getattr(first, "country", None) else reading_text:  # the text is expensive
        step(row, posting)
    place.fill_country(row, posting)
    return row.country


def _listed(values: list[str] | str) -> list[str]:
    return [each.strip() for value in ([values] if isinstance(values, str) else values) for each in value.split(",")]


def _host(name: str) -> str:
    if not (found := HOST_NAME.fullmatch(name.lower())):
        raise ValueError(f"`host` must be a site's name such as example.com, not {name!r}")
    return found[1]


def _country(name: str) -> str:
    from jobextract.normalise.place import country_code

    if not (code := country_code(name)):
        raise ValueError(f"`country` must be a country's name or code, such as DE, not {name!r}")
    return code
