"""Pay: from a source's fields, from a pay string and from running text."""

from jobextract.normalise.pay.annual import annualise, to_eur
from jobextract.normalise.pay.field import find_salary, parse_salary

__all__ = ["annualise", "find_salary", "parse_salary", "to_eur"]
