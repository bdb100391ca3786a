"""Dates."""

from datetime import UTC, date, datetime

from jobextract.normalise.words import as_text
from jobextract.schema import Found


def parse_datetime(value: object, day_first: bool | None = None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(as_text(value))
    except ValueError:
        return None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def parse_date(
    value: object, today: date | None = None, country: str | None = None, day_first: bool | None = None
) -> date | None:
    moment = parse_datetime(as_text(value)[:10])
    return moment.date() if moment else None


def find_deadline(text: object, today: date | None = None, country: str | None = None) -> Found[date] | None:
    return None
