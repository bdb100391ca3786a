"""Puts a result into words: its base, and each figure rounded to its precision. The page's captions.js follows it."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from babel import Locale

from jobextract.analysis.intervals import EPSILON, Interval
from jobextract.analysis.statistics import Result, Row, Share, Statistic, Trend
from jobextract.lexicon import read_words
from jobextract.query.facts import FROM_TEXT
from jobextract.util.wording import counted

WORDING: dict[str, Any] = read_words(__file__, "captions.toml").data
NAMED_DATASETS = 4


def caption(statistic: Statistic, result: Result, datasets: Sequence[str] = ()) -> str:
    """Return a line that says what the figures rest on, and why the other jobs were left out.

    `datasets` are the display names of the result's.
    """
    if isinstance(statistic, Share | Trend):
        base = "text" if statistic.by in FROM_TEXT else "value"
    else:
        base = "estimates" if statistic.estimates else "pay"
    jobs = f"{counted(result.sample, 'job')} {WORDING['bases'][base]}".format(
        currency=result.currency or "any currency"
    )
    others = len(datasets) - NAMED_DATASETS
    named = ", ".join(datasets[:NAMED_DATASETS]) + (f" and {others} more" if others > 0 else "")
    reasons = [f"{result.left_out[why]:,} {text}" for why, text in WORDING["reasons"].items() if why in result.left_out]
    parts = [
        jobs.strip() + (f", from {counted(result.employers, 'named employer')}" if result.employers else ""),
        result.thin and not result.verdict and WORDING["thin"],
        result.converted and WORDING["converted"].format(jobs=f"{result.converted:,}"),
        result.countries and not result.verdict and WORDING["pooled"].format(countries=result.countries),
        result.years and not result.verdict and WORDING["years"].format(first=result.years[0], last=result.years[1]),
        named and WORDING["periods"].format(period=result.period, datasets=named),
        result.weighted and WORDING["weighted"],
        reasons and WORDING["left_out"].format(reasons=", ".join(reasons)),
    ]
    return " · ".join(str(part) for part in parts if part)


def decimals_below(shares: list[float], intervals: list[Interval]) -> float:
    """Return the share from which a list's shares go without a decimal, so that 9% never stands above 9.2%."""
    rough = (share for share, interval in zip(shares, intervals, strict=True) if not _percent_decimals(interval))
    return max(math.floor(min(rough, default=2) * 100 + EPSILON), 1) / 100


def share_fields(share: float, interval: Interval, below: float = math.inf) -> Row:
    """Return a row's interval and texts for a share, with a decimal if it is precise and `below` that limit.

    >>> share_fields(0.3172, (0.262, 0.378))["text"], share_fields(0.3172, (0.312, 0.322))["ci_text"]
    ('32%', '31.2% to 32.2%')
    """
    decimals = _percent_decimals(interval) if share < below - EPSILON else 0

    def text(value: float) -> str:
        rounded = _rounded(value * 100, 10**-decimals)
        return f"<{10**-decimals}%" if value > EPSILON and not rounded else f"{rounded:.{decimals}f}%"

    return _fields(share, interval, text)


def premium_fields(premium: float, interval: Interval) -> Row:
    """Return a row's interval and texts for a relative difference.

    >>> premium_fields(0.003, (-0.04, 0.046))["text"], premium_fields(0.003, (-0.04, 0.046))["ci_text"]
    ('0%', '−4% to +5%')
    """
    decimals = _percent_decimals(interval)

    def text(value: float) -> str:
        rounded = _rounded(abs(value) * 100, 10**-decimals)
        return f"{'' if not rounded else '+' if value > 0 else '−'}{rounded:.{decimals}f}%"

    return _fields(premium, interval, text)


def money_fields(amount: float, interval: Interval, currency: str | None) -> Row:
    """Return a row's interval and texts for an amount, and the `step` that they are rounded to.

    The step is the leading digit's place in the margin of error, but an amount keeps two or three digits.

    >>> money_fields(70_249, (61_020, 80_900), "EUR")["text"], money_fields(70_249, (69_900, 70_800), "CHF")["text"]
    ('€70,000', 'CHF 70,200')
    """
    low, high = interval
    two_digits = _place(amount) / 10
    step = two_digits / 10 if low is not None and high is not None and (high - low) / 2 < two_digits else two_digits
    step = max(step, 1)
    symbol = currency_symbols().get(currency or "", f"{currency} ")
    return _fields(amount, interval, lambda value: f"{symbol}{_rounded(value, step):,.0f}") | {"step": step}


@cache
def currency_symbols() -> dict[str, str]:
    return {code: symbol for code, symbol in Locale("en").currency_symbols.items() if not symbol.isalpha()}


def _fields(value: float, interval: Interval, text: Callable[[float], str]) -> Row:
    low, high = interval
    between = "" if low is None or high is None else " to ".join(dict.fromkeys([text(low), text(high)]))
    return {"ci_low": low, "ci_high": high, "text": text(value), "ci_text": between}


def _percent_decimals(interval: Interval) -> int:
    low, high = interval
    return int(low is not None and high is not None and high - low < 0.02)


def _place(amount: float) -> float:
    return float(10 ** math.floor(math.log10(amount) + EPSILON))


def _rounded(value: float, step: float) -> float:
    return math.floor(value / step + 0.5 + EPSILON) * step
