"""Finds pay that a page shows beside its markup. The page is parsed only if its bytes show an amount."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape

from jobextract.extract.pages.page import Page
from jobextract.extract.pages.shape import text_of
from jobextract.extract.pages.words import TAG, page_words, pattern, phrases
from jobextract.lexicon import Phrases, squash
from jobextract.schema import Json

_SIGN = "(?:[$€£₹¥]|&(?:euro|pound);|USD|EUR|GBP|CHF|AUD|CAD|PLN|SEK|DKK|NOK|CZK|zł|kr\\b|Kč|円)"
AMOUNT = re.compile(rf"{_SIGN}(?:\s|&nbsp;)?\d|\d[kK万]?(?:\s|&nbsp;)?{_SIGN}")
FIGURES = re.compile(r"\D*\d+(?:\D{1,8}\d+)*")
LABEL_BYTES, VALUE_BYTES, VALUE_CHARS, MOST_LABELS = 80, 600, 80, 500
SIMD_WORDS = 64  # the library searches for up to this many words six times as fast as for more


def may_show_pay(page: Page, ad: Json) -> bool:
    """Return True if the page's bytes hold an amount that the markup lacks, after a label or alone in an element."""
    if re.search("[1-9]", str(ad.get("baseSalary"))):
        return False
    if not (amounts := [*_labelled_amounts(page), *_bare_amounts(page)]):
        return False
    described = _described(ad)
    return not all(squash(words) in described for words in amounts)


def shown_pay(pay: str | None, ad: Json) -> str | None:
    return pay if pay and AMOUNT.search(pay) and squash(pay) not in _described(ad) else None


def _described(ad: Json) -> str:
    return squash(TAG.sub("", text_of(ad.get("description"))))


@cache
def _labels() -> list[Phrases[None]]:
    forms = {form for label in page_words("labels")["baseSalary"] for form in (label.capitalize(), label.upper())}
    words = sorted(form for form in forms if not form.startswith(tuple(forms - {form})))  # "Pay" finds "Pay range"
    groups = (words[start : start + SIMD_WORDS] for start in range(0, len(words), SIMD_WORDS))
    return [Phrases([(word, None) for word in group], long_texts=True) for group in groups]


def _labelled_amounts(page: Page) -> Iterator[str]:
    """Yield each labelled amount in the page's body, from its label to its last figure."""
    body = memoryview(page.body)[next(page.offsets(b"<body"), 0) :]
    for _, start, end in (found for group in _labels() for found in group.search(body)[:MOST_LABELS]):
        if bytes(body[max(0, start - LABEL_BYTES) : start]).rstrip().endswith(b">"):  # a label begins its element
            words = " ".join(TAG.sub(" ", str(body[end : end + VALUE_BYTES], errors="replace")).split())
            if AMOUNT.search(words, 0, VALUE_CHARS):
                yield str(body[start:end], "utf-8") + FIGURES.findall(words[:VALUE_CHARS])[0]


def _bare_amounts(page: Page) -> Iterator[str]:
    """Yield each amount with a period that begins an element near the heading."""
    near = page.near_heading
    for _, start, end in phrases("pay_endings").search(near):
        words = unescape(near[max(0, start - LABEL_BYTES) : end].rpartition(b">")[2].decode(errors="replace")).strip()
        if pattern("bare_pay").fullmatch(words.lower()):
            yield words
