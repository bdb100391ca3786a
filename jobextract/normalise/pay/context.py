"""What the words around an amount say that it is for."""

import re
from typing import Literal, NamedTuple

from jobextract.normalise.pay.grammar import LOOK_BACK, Amount
from jobextract.normalise.pay.tokens import Tokens

Purpose = Literal["salary", "earnings", "with_commission", "with_extras", "other", "unknown"]

# The nearest cue in the sentence. A label may stand on the line above.
CUE_BEFORE = re.compile(r"(?P<cue>[SsXO])(?P<gap>[^SsXO.\n]*(?:\n[^SsXO.\n]{0,8})?)\n*[-FMBgG,:]{0,3}\Z")
SALARY_WITH_EXTRAS = re.compile(r"[SsG][^.\n]{0,6}[+p&][^.\n]{0,4}X[^.N]{0,3}[-:)=,][^N]{0,3}\Z")
CUE_AFTER = re.compile(r"[GgPC/U]{0,3}(?:[wg/FT-]{0,3}(?P<other>X)|\(?(?P<commission>O)|[wg(]{0,2}(?P<salary>[SG]))")
ONLY_PAY_AFTER = re.compile(r"[+p][N%w]{0,3}[Xx]|s")  # "£40,000 + bonus", "$90k package"
NEAR = 6  # tokens


class Context(NamedTuple):
    purpose: Purpose
    near: bool  # the cue stands next to the amount
    first: int  # the token where the evidence starts


def context_of(tokens: Tokens, amount: Amount) -> Context:
    kinds = tokens.kinds
    offset = max(0, amount.start - LOOK_BACK)
    before = re.sub("\n(?=\n)", ",", kinds[offset : amount.start])
    before = re.sub("(?<=[S:]),+(?=\n)", lambda blank: "g" * len(blank[0]), before)
    lead = CUE_BEFORE.search(before)
    cue, gap = (lead["cue"], lead["gap"]) if lead else ("", "")
    near = bool(lead) and gap.count("w") + gap.count("N") * 3 <= NEAR / 2 and len(gap) <= NEAR * 2
    first = min(amount.first, offset + lead.start()) if lead and near else amount.first
    after = CUE_AFTER.match(kinds, max(amount.end, amount.last))
    follows = after.lastgroup if after else None

    labelled = cue == "S" and near and not re.search("[+p&]", gap[-3:].replace("&x", ""))
    if follows == "other" and not (labelled and (amount.period or amount.is_range)):
        return Context("other", True, first)
    if follows == "commission" or (cue == "O" and near and follows != "salary"):
        return Context("with_commission", True, first)
    if cue == "X" and SALARY_WITH_EXTRAS.search(before):
        return Context("with_extras", near, first)
    if cue == "X" and ("\n" not in gap or gap.startswith(":") and near) and follows != "salary":
        return Context("other", near, first)
    if cue == "S" and lead and re.search("X[-g]?$", before[: lead.start()]) and not re.search("X-S:", before):
        return Context("other", near, first)  # "overtime rate", "bonus pay"
    if cue == "S" and (near or "\n" not in gap):
        return Context("salary", labelled, first)
    if follows == "salary" or "G" in kinds[max(0, amount.start - 2) : amount.last]:
        return Context("salary", False, amount.first)
    if (cue in "sS" and near) or ONLY_PAY_AFTER.match(kinds, amount.last):
        return Context("earnings", near, first)
    return Context("unknown", False, amount.first)
