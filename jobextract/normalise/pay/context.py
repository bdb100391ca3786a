"""What the words around an amount say that it is for. tokens.py explains the letters."""

import re
from typing import Literal, NamedTuple

from jobextract.normalise.pay.grammar import Amount
from jobextract.normalise.pay.tokens import Tokens

Purpose = Literal["salary", "earnings", "with_commission", "with_extras", "other", "unknown"]

# The nearest cue in the sentence. A label may stand on a line above.
CUE_BEFORE = re.compile(r"(?P<cue>[SXO])(?P<gap>[^SXO.\n]*(?:\n+[^SXO.\n]{0,8})?)\n*[-FMBgG,:]{0,3}\Z|S\.(?=\n*\Z)")
WEAK_CUE_BEFORE = re.compile(r"s(?:[^w.\nN]*w){0,2}[^w.N]{0,4}\Z")
SALARY_WITH_EXTRAS = re.compile(r"[SsG][^.\n]{0,6}[+p&,][^.\n]{0,6}X[^.N\n]{0,6}[-:)(=,][^N]{0,3}\Z")
ADDED_TO_SALARY = re.compile(r"[+p&]T?\Z|\n-[^\n:]*S[^\n:]*\n-[^S]*\Z")  # "salary and $500", or the list's next item
QUALIFIED_SALARY = re.compile(r"X[-g]?S(?!:?\n)[^S]*\Z")  # "overtime rate"
CUE_AFTER = re.compile(
    r"[GgPC/U]{0,3}(?:(?P<other>(?:[-wxg/FTt(]{0,3}|(?:w-){2,4})[XY])|\(?(?P<commission>O)|(?P<salary>[g(]{0,2}w?[SG](?!:)))"
)
EXTRAS_AFTER = re.compile(r"\(?[+p][MN%w]{0,4}[Xx]|s")  # "£40,000 + bonus", "$90k package"
NEAR = 3  # unknown words between a cue and its amount


class Context(NamedTuple):
    purpose: Purpose
    near: bool  # the cue stands next to the amount
    first: int  # the token where the evidence starts


def context_of(tokens: Tokens, amount: Amount, wage_sized: bool) -> Context:
    """A perk named nearby counts for less against an amount that is as large as a wage for its period."""
    kinds = tokens.kinds
    before = amount.before
    offset = amount.start - len(before)
    lead = CUE_BEFORE.search(before.replace("Y", "X"))
    cue, gap = (before[lead.start()], lead["gap"] or "") if lead else ("", "")
    near = bool(lead) and gap.count("w") + gap.count("N") <= NEAR and not re.search("CN|NC|NK", gap)
    first = min(amount.first, offset + lead.start()) if lead and near else amount.first
    labelled = cue == "S" and near and not re.search(r"[+p&][^:\nx]{0,3}\Z", gap) and not ADDED_TO_SALARY.search(before)
    after = CUE_AFTER.match(kinds, amount.last)
    follows = after.lastgroup if after else None
    gross = follows == "salary" or "G" in kinds[max(0, amount.start - 2) : amount.last]
    named_after = bool(re.match("[GP]{0,2}S(?!:)" if amount.sign else "[SG]", kinds[amount.last : amount.last + 4]))
    has_extras = bool(EXTRAS_AFTER.match(kinds, amount.last))

    if after and follows == "other":
        starts_next_item = kinds.startswith(":", after.end()) or (
            kinds[amount.last] == "w" and ":" in gap and tokens.words(amount.last, amount.last + 1).istitle()
        )
        own_label = labelled and (amount.period or amount.is_range or starts_next_item or after[0][0] in "-(")
        is_perk = after[0][-1] == "X" and (len(after[0]) > 1 or amount.period == "hour")
        if not own_label and not (wage_sized and (is_perk or gross)):
            return Context("other", True, first)
    if follows == "commission" or (cue == "O" and near and not named_after):
        return Context("with_commission", True, first)
    if cue == "X" and SALARY_WITH_EXTRAS.search(before):
        return Context("with_extras", near, first)
    if cue in ("X", "Y") and ("\n" not in gap or (gap[0] == ":" and near)) and not named_after:
        apart = bool(re.search("[w\n&+p]", gap))
        looks_like_pay = has_extras or (wage_sized and (gross or amount.period == "hour" or "s" in gap))
        if not (apart and (looks_like_pay or re.search("w[-,][FMt]?\\Z", gap))):  # "Credit Analyst - $80k"
            return Context("other", near, first)
    if cue == "S" and QUALIFIED_SALARY.search(before):
        return Context("other", near, first)
    if cue == "S" and (near or "\n" not in gap) and not ADDED_TO_SALARY.search(before):
        return Context("salary", labelled, first)
    if gross:
        return Context("salary", named_after, amount.first)
    if weak := WEAK_CUE_BEFORE.search(before):
        return Context("earnings", True, min(amount.first, offset + weak.start()))
    return Context("earnings" if has_extras else "unknown", False, amount.first)
