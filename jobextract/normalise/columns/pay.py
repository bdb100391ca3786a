"""The pay columns."""

from jobextract.normalise.pay import parse_salary
from jobextract.schema import Posting, Row


def fill(row: Row, posting: Posting) -> None:
    if salary := parse_salary(posting.salary, row.country):
        row.salary_raw, row.salary_min, row.salary_max = salary.text, salary.min, salary.max
