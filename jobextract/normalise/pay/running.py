"""Finds pay stated in running text, among bonuses, budgets and revenues."""

from msgspec.structs import replace

from jobextract.normalise.pay.context import Context, context_of
from jobextract.normalise.pay.currencies import Market
from jobextract.normalise.pay.grammar import Amount, find_amounts, is_count
from jobextract.normalise.pay.passages import money_passages
from jobextract.normalise.pay.plausible import as_salary, fits, has_currency, is_wage_sized, market_of, read_as_decimals
from jobextract.normalise.pay.tokens import Tokens, codes, pattern, tokenise
from jobextract.normalise.words import as_text, cached_by_text
from jobextract.schema import Salary

# By how surely the words say that an amount is pay: its score, and how far from ordinary a year's pay may then be.
LABELLED = 4.5, (0.03, 25)
PERIOD_SCORE, RANGE_SCORE, CURRENCY_SCORE = 1, 1.25, 1  # added where the amount has one
TOP_SCORE = LABELLED[0] + PERIOD_SCORE + RANGE_SCORE + CURRENCY_SCORE
SURENESS = {
    "salary": (4, (0.08, 12)),
    "earnings": (3, (0.1, 10)),
    "with_extras": (2, (0.3, 10)),
    "unknown": (2, (0.3, 8)),
}
BRACKET_AFTER_PAY = pattern(r"""
    (?: CURRENCY NUMBER | NUMBER [MAGNITUDE CURRENCY]) GROSS? PER? [PERIOD UNIT]? OPEN [FILLER GROSS]? \Z  # "$20/hr ("
""")
HEADLINE_CHARS = 120  # a text this short is a title, where a bare amount is there to say what the job pays


def find_salary(text: object, country: str | None = None) -> Salary | None:
    """Return the base pay that a title or an ad's text states, with the words that state it.

    >>> find_salary("A $2,000 signing bonus. The wage is $24 to $29 an hour, paid weekly.", "US").text
    'wage is $24 to $29 an hour'
    """
    return _best_salary(as_text(text), as_text(country).upper() or None)


@cached_by_text
def _best_salary(text: str, country: str | None) -> Salary | None:
    best, best_score = None, 0.0
    for passage in money_passages(text):
        if best_score == TOP_SCORE:
            break
        tokens = tokenise(passage)
        for amount in find_amounts(tokens):
            # "12 lakh" implies rupees, unless it counts something.
            priced = has_currency(amount, country) and not tokens.kinds.startswith(
                codes("IMPLIED_CURRENCY WORD"), amount.end - 1
            )
            if not priced and not _could_be_money(tokens, amount):
                continue
            if best and BRACKET_AFTER_PAY.search(amount.before):
                continue  # in brackets after the pay: its part-time share, or the same in other terms
            where = market_of(amount, country)
            read_as_decimals(amount, where)
            context = context_of(tokens, amount, is_wage_sized(amount, where))
            if not priced and not _is_surely_pay(tokens, amount, context):
                continue
            alone = (len(text) <= HEADLINE_CHARS and text[-1] != ".") or _fills_its_line(tokens, amount)
            score = _score(amount, context, where, alone)
            if score and score + priced * CURRENCY_SCORE > best_score:
                salary = as_salary(amount, country, tokens.words(context.first, amount.last), "rule").salary
                if salary:
                    by_board = "board" in tokens.values[max(0, context.first - 4) : amount.last + 4]
                    best, best_score = replace(salary, is_estimate=by_board), score + priced * CURRENCY_SCORE
    return best


def _could_be_money(tokens: Tokens, amount: Amount) -> bool:
    large = amount.has_magnitude or max(amount.figures) >= 1000
    return not is_count(tokens, amount.end) and (large or (not amount.period_is_loose and bool(amount.period)))


def _is_surely_pay(tokens: Tokens, amount: Amount, context: Context) -> bool:
    """Return True if the words say that an amount without a currency is pay, and not "20,000 customers"."""
    word = codes("WORD")
    if tokens.kinds.startswith((word, codes("EXTRAS")), amount.end) and word in amount.before[-2:]:
        return False
    if context.purpose == "earnings":
        return context.near and amount.has_magnitude and not tokens.kinds.startswith(word, amount.end)
    if tokens.words(amount.start, amount.end).isdecimal() and not amount.period:  # may be an id, a postcode or a year
        labelled = pattern(r"SALARY [^WORD STOP GRADE]{0,3} \Z").search(amount.before)
        return bool(labelled) and not 2000 < amount.figures[0] < 2050
    return context.purpose == "salary" and (
        context.near or bool(amount.period) or (amount.has_magnitude and amount.is_range)
    )


def _fills_its_line(tokens: Tokens, amount: Amount) -> bool:
    before, after = tokens.kinds[max(0, amount.first - 3) : amount.first], tokens.kinds[amount.last : amount.last + 1]
    return bool(pattern(r"(?<! COLON) [NEWLINE STOP] [DASH COMMA]? \Z").search(before)) and after in codes(
        "NEWLINE STOP"
    )


def _score(amount: Amount, context: Context, where: Market | None, alone: bool) -> float:
    """Return how surely the amount is the job's pay, or 0 if it is not."""
    labelled = context.purpose == "salary" and context.near
    if amount.period == "piece" and labelled and where and fits(amount.figures, "year", where, (0.4, 8)):
        amount.period = None  # "$70,000 per union scale"
    if context.purpose not in SURENESS or amount.period == "piece" or not max(amount.figures):
        return 0
    score, band = LABELLED if labelled else SURENESS[context.purpose]
    if not where:
        plausible = labelled or (context.purpose == "salary" and bool(amount.period))
    elif amount.period and amount.period != "other":
        plausible = _fits_its_period(amount, amount.period, where, band)
        if (
            not plausible
            and amount.period_is_loose
            and (amount.last > amount.end or fits(amount.figures, "year", where, (0.3, 8)))
        ):
            amount.period = None  # "weekly pay, $60,000"
            return _score(amount, context, where, alone)
    else:
        plausible = _fits_some_period(amount, context, where, alone)
    return score + bool(amount.period) * PERIOD_SCORE + amount.is_range * RANGE_SCORE if plausible else 0


def _fits_its_period(amount: Amount, period: str, where: Market, band: tuple[float, float]) -> bool:
    if period in ("hour", "day", "year"):  # a week's or a month's pay is small for interns and part-timers
        band = max(band[0], 0.15), band[1]
    return fits(amount.figures, period, where, band)


def _fits_some_period(amount: Amount, context: Context, where: Market, alone: bool) -> bool:
    figures = amount.figures
    if context.purpose == "salary" and (context.near or amount.is_range):
        return any(fits(figures, period, where, (0.1 if period == "month" else 0.2, 20)) for period in where.periods)
    if amount.period:
        return False
    if context.purpose == "salary" or context.near:
        periods = ["year", "month", *["hour"] * (codes("SALARY") in amount.before or amount.is_range)]
        return any(fits(figures, period, where, (0.35, 6)) for period in periods)
    narrow_range = amount.is_range and max(figures) <= 2.5 * min(figures)
    prices_a_thing = amount.before.endswith(codes("WORD FILLER"))  # "programs of $100,000 - $200,000"
    if context.purpose == "unknown" and not alone and (not narrow_range or prices_a_thing):
        return False
    periods = ["year", "hour"] if alone and (narrow_range or amount.figures[0] % 5) else ["year"]
    if narrow_range and (alone or "week" not in where.periods):  # one such figure could be a signing bonus
        periods.append("month")
    return any(fits(figures, period, where, (0.4, 6 if period == "year" else 3)) for period in periods)
