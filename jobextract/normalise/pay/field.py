"""Reads pay from a field that is meant to hold it: a string, a number, or parts."""

import math
import numbers
import re
from decimal import Decimal
from functools import lru_cache

from msgspec.structs import replace

from jobextract.normalise.pay.context import context_of
from jobextract.normalise.pay.currencies import Market, code_of, rare_code
from jobextract.normalise.pay.grammar import Amount, find_amounts
from jobextract.normalise.pay.plausible import Reading, as_salary, fits, has_currency, is_wage_sized, market_of
from jobextract.normalise.pay.tokens import Tokens, codes, pattern, tokenise
from jobextract.normalise.words import as_text
from jobextract.schema import Pay, Salary
from jobextract.util.limits import LINE_CHARS

RANKS = {"salary": 0, "earnings": 0, "unknown": 0, "with_extras": 1, "with_commission": 2, "other": 3}
STEP_LETTER = re.compile(r"\b[A-Z]\Z")  # "L14" and "M6" are steps on a scale
FORTNIGHT = re.compile(r"(?:bi|two|2)[-_ ]?week", re.I)
NOT_ONE_UNIT = re.compile(r"bi[-_ ]?(?:week|month|ann)|semi|two|twice|half|(?!1(?![\d.]))\d", re.I)


def parse_salary(text: object, country: str | None = None) -> Salary | None:
    """Read a pay string, a number or a `Pay`. `country` (ISO alpha-2) settles a shared sign such as $ or kr.

    >>> salary = parse_salary("$35 - 45 p.h. + super", "AU")
    >>> salary.min, salary.max, salary.currency, salary.period
    (35.0, 45.0, 'AUD', 'hour')
    """
    return read_field(text, as_text(country).upper() or None).salary


def read_field(value: object, country: str | None) -> Reading:
    """Read pay as `parse_salary` does, and also return the flag that says what was wrong with it."""
    if isinstance(value, Pay):
        return _read_parts(value, country)
    if isinstance(value, str):
        return _read_string(value.strip(), country)
    return _read_parts(Pay(value=value), country) if value is not None and _as_number(value) is not None else Reading()  # type: ignore[arg-type]


def as_written(value: object) -> str:
    """Return a pay field as one line of text.

    >>> as_written(Pay(min=20, max=24.5, currency="USD", period="HOUR"))
    '20 - 24.5 USD HOUR'
    """
    if not isinstance(value, Pay):
        return as_text(value)
    low, high = as_text(value.min), as_text(value.max)
    if low and high:
        figures = low if low == high else f"{low} - {high}"
    else:
        figures = as_text(value.value) or (low and f"from {low}") or (high and f"up to {high}")
    return figures and " ".join(filter(None, [figures, as_text(value.currency), as_text(value.period)]))


def _read_string(text: str, country: str | None) -> Reading:
    if len(text) > LINE_CHARS:
        return Reading()
    tokens = tokenise(text.replace("\\", ""))
    if "untaxed" in tokens.values:
        kinds = (
            codes("FILLER") if value == "untaxed" else kind
            for kind, value in zip(tokens.kinds, tokens.values, strict=True)
        )
        tokens = tokens._replace(kinds="".join(kinds))
    amount = _choose(tokens, country)
    if not amount:
        return Reading()
    code = None if amount.sign else _rare_currency(tokens, amount, country)
    return _mark_estimate(as_salary(amount, country, text, "structured", code), tokens)


def _mark_estimate(reading: Reading, tokens: Tokens) -> Reading:
    is_estimate = codes("ESTIMATE") in tokens.kinds and codes("EMPLOYER_SAYS") not in tokens.kinds
    if reading.salary and is_estimate and not _is_french_verb(tokens):
        return reading._replace(salary=replace(reading.salary, is_estimate=True))
    return reading


def _is_french_verb(tokens: Tokens) -> bool:
    """Return True if "est" is the French verb, as in "Le salaire est de", and not short for "estimate"."""
    at = tokens.kinds.index(codes("ESTIMATE"))
    return tokens.words(at, at + 1) == "est" and tokens.kinds[at + 1 : at + 2] not in codes("CLOSE COLON")


def _choose(tokens: Tokens, country: str | None) -> Amount | None:
    """Return the first amount that is base pay, else the first that includes it."""
    best, best_rank = None, RANKS["other"] * 2
    for amount in find_amounts(tokens):
        if not _is_money(tokens, amount, country):
            continue
        where = market_of(amount, country)
        context = context_of(tokens, amount, is_wage_sized(amount, where))
        rank = RANKS[context.purpose]
        if context.purpose == "other" and where and _is_whole_wage(amount, where):
            rank = RANKS["with_commission"]  # "Car, phone and bonus $95k": the field says that it is pay
        is_bare = not amount.sign and not amount.has_magnitude and not amount.period
        if is_bare and max(amount.figures) < 1000:
            rank = max(rank, RANKS["with_commission"])  # "OTE $90k in year 1"
        rank = rank * 2 + is_bare
        if rank < best_rank:
            best, best_rank = amount, rank
    return best


def _is_whole_wage(amount: Amount, where: Market) -> bool:
    return is_wage_sized(amount, where) or (not amount.period and fits(amount.figures, "year", where, (0.5, 6)))


def _is_money(tokens: Tokens, amount: Amount, country: str | None) -> bool:
    """Return True if the amount is money. A bare number among other words is more often a grade or a count."""
    if has_currency(amount, country) or amount.has_magnitude:
        return True
    before, after, top = tokens.kinds[: amount.start], tokens.kinds[amount.end :], max(amount.figures)
    if pattern("[UNIT PERCENT NUMBER] | [PER DASH] NUMBER | DASH UNIT").match(after):
        return False
    if pattern(r"(?: NUMBER DASH? | PER) \Z").search(before) or (amount.sign and top < 100):
        return False
    if top < 100 and STEP_LETTER.search(tokens.text, 0, tokens.starts[amount.start]):
        return False
    if amount.period and not amount.period_is_loose and amount.period != "piece":
        return amount.period == "hour" or top > 24 or not top  # not "10pm"
    if top >= 1000 and not (1900 <= top <= 2100 and tokens.values[amount.start].isdecimal()):
        return True
    if not pattern("[WORD GRADE PERK EXTRAS BUSINESS] | ^[TO AND]").search(tokens.kinds):
        return True
    return before.endswith(tuple(codes("SALARY COLON"))) and not after.startswith(codes("WORD")) and top > 20


def _rare_currency(tokens: Tokens, amount: Amount, country: str | None) -> str | None:
    for at in (amount.end, amount.start - 1):
        if at >= 0 and tokens.kinds[at : at + 1] == codes("WORD"):
            word = tokens.words(at, at + 1)
            could_be_sign = len(word) <= 4 and (
                word.isupper() or (max(word) > "\u036f" and not "\u1e00" < max(word) < "\u1f00")
            )
            if could_be_sign and (code := rare_code(word, country)):
                return code
    return None


def _as_number(value: object) -> float | None:
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        number = float(min(value, 10**15)) if isinstance(value, int) else float(value)
        return max(number, 0) if math.isfinite(number) else None
    return None


def _part(value: object, country: str | None) -> Amount | None:
    if isinstance(value, str):
        return _choose(tokenise(value), country) if len(value) <= LINE_CHARS else None
    number = _as_number(value)
    return None if number is None else Amount(number, number)


@lru_cache(maxsize=256)
def _label(label: str, kinds: str) -> str | None:
    tokens = tokenise(label[:LINE_CHARS])
    return next((value for kind, value in zip(tokens.kinds, tokens.values, strict=True) if kind in kinds), None)


def _period(label: str) -> str | None:
    """Read a period's label. Of halves and multiples of a unit, the table has only the fortnight.

    >>> [_period(label) for label in ("1 WEEK", "2 WEEK", "bi-week-salary", "6 MONTH", "semi-monthly")]
    ['week', 'fortnight', 'fortnight', 'other', 'other']
    """
    if NOT_ONE_UNIT.match(label):
        return "fortnight" if FORTNIGHT.match(label) else "other"
    return _label(label, codes("PERIOD UNIT"))


def _read_parts(pay: Pay, country: str | None) -> Reading:
    low, high, single = (_part(part, country) for part in (pay.min, pay.max, pay.value))
    parts = [part for part in (low, high, single) if part]
    if not parts:
        return Reading()
    amount = next((part for part in parts if any(part.figures)), parts[0])
    if low and high and amount is not single:
        bottom, top = min(low.figures), max(high.figures)
        in_thousands = high.has_magnitude and not low.has_magnitude and bottom * 1000 <= top  # "60" to "80k"
        amount.low, amount.high = bottom * (1000 if in_thousands else 1), top
    elif amount is low and not low.is_range:
        amount.low, amount.high = low.figures[0], None
    elif amount is high and not high.is_range:
        amount.low, amount.high = None, high.figures[0]
    amount.period = amount.period or _period(as_text(pay.period)) or parts[-1].period
    if not amount.period and as_text(pay.period):
        amount.period = "other"  # stated, so not to be guessed

    # A sign beside the figure beats the field, which is often a form's default; a shared sign does not.
    label = as_text(pay.currency)
    stated = _label(label, codes("CURRENCY"))
    code = code_of(stated, country) if stated else rare_code(label.upper(), None) if 0 < len(label) <= 4 else None
    amount.sign = amount.sign or (None if label else parts[-1].sign)
    if amount.sign and code_of(amount.sign, None) and amount.sign.lower() not in ("¥", "rs", "元"):
        code = None
    amount.sign = amount.sign or stated
    reading = as_salary(amount, country, as_written(pay), "structured", code)
    if label:  # stated, so not to be guessed
        reading = reading._replace(sign=label if code else amount.sign or label)
    return _mark_estimate(reading, tokenise(pay.value[:LINE_CHARS])) if isinstance(pay.value, str) else reading
