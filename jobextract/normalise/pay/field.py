from jobextract.normalise.words import as_text
from jobextract.schema import Pay, Salary


def parse_salary(text: object, country: str | None = None) -> Salary | None:
    from price_parser import Price

    words = as_text(text.value or text.min if isinstance(text, Pay) else text)
    amount = Price.fromstring(words).amount_float
    return Salary(amount, amount, None, None, words) if amount else None


def find_salary(text: object, country: str | None = None) -> Salary | None:
    return None
