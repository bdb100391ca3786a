"""E-mail addresses and phone numbers, taken out of text."""

import re
from collections.abc import Iterator

from jobextract.lexicon import read_words
from jobextract.normalise.words import as_text

REMOVED = "[removed]"
WORDS = {name: "|".join(words) for name, words in read_words(__file__).lists().items()}

_DOT = rf"(?:\.| ?[\[({{](?:{WORDS['dot']}|\.)[\])}}] ?)"
# A top-level domain is in one case, which tells where it ends in "jobs@example.comWe offer".
_DOMAIN = rf"(?:[\w-]{{1,63}}+{_DOT}){{1,6}}(?:[a-z]{{2,24}}|[A-Z][a-z]{{1,23}}|[A-Z]{{2,24}})"
AT_DOMAIN = re.compile(rf"@(?:(?<= @) )?{_DOMAIN}")
SPELT_AT_DOMAIN = re.compile(rf"[\[({{＠](?:(?<=＠)| ?(?i:{WORDS['at']}|@) ?[\])}}] ?){_DOMAIN}")
SPELT_AT_SIGN = re.compile(rf"\((?i:{WORDS['at']}|@)\)|\( at")
MAILBOX_BACKWARDS = re.compile(r" ?[a-zA-Z0-9À-ÿ_.%+'-]*[a-zA-Z0-9À-ÿ_](?::otliam)?")
CHAT_LINK = re.compile(r"(?:https?://)?(?:wa\.me/|zalo\.me/|api\.whatsapp\.com/send/?\?phone=)\+?\d+")

NUMBER = re.compile(r"[0-9０-９](?:[ \xa0./()\-‐‑–－]{0,3}+[0-9０-９]){6,}+")
# The same as a quick test on UTF-8: digits, and the last bytes of wide ones, become 0, and separators go.
_DIGIT_BYTES = bytes([*b"0123456789", *range(0x90, 0x9A)])
AS_ZEROS = bytes.maketrans(_DIGIT_BYTES, b"0" * len(_DIGIT_BYTES))
SEPARATORS = bytes({*b" ./()-", *range(0x80, 0x100)} - {*_DIGIT_BYTES})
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
CUE = re.compile(rf"\b(?:({WORDS['phone']}|[tmp](?= ?[:.] ?$))|{WORDS['other']})(?![^\W\d])|({WORDS['phone_signs']})")
UNIT = re.compile(rf"[,.]\d\d?\b(?![ .-]?\d)| ?(?:[€$£%円元₫]|(?:{WORDS['units']})\b)", re.I)
DECIMAL = re.compile(r"(?:0|[1-9]\d{0,2})\.\d{5,}")
HEXADECIMAL = re.compile(r"-?[a-f]{1,6}[\d-][\da-f-]")
IN_ADDRESS = re.compile(r"(?:://|www\.)\S*$")


def remove_contacts(text: object, mark: str = REMOVED) -> str | None:
    """The text with `mark` in place of each e-mail address and phone number. Pay, dates and ids stay.

    >>> remove_contacts("Ref 2026-0412, £31,000. Ring 020 7946 0123 or write to jobs@example.com.")
    'Ref 2026-0412, £31,000. Ring [removed] or write to [removed].'
    """
    return without_contacts(as_text(text), mark).strip() or None


def without_contacts(text: str, mark: str = REMOVED) -> str:
    if "@" in text:
        text = _replaced(text, _addresses(text, AT_DOMAIN), mark)
    if "[" in text or "{" in text or "＠" in text or SPELT_AT_SIGN.search(text):
        text = _replaced(text, _addresses(text, SPELT_AT_DOMAIN), mark)
    if b"0000000" not in text.encode(errors="replace").translate(AS_ZEROS, SEPARATORS):
        return text
    if (".me/" in text or "whatsapp.com" in text) and NUMBER.search(text):
        text = CHAT_LINK.sub(mark, text)
    return _replaced(text, _phones(text), mark)


def _replaced(text: str, spans: Iterator[tuple[int, int]], mark: str) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return mark.join([*kept, text[position:]]) if kept else text


def _addresses(text: str, from_at_sign: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    for domain in from_at_sign.finditer(text):
        before = text[max(0, domain.start() - 80) : domain.start()]
        mailbox = MAILBOX_BACKWARDS.match(before[::-1])
        # "Engineer @ Example.com" names an employer, and "follow @example.jobs" an account.
        names_employer = (
            before.endswith(" ") and domain[0][0] == "@" and not (domain[0][1] == " " and domain[0].islower())
        )
        if mailbox and not names_employer:
            yield domain.start() - mailbox.end(), domain.end()


def _phones(text: str) -> Iterator[tuple[int, int]]:
    last_end = -99
    for run in NUMBER.finditer(text):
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
            before = text[max(0, start - 120) : start].lower()
            if _is_phone(text[start:end], before, text[end : end + 16], follows_phone=start - last_end < 7):
                yield start, end
                last_end = end


def _is_phone(number: str, before: str, after: str, follows_phone: bool) -> bool:
    digits = "".join(filter(str.isdigit, number))
    bare = number.lstrip("+＋( ")
    if len(digits) > 24 or AMOUNT.fullmatch(bare) or DATE_OR_TIMES.match(bare) or IN_ADDRESS.search(before):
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
    if re.search(r"(?:[\d_#=]|\w-|\d[,:]|[$€£¥₹] ?)\Z", before[-2:]) and not follows_phone:
        return False
    if NATIONAL.fullmatch(number) or (follows_phone and len(digits) >= 8):
        return True
    if IN_THREES.fullmatch(number) and not UNIT.match(after):
        return True
    if digits[0] in "0０" and digits[:3] != "000" and 9 <= len(digits) <= 15:
        is_code = number.isdigit() and (before[-1:].isalpha() or digits[1] == "0" or len(digits) not in (10, 11, 12))
        return is_cued or not is_code
    return is_cued and 8 <= len(digits) <= 13 and not UNIT.match(after)
