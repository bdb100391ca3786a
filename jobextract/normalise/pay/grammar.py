"""Reads amounts from tokens: their figures, ranges, bounds, currency and period."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from jobextract.normalise.pay.currencies import code_of
from jobextract.normalise.pay.tokens import Tokens, codes, pattern

AMOUNT = pattern("""
    (?P<low> FIGURE)
    (?: [GROSS FILLER FROM]{0,3} ANY_PERIOD? GROSS? (?: OPEN [^OPEN CLOSE]{1,7} CLOSE)? NEWLINE?
        (?P<joint> [DASH WAVE TO TO_OR_UP_TO UP_TO PER NEWLINE] | DASH? AND UP_TO?)
        NEWLINE? [DASH TO TO_OR_UP_TO UP_TO FILLER]{0,3} (?P<high> FIGURE) (?! PERCENT)
    )?  # "$20", "$20 - $25", "$20 an hour to $25"
""")
PERIOD_AFTER = pattern("""
    [DASH PLUS OR_MORE WAVE FROM UP_TO]? (?: OPEN [^OPEN CLOSE PERIOD UNIT]{1,9} CLOSE)? (?:
        [GROSS FILLER CURRENCY IMPLIED_CURRENCY OPEN CLOSE COMMA NEWLINE SALARY]{0,5}  # "gross per month"
      | [GROSS FILLER]? WORD [GROSS FILLER]? (?= [PERIOD PER])                         # "guaranteed hourly"
      | [GROSS FILLER]? [WITH PLUS] [PERK EXTRAS GROSS]{1,2} (?= PER UNIT | PERIOD (?![WORD PERK]))  # "+ super per day"
    ) DASH? (?P<period> PER? PERIOD | PER [GROSS FILLER]? UNIT) (?![PERK BUSINESS])
  | [GROSS OPEN]? (?: WORD | PER CLOSE)? (?P<bare> UNIT)                               # "hour"
""")
CURRENCY_AFTER = pattern(
    'PLUS? [GROSS FILLER]? ANY_PERIOD? [GROSS OPEN COMMA]{0,2} CURRENCY (?! NUMBER)  # "a year (CAD)"'
)
PER_THING = pattern('GROSS? PER [WORD PERK EXTRAS BUSINESS]  # "per delivery"')
PERIOD_BEFORE = pattern(r"""
    (?P<period> ANY_PERIOD | (?<= SALARY) UNIT | UNIT (?= SALARY)) (?:
        [GROSS WORD FILLER]{0,2} [SALARY EARN] [^STOP NUMBER PERIOD PERK AND PLUS]{0,14}  # "annual base salary of"
      | [GROSS FILLER SALARY EARN CURRENCY FROM UP_TO BETWEEN TO ESTIMATE COLON OPEN CLOSE NEWLINE COMMA DASH]{0,7}
                                                                                          # "monthly:"
      | (?: (?<= SALARY [^NEWLINE]) | (?<= SALARY [^NEWLINE]{2}))
        [^STOP NUMBER PERIOD PERK BUSINESS AND PLUS NEWLINE]{0,14}                        # "pay per hour will be"
    ) \Z
""")
BOUND_BEFORE = pattern(r"""
    (?P<near> [FROM UP_TO]) [DASH FILLER GROSS PERIOD COLON NEWLINE CLOSE]{0,3} \Z                         # "up to"
  | (?P<far> [FROM UP_TO]) [GROSS PERIOD]{0,3} SALARY [^STOP NUMBER FROM UP_TO NEWLINE]{0,14} NEWLINE? \Z  # "max pay"
  | (?P<wave>
        (?<![NUMBER CURRENCY UNIT MAGNITUDE MYRIAD]) WAVE [PERIOD SALARY]{0,2}                             # "～月給"
      | (?<![^SALARY EARN GROSS COLON NEWLINE OPEN COMMA DASH]) TO_OR_UP_TO [FILLER COLON DASH]?           # "salary to"
    ) \Z
""")
# These hold no cue or period for the amount.
ASIDE = pattern("""
    (?<! CURRENCY) (?: NUMBER [DASH TO_OR_UP_TO TO])? NUMBER [DASH WORD]? UNIT (?: [WORD FILLER]? ANY_PERIOD)?
                                                                                     # "38 hours a week"
  | (?<! CURRENCY) NUMBER PERIOD (?! SALARY)                                         # "2pm"
  | GRADE NUMBER (?: DASH NUMBER)?                                                   # "grade 5-6"
  | (?<= SALARY) OPEN [^OPEN CLOSE SALARY]* [PERK NUMBER] [^OPEN CLOSE SALARY]* CLOSE  # "salary (with bonus)"
""")
AT_MOST = pattern("""
    OR_LESS                                    # "or less"
  | UP_TO (?![^STOP COMMA CLOSE PLUS NEWLINE])  # "maximum."
""")
DIGITS, MARK_IN_NUMBER = re.compile(r"\d+"), re.compile(r"\D(?=\d)")
PLUS_SOMETHING = pattern(
    "PLUS (?! [NEWLINE STOP COMMA CLOSE PLUS] | (?: PERIOD | PER UNIT) (?![WORD SALARY EARN PERK EXTRAS]))"
)
COUNTS = codes("NUMBER"), codes("NUMBER DASH NUMBER")
LOOK_BACK = 24  # tokens


@dataclass(slots=True)
class Amount:
    """Holds figures as written, before anything is known of what they are for."""

    low: float | None
    high: float | None
    sign: str | None = None
    period: str | None = None
    period_is_loose: bool = False  # it stands apart from the figures, and may belong to something else
    has_magnitude: bool = False
    may_be_decimal: bool = False  # written like 33.367
    before: str = ""  # the tokens that lead up to it
    start: int = 0  # the tokens of the figures
    end: int = 0
    first: int = 0  # the same with their bound and period
    last: int = 0

    @property
    def figures(self) -> list[float]:
        return [figure for figure in (self.low, self.high) if figure is not None]

    @property
    def is_range(self) -> bool:
        return self.low is not None and self.high is not None and self.low != self.high


@lru_cache(maxsize=4096)
def read_number(written: str) -> float | None:
    """Read a number in any grouping and decimal style. Return None for a date, a version or an id.

    >>> [read_number(n) for n in ("4,50,000", "2 150,50", "3.150,-", "98'000", "1.2.2025")]
    [450000.0, 2150.5, 3150.0, 98000.0, None]
    """
    groups = DIGITS.findall(written)
    if len(written) > 24 or (written[0] == "0" and len(groups[0]) > 1 and int(groups[0])):
        return None
    marks = MARK_IN_NUMBER.findall(written)
    decimals = "0"
    if marks and marks[-1] in ".,，．":
        if len(marks) > 1 and marks[-1] == marks[-2] and len(groups[-1]) > 3:
            return None  # a slip such as 5,000,0000
        other_mark = len(marks) > 1 and marks[-1] != marks[-2] and not groups[-1].endswith("00")
        if len(groups[-1]) != 3 or other_mark or groups[0] == "0":
            decimals = groups.pop()
    if len(groups) > 1 and (len(groups[-1]) != 3 or any(len(group) not in (2, 3) for group in groups[1:])):
        return None
    return float(f"{''.join(groups)}.{decimals}")


def find_amounts(tokens: Tokens) -> Iterator[Amount]:
    """Yield every figure or range in the tokens, with "from X" and a later "up to Y" joined."""
    held = None
    at = 0
    while match := AMOUNT.search(tokens.kinds, at):
        if match[0] in COUNTS and is_count(tokens, match.end()):
            at = match.end()
            continue
        if _sign_belongs_to_next(tokens, match):
            at = match.end() - 1
            continue
        amount = _read_figures(tokens, match)
        at = amount.end if amount else match.end("low")
        if not amount:
            continue
        _read_surroundings(tokens, amount)
        if held and _continues(tokens, held, amount):
            held.high, held.end, held.last = amount.high, amount.end, amount.last
            if amount.period and not (held.period and amount.period_is_loose):
                held.period, held.period_is_loose = amount.period, amount.period_is_loose
            continue
        if held:
            yield held
        held = amount
    if held:
        yield held


def is_count(tokens: Tokens, end: int) -> bool:
    """Return True if a unit of time or a per cent sign follows the figures that end here."""
    return tokens.kinds.startswith((codes("UNIT"), codes("PERCENT")), end)


def _sign_belongs_to_next(tokens: Tokens, match: re.Match[str]) -> bool:
    """Return True if the currency sign starts the next amount, as in "G9 $124,000" but not "1500€ 35h"."""
    if match[0][:-1] not in COUNTS or not tokens.kinds.startswith(codes("CURRENCY NUMBER"), match.end() - 1):
        return False
    at = match.end() - 2
    return tokens.ends[at + 1] == tokens.starts[at + 2] or len(tokens.values[at]) < len(tokens.values[at + 2])


def _figure(tokens: Tokens, start: int, end: int) -> tuple[float | None, float]:
    """Return the number and its magnitude."""
    kinds, values = tokens.kinds[start:end], tokens.values[start:end]
    at = kinds.index(codes("NUMBER"))
    number = read_number(values[at])
    scale_at = max(kinds.find(codes("MAGNITUDE")), kinds.find(codes("MYRIAD")))
    if number is None or scale_at < 0:
        return number, 1
    scale = float(values[scale_at])
    if codes("MAGNITUDE IMPLIED_CURRENCY NUMBER") in kinds:  # 4tr500 is 4.5 million
        return number + float("0." + re.sub(r"\D", "", values[at + 3])), scale
    if compound := pattern("NUMBER (?P<scale> MYRIAD MYRIAD | MYRIAD (?= NUMBER)) [NUMBER MYRIAD]*").match(kinds, at):
        scale = math.prod(map(float, values[at + 1 : compound.end("scale")]))
        return _sum_myriads(kinds[at : compound.end()], values[at : compound.end()]) / scale, scale
    return number, 1 if number >= (1000 if scale >= 1e5 else 10_000) else scale  # "50,000k" says it twice


def _sum_myriads(kinds: str, values: Sequence[str]) -> float:
    """Add up a number that counts in ten thousands, such as 20万6,000 or 1억 2천5백만."""
    total = group = digits = 0.0
    for kind, value in zip(kinds, values, strict=True):
        if kind == codes("NUMBER"):
            digits = read_number(value) or 0
        elif float(value) < 10_000:
            group, digits = group + digits * float(value), 0
        else:
            total, group, digits = total + (group + digits) * float(value), 0, 0
    return total + group + digits


def _read_figures(tokens: Tokens, match: re.Match[str]) -> Amount | None:
    kinds, (start, end) = tokens.kinds, match.span("low")
    currency, implied = codes("CURRENCY"), codes("IMPLIED_CURRENCY")
    low, low_scale = _figure(tokens, start, end)
    before = ASIDE.sub(lambda aside: codes("ASIDE") * len(aside[0]), kinds[max(0, start - LOOK_BACK) : start])
    if low is None or (
        currency not in match["low"] and (kinds[end : end + 1] == codes("PERCENT") or _is_grade(low, before))
    ):
        return None
    high, high_scale = _figure(tokens, *match.span("high")) if match["high"] else (None, 1)
    bounds = None if high is None else _share_magnitude(low, low_scale, high, high_scale)
    if (
        bounds
        and (match["joint"] == codes("DASH") or not _mixes_currencies(tokens, match))
        and _is_range(match, before, *bounds)
    ):
        end = match.end()
    else:
        bounds, high_scale = (low * low_scale, low * low_scale), 1
    amount = Amount(
        round(bounds[0], 4), round(bounds[1], 4), before=before, start=start, end=end, first=start, last=end
    )
    amount.has_magnitude = max(low_scale, high_scale) > 1
    amount.may_be_decimal = tokens.values[kinds.index(codes("NUMBER"), start)][-4:-3] == "." and low < 1e6
    signs = [tokens.values[at] for at in range(start, end) if kinds[at] == currency]
    if after := CURRENCY_AFTER.match(kinds, end):
        signs.append(tokens.values[after.end() - 1])
        amount.last = after.end()
    if not signs and (at := max(kinds.find(implied, start, end), kinds.rfind(currency, max(0, start - 3), start))) >= 0:
        is_its_own = kinds[at] == implied or kinds[at + 1] in codes("CLOSE COLON")  # "Salary (EUR): 900"
        signs = [tokens.values[at]] if is_its_own else []
    amount.sign = max(signs, key=_is_code, default=None)  # in "$90,000 CAD" the code decides
    return amount


def _mixes_currencies(tokens: Tokens, match: re.Match[str]) -> bool:
    signs = (tokens.values[at] for at in range(*match.span()) if tokens.kinds[at] == codes("CURRENCY"))
    return len({code_of(sign, None) for sign in signs} - {None}) > 1


def _is_grade(number: float, before: str) -> bool:
    return number < 1000 and bool(pattern(r"GRADE COLON? \Z").search(before))


def _is_code(sign: str) -> bool:
    return len(sign) == 3 or (len(sign) == 2 and "$" in sign)


def _share_magnitude(low: float, low_scale: float, high: float, high_scale: float) -> tuple[float, float]:
    """Return a range's bounds with one magnitude for both, as in "60-80k", "60k-80" and "60-80,000"."""
    if low_scale == 1 and low <= high and high_scale > 1:
        low_scale = high_scale
    elif high_scale == 1 and low <= high < low * low_scale:
        high_scale = low_scale
    elif low_scale == high_scale == 1 and high / 3 <= low * 1000 <= high and low > 1:
        low_scale = 1000
    elif low_scale == high_scale == 1 and high / 3 <= low * 1e6 <= high and low > 1:
        low_scale = 1e6
    return low * low_scale, high * high_scale


def _is_range(match: re.Match[str], before: str, low: float, high: float) -> bool:
    number, currency = list(codes("NUMBER CURRENCY"))
    first, joint, second = match.group("low", "joint", "high")
    if joint == codes("PER"):
        return low < high <= low * 2
    if joint[-1] in codes("AND NEWLINE") and codes("BETWEEN") not in before[-4:] and codes("FROM") not in before[-2:]:
        added = pattern("[GROSS WORD]{0,2} [PERK EXTRAS BUSINESS]").match(match.string, match.end())
        return first == second != number and low < high <= low * 2.5 and not added
    if second == number and match.string.startswith(codes("UNIT"), match.end()) and currency in first:
        return low <= high <= low * 2 and match.start("joint") == match.end("low")  # "$18 - 40 hours a week"
    if first == number and second[0] == currency:
        return low <= high <= low * 4  # "Nurse 2 - $70,000"
    if second == number and match.start("joint") > match.end("low"):
        return low <= high <= low * 2  # "$20 an hour - 2025 intake"
    return high >= low or (high >= low / 3 and first == second != number) or (not high and currency in second)


def _read_surroundings(tokens: Tokens, amount: Amount) -> None:
    kinds, start, end = tokens.kinds, amount.start, amount.end
    before, offset = amount.before, start - len(amount.before)
    if (after := PERIOD_AFTER.match(kinds, end)) and (after["period"] or amount.sign):
        amount.period, amount.last = tokens.values[after.end() - 1], max(amount.last, after.end())
        amount.period_is_loose = codes("WORD") in after[0] or not after["period"]
    elif inside := pattern("ANY_PERIOD").search(kinds[start:end]):
        amount.period = tokens.values[start + inside.end() - 1]
    elif PER_THING.match(kinds, end):
        amount.period = "piece"
    elif lead := PERIOD_BEFORE.search(before):
        amount.period, amount.period_is_loose = tokens.values[offset + lead.end("period") - 1], True
        amount.first = offset + lead.start()
    if pattern("NUMBER .* [DASH WAVE TO TO_OR_UP_TO UP_TO AND PER NEWLINE] .* NUMBER").search(kinds, start, end):
        return
    if bound := BOUND_BEFORE.search(before):
        amount.first = min(amount.first, offset + bound.start())
    if codes("FROM") in (bound["near"], bound["far"]) if bound else _is_open_ended(tokens, amount):
        amount.high = None
    elif bound or pattern("UP_TO [PER PERIOD]").match(kinds, end) or AT_MOST.match(kinds, amount.last):
        amount.low = None


def _is_open_ended(tokens: Tokens, amount: Amount) -> bool:
    """Return True if the top is left open, as in "$90k+" and "30万円～" but not "$90k + bonus"."""
    kinds = tokens.kinds + codes("NEWLINE NEWLINE")
    for at in (amount.end, amount.last):
        attached = kinds[at] != codes("NEWLINE") and tokens.starts[at] == tokens.ends[at - 1]
        if PLUS_SOMETHING.match(kinds, at):
            spaced = tokens.starts[at + 1] > tokens.ends[at]
            added = pattern("WORD? [PERK EXTRAS ON_TARGET] | CURRENCY? NUMBER").match(kinds, at + 1)
            is_open = attached and spaced and not added
        else:
            is_open = bool(
                pattern("[PLUS WAVE OR_MORE] | FROM [STOP COMMA CLOSE PLUS NEWLINE PER PERIOD]").match(kinds, at)
            )
        if is_open:
            amount.last = max(amount.last, at + 1)
            return True
    return False


def _continues(tokens: Tokens, first: Amount, second: Amount) -> bool:
    """Return True if two amounts are one range, as in "minimum €3,000 a month, maximum €4,750"."""
    between = tokens.kinds[first.end : second.start]
    if first.low is None or first.is_range or second.high is None or second.is_range or len(between) > 16:
        return False
    opened = first.high is None or codes("BETWEEN") in first.before[-2:]
    closes = second.low is None or between.endswith(tuple(codes("TO_OR_UP_TO AND" if opened else "TO_OR_UP_TO")))
    return (
        closes
        and first.low < second.high <= first.low * (5 if opened else 3)
        and first.sign == second.sign
        and (second.period in (None, first.period) or first.period is None or first.period_is_loose)
        and not pattern("[PERK BUSINESS ON_TARGET]").search(between)
        and (opened or not pattern("[STOP NEWLINE PLUS]").search(between))
        and not pattern("[GROSS WORD]? [PERK BUSINESS ON_TARGET]").match(tokens.kinds, second.last)
    )
