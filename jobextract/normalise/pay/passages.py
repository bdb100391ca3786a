"""Finds the few passages of a long text that can hold money, so that the grammar reads no others."""

import re
from collections.abc import Iterator

from jobextract.lexicon import Phrases, digits_as_zeros, plain_digits, read_words
from jobextract.normalise.pay.tokens import is_money_word
from jobextract.util.limits import PAY_PASSAGE_CHARS

BEFORE, AFTER = 130, 70  # characters around a number

NUMBER = re.compile(rb"0[0.,]*")  # in `digits_as_zeros`

WORD_AFTER = re.compile(r"[-–\s*]{0,3}([^\W\d]{1,9}|\S|)")
WORD_BEFORE = re.compile(r"[\s.*]{0,3}([^\W\d]{1,4}|\S|)")  # matched backwards
PAY_STEMS = Phrases((stem, None) for stem in read_words(__file__)["label_stems"])
ITALIAN_LABEL = re.compile(r"ral\b(?<!\wral)")
LOOKS_LIKE_PAY = re.compile(r"(?!(?:19|20)\d\d\b)[1-9]\d{3}|\d+[.,' \xa0\u202f]\d\d|[\d.,]+ ?(?:/|per |[mM])")
SENTENCE_END = re.compile(r"\.(?<=[a-z]{4}\.)\s+(?=[A-Z][a-z])")
EARLIER_SENTENCES = re.compile(f"(?s:.*){SENTENCE_END.pattern}")
GAP = re.compile(r"(?<![\d.,]) (?!\d)|\n")


def money_passages(text: str) -> Iterator[str]:
    """Yield the text around each number that has a currency, a magnitude or a pay label, without overlaps."""
    text = plain_digits(text)
    if "\\" in text:  # Markdown's escapes
        text = text.replace("\\", "")
    start = end = spent = 0
    for number in NUMBER.finditer(digits_as_zeros(text)):
        at, past = number.span()
        if _could_be_money(text, at, past):
            if not end or at - BEFORE > end:
                if end:
                    yield text[start:end]
                    spent += end - start
                start = _start_before(text, at)
            end = _end_after(text, past)
            if spent + end - start > PAY_PASSAGE_CHARS:
                break
    if end:
        yield text[start:end]


def _could_be_money(text: str, at: int, past: int) -> bool:
    after = WORD_AFTER.match(text, past)
    if after and is_money_word(after[1], True):
        return True
    before = WORD_BEFORE.match(text[at - 1 : at - 8 : -1] if at > 7 else text[:at][::-1])
    if before and is_money_word(before[1][::-1], False):
        return True
    if not LOOKS_LIKE_PAY.match(text, at):
        return False
    label = text[max(0, at - 60) : at].lower()
    return bool(PAY_STEMS.search(label.encode(errors="replace")) or ITALIAN_LABEL.search(label))


def _start_before(text: str, at: int) -> int:
    earlier = EARLIER_SENTENCES.match(text, max(0, at - BEFORE), max(0, at - 12))
    return earlier.end() if earlier else _between_words(text, at - BEFORE)


def _end_after(text: str, past: int) -> int:
    stop = SENTENCE_END.search(text, past, past + AFTER)
    return stop.start() + 1 if stop else _between_words(text, past + AFTER)


def _between_words(text: str, at: int) -> int:
    """Return an offset at or soon after `at` that cuts no number in two."""
    gap = GAP.search(text, at, at + 30) if at > 0 else None
    return gap.start() if gap else max(0, at)
