"""Removes contact details from text: e-mail addresses, phone numbers, personal links and the contact's name."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache, partial
from html import escape, unescape

from jobextract.extract.addresses import REMOVED as REMOVED
from jobextract.lexicon import Phrases, lowered_utf8, read_words
from jobextract.normalise.contacts import emails, links, phones
from jobextract.normalise.contacts.people import contact_names
from jobextract.normalise.text.markup import paragraphs, text_of
from jobextract.normalise.words import as_text, cached_by_text

Span = tuple[int, int]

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
RARE_SIGNS = frozenset(["link", "email"])
MOST_DETAILS = 100  # each is sought in the whole text and HTML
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
    """Remove from sanitised HTML the contacts that were found in its text, and the targets of personal links."""
    kept, details, names = _cleaned_prose(text)
    html = LINK_TARGET.sub(_public_target, html)
    if kept == text:
        return html
    if len(details) > MOST_DETAILS:
        return paragraphs(kept)
    for detail in _longest_first(details):
        html = _replaced(html, _repeats(escape(detail, quote=False), html.replace("\xa0", " ")))
    html = _without_names(html, names)
    shown = text_of(html)
    is_left = any(contact in shown and contact not in kept for contact in details | names)  # as tags split it
    return paragraphs(kept) if is_left or shown.count(REMOVED) < kept.count(REMOVED) else html


def _public_target(target: re.Match[str]) -> str:
    address = links.public_address(unescape(target[1]) if "&amp;" in target[1] else target[1])
    return '<a href="{}"'.format(address.replace("&", "&amp;").replace('"', "%22")) if address else "<a"


def _cleaned(text: str, label: str = "", is_prose: bool = True) -> tuple[str, set[str], set[str]]:
    """Return the text without contacts, then the addresses, numbers and links that were removed, then the names."""
    kept, details = _without_details(text, label)
    signs = SIGNS.find_any_case(kept)
    if rare := RARE_SIGNS.intersection(kind for kind, _, _ in signs):  # these go first, since a link may hold a number
        kept, details = _without_details(text, label, rare)
        signs = SIGNS.find_any_case(kept)
    names = contact_names(kept, signs, is_prose) if signs or details else set()
    return _without_names(kept, names), details, names


def _without_details(text: str, label: str, signs: Collection[str] = ()) -> tuple[str, set[str]]:
    """Return the text without addresses, numbers and links, and these. `signs` has those of `RARE_SIGNS` in it."""
    searches: list[Callable[[str], Iterable[Span]]] = [
        *([links.find_links] if "link" in signs or ("%" in text and "%40" in text) else []),
        *emails.searches(text, has_spelt_ending="email" in signs),
        partial(phones.find_phones, label=label),
    ]
    details: set[str] = set()
    for search in searches:
        if spans := list(search(text)):
            details.update([text[start:end] for start, end in spans])
            text = _replaced(text, spans)
    for detail in _longest_first(details)[:MOST_DETAILS]:  # a number may be repeated without its cue
        text = _replaced(text, _repeats(detail, text))
    return text, details


def _repeats(detail: str, text: str) -> Iterable[Span]:
    """Yield each place where the detail stands, other than inside a longer number."""
    for start, end in _occurrences(detail, text):
        if not (text[start - 1 : start].isdigit() or text[end : end + 1].isdigit()):
            yield start, end


_cleaned_prose = cached_by_text(_cleaned)


def _without_names(text: str, names: set[str]) -> str:
    for name in _longest_first(names):
        text = _replaced(
            text, [(start, end) for start, end in _occurrences(name, text) if not text[end : end + 1].islower()]
        )
    return text


def _longest_first(texts: set[str]) -> list[str]:
    return sorted(sorted(texts), key=len, reverse=True)


def _occurrences(part: str, text: str) -> Iterable[Span]:
    end = 0
    while (start := text.find(part, end)) >= 0:
        end = start + len(part)
        yield start, end


def _replaced(text: str, spans: Iterable[Span]) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return REMOVED.join([*kept, text[position:]]) if kept else text
