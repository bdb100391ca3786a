"""Finds phone numbers, and tells them from pay, dates and ids."""

import re
from collections.abc import Iterator

from jobextract.lexicon import digits_as_zeros, plain_digits, read_words

WORDS = read_words(__file__)

NUMBER = re.compile(r"[0-9０-９](?:[ \xa0./()\-‐‑–－]{0,3}+[0-9０-９]){6,}+")
# The same, in `digits_as_zeros`.
MAY_BE_NUMBER = re.compile(rb"0(?:[ \xa0./()?-]{0,3}+0){6}")
ONE_OF_SEVERAL = re.compile(r"(?<![^ /(.–-])(?:(?! [/–-] |[.)] \(?\d{1,2}[.)]|/\d{9}| \d{9}|\. | \(\d{1,2}\D).)+")
DATE_OR_TIMES = re.compile(
    r"(?:[0-3]?\d([./-]) ?[0-3]?\d\1 ?(?:19|20)\d\d|(?:19|20)\d\d([./-])[01]?\d\2[0-3]?\d)(?!\d)"
    r"|[0-3]?\d[./][0-5]\d(?:[./]\d\d|\.)? ?[–/-] ?[0-3]?\d[./][0-5]\d"
    r"|[01]?\d[./](?:19|20)\d\d ?[–-] ?[01]?\d[./](?:19|20)\d\d$"
    r"|(?:19|20)\d\d ?[/–-] ?(?:19|20)\d\d$|[012]\d[0134][05] ?[–-] ?[012]\d[0134][05](?!\d)"
)
_ROUND = r"[1-9]\d{0,2}(?:[ \xa0.]?\d{3})*[ \xa0.]?\d[05]0"
AMOUNT = re.compile(rf"[1-9]\d{{0,2}}(?:[ \xa0.]\d{{3}})*[ \xa0.]000|{_ROUND} ?[–-] ?{_ROUND}")
# Shapes that nothing but a phone number has: North America, Brazil, Australia, China, India, Italy.
NATIONAL = re.compile(
    r"(?:1[ .-]?)?(?:\(?[2-9]\d\d\)[ -]{0,2}\d{3}[ .‑–-]?|[2-9]\d\d[ .‑–-]\d{3}[.‑–-])\d{4}"
    r"|\(\d\d\) ?9? ?\d{4}[ -]?\d{4}|1[38]00 \d{3} \d{3}|1[3-9]\d[ -]\d{4}[ -]\d{4}|[6-9]\d{4} \d{5}|3[2-9]\d \d{7}"
)
IN_THREES = re.compile(r"[5-9]\d\d([ -])\d{3}\1\d{3}")  # Spain, Portugal and Poland, unless it is an amount
ZIP_CODE = re.compile(r"\b(?:ct|ma|me|nh|nj|pr|ri|vt|zip:?) 0\d{4}-\d{4}\Z")
CUE = WORDS.regex(r"\b(?:({phone}|[tmp](?= ?[:.] ?$))|{other})(?![^\W\d])|({phone_signs})")
UNIT = WORDS.regex(r"[,.]\d\d?\b(?![ .-]?\d)| ?(?:[€$£%円元₫]|{units}\b)", re.I)
DECIMAL = re.compile(r"(?:0|[1-9]\d{0,2})\.\d{5,}")
HEXADECIMAL = re.compile(r"-?[a-f]{1,6}[\d-][\da-f-]")
CODE_OR_SIGN = re.compile(r"(?:[\d_#=]|\w-|\d[,:]|[$€£¥₹] ?)\Z")
IN_ADDRESS = re.compile(r"(?:://|www\.)\S*$")


def find_phones(text: str, label: str = "") -> Iterator[tuple[int, int]]:
    """Yield the span of each phone number. `label` is read as if it stood before the text."""
    last_end = -99
    for run in _numbers(text):
        spans = [run.span()]
        if sum(map(str.isdigit, run[0])) > 15:
            parts = ONE_OF_SEVERAL.finditer(run[0])
            numbers = (number for part in parts if (number := NUMBER.search(run[0], *part.span())))
            spans = [(run.start() + number.start(), run.start() + number.end()) for number in numbers]
        for start, end in spans:
            if ")" in text[start:end].partition("(")[0] and text[max(0, start - 2) : start].endswith(("(", "(+")):
                start -= 1 if text[start - 1] == "(" else 2
            elif text[max(0, start - 2) : start].endswith(("+", "＋", "+ ")):
                start -= 2 if text[start - 1] == " " else 1
            before = (label + text[max(0, start - 120) : start])[-120:].lower()
            if _is_phone(text[start:end], before, text[end : end + 16], follows_phone=start - last_end < 7):
                yield start, end
                last_end = end


def _numbers(text: str) -> Iterator[re.Match[str]]:
    """Yield each match of `NUMBER`."""
    zeros, at = digits_as_zeros(plain_digits(text)), 0
    while candidate := MAY_BE_NUMBER.search(zeros, at):
        if number := NUMBER.match(text, candidate.start()):
            yield number
        at = number.end() if number else candidate.start() + 1


def _is_in_address(before: str) -> bool:
    return ("://" in before or "www." in before) and IN_ADDRESS.search(before) is not None


def _is_phone(number: str, before: str, after: str, follows_phone: bool) -> bool:
    digits = "".join(filter(str.isdigit, number))
    bare = number.lstrip("+＋( ")
    if len(digits) > 24 or AMOUNT.fullmatch(bare) or DATE_OR_TIMES.match(bare) or _is_in_address(before):
        return False
    if DECIMAL.fullmatch(bare) or HEXADECIMAL.match(after) or ZIP_CODE.search(before[-6:] + number):
        return False
    if "+" in number or "＋" in number:
        return len(digits) >= 8 and not (" " in number[:2] and UNIT.match(after))
    cues = list(CUE.finditer(before, max(0, len(before) - 50)))
    gap = before[cues[-1].end() :] if cues else before
    is_cued = bool(cues and cues[-1].lastindex)
    if cues and len(gap) <= 10 and not follows_phone:
        return is_cued and not before.rstrip().endswith(tuple("$€£")) and not (len(digits) < 10 and UNIT.match(after))
    if CODE_OR_SIGN.search(before[-2:]) and not follows_phone:
        return False
    if NATIONAL.fullmatch(number) or (follows_phone and len(digits) >= 8):
        return True
    if IN_THREES.fullmatch(number) and not UNIT.match(after):
        return True
    if digits[0] in "0０" and digits[:3] != "000" and 9 <= len(digits) <= 15:
        is_code = number.isdigit() and (before[-1:].isalpha() or digits[1] == "0" or len(digits) not in (10, 11, 12))
        return is_cued or not is_code
    return is_cued and 8 <= len(digits) <= 13 and not UNIT.match(after)
