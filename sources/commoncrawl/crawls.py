"""Chooses crawls by id, by date or as the latest few."""

import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta

from msgspec import Struct, field

from jobextract.util.errors import UsageError

CRAWL_ID = re.compile(r"CC-MAIN-(\d{4})(?:-(\d{4}|\d\d))?")

_LATEST = re.compile(r"latest[ :=-]*([1-9]\d{0,3})?")
_DAY = r"(?:\d{4}(?:-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?)?)?"
_DATES = re.compile(rf"({_DAY})(?: *(?:\.\.| to ) *({_DAY}))?")


class Crawl(Struct):
    id: str
    began: str = field(name="from", default="")
    ended: str = field(name="to", default="")

    def days(self) -> tuple[str, str]:
        """Return the crawl's first and last day, estimated from its id where the list has no dates."""
        parts = CRAWL_ID.fullmatch(self.id)
        if (self.began and self.ended) or not parts:
            return self.began[:10], self.ended[:10]
        if len(parts[2] or "") != 2:
            return f"{parts[1]}-01-01", f"{parts[2] or parts[1]}-12-31"
        end = date(int(parts[1]), 1, 1) + timedelta(weeks=int(parts[2]))
        return str(end - timedelta(weeks=2)), str(end)


def choose_crawls(wishes: Iterable[str], known: Callable[[], list[Crawl]]) -> list[str]:
    """Return the chosen ids, newest first. `known` is not called if every choice is an id."""
    chosen: set[str] = set()
    for wish in [part.strip() for each in wishes for part in each.split(",") if part.strip()] or ["latest"]:
        if CRAWL_ID.fullmatch(wish.upper()):
            chosen.add(wish.upper())
        elif latest := _LATEST.fullmatch(wish.lower()):
            chosen.update(sorted((crawl.id for crawl in known()), reverse=True)[: int(latest[1] or 1)])
        elif wish.lower() == "all":
            chosen.update(crawl.id for crawl in known())
        elif dates := _DATES.fullmatch(wish):
            first, last = dates[1], (dates[1] if dates[2] is None else dates[2]) + "~"  # sorts after any day of it
            within = [crawl.id for crawl in known() if crawl.days()[1] >= first and crawl.days()[0] <= last]
            if not within:
                raise UsageError(f"crawls: none ran in {wish}. Widen the dates, or use 'latest' or 'all'.")
            chosen.update(within)
        else:
            raise UsageError(
                f"crawls: {wish!r} should be an id (CC-MAIN-2025-33), dates (2023-06..2024), 'latest 3' or 'all'."
            )
    return sorted(chosen, reverse=True)
