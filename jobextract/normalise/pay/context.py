"""Decides from the tokens around an amount what it is for: base pay, a perk, or a business figure."""

from typing import Literal, NamedTuple

from jobextract.normalise.pay.grammar import Amount
from jobextract.normalise.pay.tokens import Tokens, codes, pattern

Purpose = Literal["salary", "earnings", "with_commission", "with_extras", "other", "unknown"]

# The nearest cue in the sentence. A label may stand on a line above.
CUE_BEFORE = pattern(r"""
    (?P<cue> [SALARY PERK ON_TARGET])
    (?P<gap> [^SALARY PERK ON_TARGET STOP NEWLINE]* (?: NEWLINE+ [^SALARY PERK ON_TARGET STOP NEWLINE]{0,8})?)
    NEWLINE* [DASH FROM UP_TO BETWEEN FILLER GROSS COMMA COLON]{0,3} \Z  # "the salary for this job is"
  | SALARY STOP (?= NEWLINE* \Z)                                         # "Salary."
""")
WEAK_CUE_BEFORE = pattern(
    r'EARN (?: [^WORD STOP NEWLINE NUMBER]* WORD){0,2} [^WORD STOP NUMBER]{0,4} \Z  # "earn up to"'
)
SALARY_WITH_EXTRAS = pattern(r"""
    [SALARY EARN GROSS] [^STOP NEWLINE]{0,6} [PLUS WITH AND COMMA] [^STOP NEWLINE]{0,6} PERK
    [^STOP NUMBER NEWLINE]{0,6} [DASH COLON CLOSE OPEN COMMA] [^NUMBER]{0,3} \Z  # "salary plus bonus:"
""")
ADDED_TO_SALARY = pattern(r"""
    [PLUS WITH AND] TO? \Z                                                             # "salary and"
  | NEWLINE DASH [^NEWLINE COLON]* SALARY [^NEWLINE COLON]* NEWLINE DASH [^SALARY]* \Z  # the list's next item
""")
QUALIFIED_SALARY = pattern(r'PERK [DASH FILLER]? SALARY (?! COLON? NEWLINE) [^SALARY]* \Z  # "overtime rate"')
CUE_AFTER = pattern("""
    [GROSS FILLER PERIOD CURRENCY PER UNIT]{0,3} (?:
        (?P<other> (?: [DASH WORD EXTRAS FILLER PER FROM TO TO_OR_UP_TO OPEN]{0,3} | (?: WORD DASH){2,4})
            [PERK BUSINESS])                                                # "signing bonus"
      | OPEN? (?P<commission> ON_TARGET)                                    # "OTE"
      | (?P<salary> [FILLER OPEN]{0,2} WORD? [SALARY GROSS] (?! COLON))     # "starting salary"
    )
""")
EXTRAS_AFTER = pattern("""
    OPEN? [PLUS WITH] [UP_TO NUMBER PERCENT WORD]{0,4} [PERK EXTRAS]  # "+ bonus"
  | EARN                                                              # "package"
""")
NEAR = 3  # unknown words between a cue and its amount


class Context(NamedTuple):
    purpose: Purpose
    near: bool  # the cue stands next to the amount
    first: int  # the token where the evidence starts


def context_of(tokens: Tokens, amount: Amount, wage_sized: bool) -> Context:
    """Return what the amount is for. A perk named nearby counts for less if the amount is as large as a wage."""
    kinds = tokens.kinds
    before = amount.before
    offset = amount.start - len(before)
    salary, perk, business, on_target, word, newline, colon = list(
        codes("SALARY PERK BUSINESS ON_TARGET WORD NEWLINE COLON")
    )
    lead = CUE_BEFORE.search(before.replace(business, perk))
    cue, gap = (before[lead.start()], lead["gap"] or "") if lead else ("", "")
    near = bool(lead) and gap.count(word) + gap.count(codes("NUMBER")) <= NEAR
    near = near and not pattern("CURRENCY NUMBER | NUMBER [CURRENCY MAGNITUDE]").search(gap)
    first = min(amount.first, offset + lead.start()) if lead and near else amount.first
    is_salary = cue == salary and not ADDED_TO_SALARY.search(before)
    labelled = is_salary and near and not pattern(r"[PLUS WITH AND] [^COLON NEWLINE EXTRAS]{0,3} \Z").search(gap)
    after = CUE_AFTER.match(kinds, amount.last)
    follows = after.lastgroup if after else None
    gross = follows == "salary" or codes("GROSS") in kinds[max(0, amount.start - 2) : amount.last]
    name = pattern("[GROSS PERIOD]{0,2} SALARY (?! COLON)" if amount.sign else "[SALARY GROSS]")
    named_after = bool(name.match(kinds, amount.last))
    has_extras = bool(EXTRAS_AFTER.match(kinds, amount.last))

    if after and follows == "other":
        starts_next_item = kinds.startswith(colon, after.end()) or (
            kinds[amount.last] == word and colon in gap and tokens.words(amount.last, amount.last + 1).istitle()
        )
        stands_apart = starts_next_item or after[0][0] in codes("DASH OPEN")
        own_label = labelled and (amount.period or amount.is_range or stands_apart)
        is_perk = after[0][-1] == perk and (len(after[0]) > 1 or amount.period == "hour")
        if not own_label and not (wage_sized and (is_perk or gross)):
            return Context("other", True, first)
    if follows == "commission" or (cue == on_target and near and not named_after):
        return Context("with_commission", True, first)
    if cue == perk and SALARY_WITH_EXTRAS.search(before):
        return Context("with_extras", near, first)
    if cue in (perk, business) and (newline not in gap or (gap[0] == colon and near)) and not named_after:
        apart = pattern("[WORD NEWLINE AND PLUS WITH]").search(gap)
        looks_like_pay = has_extras or (wage_sized and (gross or amount.period == "hour" or codes("EARN") in gap))
        after_title = pattern(r"WORD [DASH COMMA] [FROM UP_TO TO_OR_UP_TO]? \Z").search(gap)  # "Credit Analyst - $80k"
        if not (apart and (looks_like_pay or after_title)):
            return Context("other", near, first)
    if cue == salary and QUALIFIED_SALARY.search(before):
        return Context("other", near, first)
    if is_salary and (near or newline not in gap):
        return Context("salary", labelled, first)
    if gross:
        return Context("salary", named_after, amount.first)
    if weak := WEAK_CUE_BEFORE.search(before):
        return Context("earnings", True, min(amount.first, offset + weak.start()))
    return Context("earnings" if has_extras else "unknown", False, amount.first)
