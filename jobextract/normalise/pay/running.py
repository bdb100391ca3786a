"""Pay stated in running text, among bonuses, budgets and revenues."""

import re
from collections.abc import Iterator

from jobextract.normalise.pay.context import Context, context_of
from jobextract.normalise.pay.currencies import code_of
from jobextract.normalise.pay.grammar import Amount, find_amounts
from jobextract.normalise.pay.plausible import fits, market_of, settle
from jobextract.normalise.pay.tokens import Tokens, is_money_word, tokenise
from jobextract.normalise.words import as_text
from jobextract.schema import Salary

# A number and the word or sign after it. The grammar runs only around those that could be money.
NUMBER = re.compile(r"([0-9０-９][0-9.,]*)(?=[-–\s*]{0,3}([^\W\d]{1,9}|\S|))")
WORD_BEFORE = re.compile(r"[\s.*]{0,3}([^\W\d]{1,4}|\S|)")  # matched backwards
LARGE = re.compile(r"(?!19\d\d\b|20[0-4]\d\b)(?:[1-9]\d{3,8}|\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}|000)(?:[.,]\d\d)?[.,]?")
SALARY_LABEL = re.compile(
    r"(?i)sal[aá]|pay|gehalt|lohn|loon|rémun|sueldo|lön|wynagr|lương|gaji|RAL|ctc|wage|remun|rate"
)
BEFORE, AFTER = 130, 70  # characters around such a number

# The surer the cue, the further from ordinary a year's pay may be.
BANDS = {"salary": (0.05, 25), "earnings": (0.1, 10), "with_extras": (0.4, 10), "unknown": (0.3, 8)}
SCORES = {"salary": 4, "earnings": 3, "with_extras": 2, "unknown": 2}


def find_salary(text: object, country: str | None = None) -> Salary | None:
    """The base pay that a title or an ad's text states, with the words that state it.

    >>> find_salary("A $2,000 signing bonus. The wage is $24 to $29 an hour, paid weekly.", "US").text
    'wage is $24 to $29 an hour'
    """
    country = as_text(country).upper() or None
    best, best_score = None, 0.0
    for passage in _passages(as_text(text).replace("\\", "")):
        tokens = tokenise(passage)
        for amount in find_amounts(tokens):
            if not amount.sign and not _could_be_money(tokens, amount):
                continue
            context = context_of(tokens, amount)
            score = _score(amount, context, country)
            if score > best_score:
                salary = settle(amount, country, tokens.words(context.first, amount.last), "rule").salary
                best, best_score = (salary, score) if salary else (best, best_score)
    return best


def _passages(text: str) -> Iterator[str]:
    start = end = 0
    for match in NUMBER.finditer(text):
        at = match.start()
        number, after = match.groups()
        before = WORD_BEFORE.match(text[max(0, at - 6) : at][::-1])
        if (
            is_money_word(after)
            or (before and is_money_word(before[1][::-1], "C"))
            or (len(number) > 2 and LARGE.fullmatch(number) and SALARY_LABEL.search(text, max(0, at - 60), at))
        ):
            if at - BEFORE > end:
                if end:
                    yield text[start:end]
                start = _between_words(text, at - BEFORE)
            end = _between_words(text, match.end() + AFTER)
    if end:
        yield text[start:end]


def _between_words(text: str, at: int) -> int:
    """An offset at or soon after `at` that cuts no number in two."""
    gap = re.compile(r"(?<![\d.,]) (?!\d)|\n").search(text, at, at + 30)
    return gap.start() if gap else at


def _could_be_money(tokens: Tokens, amount: Amount) -> bool:
    """Without a currency, the figures must not count something: "20,000 customers"."""
    following = tokens.kinds[amount.end : amount.end + 1]
    return following not in ("w", "U", "%", "N", "x") and (
        amount.has_magnitude or max(amount.figures) >= 1000 or bool(amount.period)
    )


def _score(amount: Amount, context: Context, country: str | None) -> float:
    """How surely the amount is the job's pay; 0 if it is not."""
    purpose, figures = context.purpose, amount.figures
    if purpose == "other" and not context.near and amount.period == "hour":
        purpose = "unknown"
    if purpose not in BANDS or amount.period == "other" or not max(figures):
        return 0
    has_currency = bool(amount.sign) and (
        len(amount.sign) > 1 or not amount.sign.isalpha() or code_of(amount.sign, country)
    )
    if not has_currency and not (purpose == "salary" and (context.near or amount.period)):
        return 0
    labelled = purpose == "salary" and context.near
    band = BANDS["earnings" if purpose == "salary" and not labelled else purpose]
    where = market_of(amount, country)
    if not where:
        return SCORES[purpose] if labelled or (amount.period and purpose == "salary") else 0
    if amount.period_leads and amount.period and not fits(figures, amount.period, where, band):
        if fits(figures, "year", where, BANDS["unknown"]):
            amount.period = None  # "weekly pay, $60,000"
    if amount.period:
        scale = 1000 if amount.may_be_decimal and amount.period == "hour" else 1
        floor = max(band[0], 0.15) if amount.period in ("hour", "day", "year") else band[0]
        plausible = any(fits([f / s for f in figures], amount.period, where, (floor, band[1])) for s in {1, scale})
    elif labelled or (purpose == "salary" and amount.is_range):
        plausible = any(fits(figures, period, where, (0.15, band[1])) for period in where.periods)
    elif purpose == "unknown":
        plausible = amount.is_range and fits(figures, "year", where, (0.4, 6)) and max(figures) <= 2.5 * min(figures)
    else:
        periods = ("year", "month", "hour") if purpose == "salary" else ("year",)
        plausible = any(fits(figures, period, where, (0.35, 6)) for period in periods)
    if not plausible:
        return 0
    return SCORES[purpose] + labelled / 2 + bool(amount.period) + amount.is_range * 1.25 + bool(has_currency)
