"""Reads pay from a source's fields, from a pay string and from running text. docs/pay.md gives the rules."""

from jobextract.normalise.pay.annual import annualise
from jobextract.normalise.pay.euros import to_eur
from jobextract.normalise.pay.field import parse_salary
from jobextract.normalise.pay.running import find_salary

__all__ = ["annualise", "find_salary", "parse_salary", "to_eur"]
