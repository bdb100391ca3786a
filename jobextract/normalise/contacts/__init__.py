"""Removes contact details from text: e-mail addresses, phone numbers, personal links and the contact's name."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import unescape

from jobextract.extract.addresses import REMOVED as REMOVED
from jobextract.lexicon import Phrases, lowered_utf8, read_words
from jobextract.normalise.contacts import emails, links, phones
from jobextract.normalise.contacts.people import contact_names
from jobextract.normalise.text.markup import paragraphs, text_of
from jobextract.normalise.words import as_text, cached_by_text

WORDS = read_words(__file__, "people.toml")
# One pass finds every word that calls for a closer look.
SIGNS = Phrases(
    [
        *((cue, kind) for kind in ("introduces", "may_introduce") for cue in WORDS[kind]),
        *((site, "link") for site in links.SITES),
        *((ending, "email") for ending in emails.SPELT_ENDINGS),
    ],
    long_texts=True,
)
LINK_TARGET = re.compile(r'<a href="([^"]*)"')
# Without one of these or a sign, a field holds no contact: a long number, or "@" in any spelling.
MAY_BE_DETAIL = re.compile(r"\d(?:\D{0,3}+\d){6}|[@＠\[({<]|%40| at | AT ")


def remove_contacts(text: object, mark: str = REMOVED) -> str | None:
    """Return the text with `mark` in place of each contact detail. Pay, dates and ids stay.

    >>> remove_contacts("Ref 2026-0412, £31,000. Ring Alex Example on 020 7946 0123 or write to jobs@example.com.")
    'Ref 2026-0412, £31,000. Ring [removed] on [removed] or write to [removed].'
    """
    return without_contacts(as_text(text)).replace(REMOVED, mark).strip() or None


def without_contacts(text: str) -> str:
    return _cleaned_prose(text)[0]


@lru_cache(maxsize=8192)
def field_without_contacts(text: str, label: str = "") -> str:
    """Clean a short field. Its label, such as "phone: " or "salary: ", says what a bare number in it is."""
    if not MAY_BE_DETAIL.search(text) and not SIGNS.search(lowered_utf8(text)):
        return text
    return _cleaned(text, label, is_prose=False)[0]


def html_without_contacts(html: str, text: str) -> str:
    """Clean sanitised HTML, given the text that was read from it."""
    kept, names = _cleaned_prose(text)
    html = LINK_TARGET.sub(_public_target, html)
    if kept != text:
        html = _without_names(_without_details(html, SIGNS.meanings_in(html.encode().lower())), names)
        if text_of(html).count(REMOVED) != kept.count(REMOVED):  # tags split a contact, or stood between it and its cue
            return paragraphs(kept)
    return html


def _public_target(target: re.Match[str]) -> str:
    address = links.public_address(unescape(target[1]) if "&amp;" in target[1] else target[1])
    return '<a href="{}"'.format(address.replace("&", "&amp;").replace('"', "%22")) if address else "<a"


def _cleaned(text: str, label: str = "", is_prose: bool = True) -> tuple[str, set[str]]:
    """Return the text without contact details, and the names that were among them."""
    signs = SIGNS.find_any_case(text)
    kept = _without_details(text, {kind for kind, _, _ in signs}, label)
    if not signs and kept is text:
        return text, set()
    names = contact_names(kept, signs if kept is text else SIGNS.find_any_case(kept), is_prose)
    return _without_names(kept, names), names


_cleaned_prose = cached_by_text(_cleaned)


def _without_details(text: str, signs: set[str], label: str = "") -> str:
    """Return the text without addresses, numbers and links. `signs` has the kinds of `SIGNS` in it."""
    if "link" in signs or ("%" in text and "%40" in text):
        text = _replaced(text, links.find_links(text))
    for spans in emails.searches(text, has_spelt_ending="email" in signs):
        text = _replaced(text, spans(text))
    return _replaced(text, phones.find_phones(text, label))


def _without_names(text: str, names: set[str]) -> str:
    for name in sorted(names, key=lambda name: (-len(name), name)):
        text = _replaced(text, _occurrences(name, text))
    return text


def _occurrences(name: str, text: str) -> Iterable[tuple[int, int]]:
    end = 0
    while (start := text.find(name, end)) >= 0:
        end = start + len(name)
        if not text[end : end + 1].islower():
            yield start, end


def _replaced(text: str, spans: Iterable[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return REMOVED.join([*kept, text[position:]]) if kept else text
