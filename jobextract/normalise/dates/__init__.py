"""Reads dates as ads and tables write them. Nothing here reads the clock."""

from jobextract.normalise.dates.deadline import find_deadline
from jobextract.normalise.dates.values import parse_date, parse_datetime, read_date

__all__ = ["find_deadline", "parse_date", "parse_datetime", "read_date"]
