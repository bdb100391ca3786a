"""Finds the name of the person to contact: "call Alex Example on ...", or a name right before such a detail."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import takewhile

from jobextract.extract.addresses import REMOVED
from jobextract.lexicon import read_words

WORDS = read_words(__file__, "people.toml")
_UPPER = "".join(filter(str.isupper, map(chr, range(0x180))))
_LOWER = "".join(filter(str.islower, map(chr, range(0x180)))) + "șț"
# A word ends before a capital, since scrapers glue lines together: "Alex ExampleRecruiter".
TOKEN = re.compile(
    rf"\[removed\]|(?:Ma?c|De|[A-Z][a-z]?['’])?[{_UPPER}][{_LOWER}]+(?:-[{_UPPER}][{_LOWER}]+)*|[{_UPPER}]\.(?= )"
    rf"|[{_UPPER}]+(?![{_LOWER}])|[\w-][{_LOWER}\d-]*|[^\w \xa0]"
)


def _listed(name: str) -> Callable[[str], bool]:
    """Return a test for whether a word is on a list. It is much quicker to build than a regular expression."""
    entries = [entry.lower() for entry in WORDS[name]]
    whole = frozenset(entries)
    starts = tuple(entry[:-1] for entry in entries if entry.endswith("*"))
    ends = tuple(entry[1:] for entry in entries if entry.startswith("*"))
    return lambda word: (lower := word.lower()) in whole or lower.startswith(starts) or lower.endswith(ends)


KINDS = {name: _listed(name) for name in ("honorifics", "roles", "not_names", "organisations")}
HONORIFIC = WORDS.regex(r"\b{honorifics}\b")
BEFORE_ORGANISATION = WORDS.regex(r"(?<!\w){before_organisation} \Z")
IS_PARTICLE = frozenset(WORDS["particles"]).__contains__
IS_LEAD_IN, IS_LEAD_OUT = _listed("lead_in"), _listed("lead_out")
PUNCTUATION = frozenset(":,-–()/|&?*\n")
REACH = 90  # characters from a name to its cue, or to the detail
MOST_WORDS = 4
MOST_MENTIONS = 3  # an employer, a product or a place is named more often than a contact
MOST_CANDIDATES = 100  # each is counted in the whole text


def contact_names(text: str, signs: Iterable[tuple[str, int, int]], is_prose: bool) -> set[str]:
    """Return the contacts' names in a text whose other details are removed. `signs` has the cues' kinds and spans."""
    cues = ((kind, text[end : end + REACH]) for kind, _, end in signs if kind in ("introduces", "may_introduce"))
    found = [name for kind, after in cues if (name := _after_cue(after, is_sure=kind == "introduces"))]
    if is_prose:  # in a field, the words before a number are the title or the place
        found += filter(None, map(_before_detail, text.split(REMOVED)[:-1]))
    return {name for name in list(dict.fromkeys(found))[:MOST_CANDIDATES] if not _is_common(name, text)}


def _after_cue(text: str, is_sure: bool) -> str | None:
    has_detail = REMOVED in text
    if not (is_sure or has_detail or HONORIFIC.search(text)) or text.lstrip(": ").startswith("\n- "):
        return None
    tokens = list(TOKEN.finditer(text))
    lead = list(takewhile(partial(_may_adjoin, IS_LEAD_IN), tokens))
    if not (words := list(_name_words(tokens[len(lead) :]))) or _names_organisation(text, words[0], words[-1]):
        return None
    following = tokens[len(lead) + len(words) :][:1]
    is_first_name = has_detail and any(IS_LEAD_OUT(token[0]) or token[0] in (REMOVED, *",-–(") for token in following)
    if _has_honorific(lead) or ((is_sure or has_detail) if len(words) > 1 else is_first_name):
        return text[words[0].start() : words[-1].end()]
    return None


def _before_detail(text: str) -> str | None:
    tokens = list(TOKEN.finditer(text, max(0, len(text) - REACH)))[::-1]
    lead = list(takewhile(partial(_may_adjoin, IS_LEAD_OUT), tokens))
    if not (words := list(_name_words(tokens[len(lead) :]))) or _names_organisation(text, words[-1], words[0]):
        return None
    if len(words) > 1 or _has_honorific(tokens[len(lead) :][1:3]):
        return text[words[-1].start() : words[0].end()]
    return None


def _has_honorific(tokens: list[re.Match[str]]) -> bool:
    return any(_kind(token[0]) == "honorifics" for token in tokens)


def _names_organisation(text: str, first: re.Match[str], last: re.Match[str]) -> bool:
    """Return True for "at Tarn Mill" and "Tarn Mill Services"."""
    before = BEFORE_ORGANISATION.search(text, max(0, first.start() - 8), first.start())
    after = TOKEN.match(text, last.end() + 1) if text.startswith(" ", last.end()) else None
    return bool(before or (after and after[0][0].isupper() and KINDS["organisations"](after[0])))


def _may_adjoin(is_listed: Callable[[str], bool], token: re.Match[str]) -> bool:
    """Return True for what may stand between a name and its cue or detail: a job title, a label or punctuation."""
    word = token[0]
    if word == ".":  # only that of an abbreviation
        before = TOKEN.findall(token.string, max(0, token.start() - 12), token.start())
        return bool(before and (is_listed(before[-1]) or _kind(before[-1]) == "honorifics"))
    return word in PUNCTUATION or word.isupper() or _kind(word) in ("honorifics", "roles") or is_listed(word)


def _name_words(tokens: list[re.Match[str]]) -> Iterator[re.Match[str]]:
    """Yield the words of the name that the tokens begin with, in either direction."""
    waiting = []
    for last, token in zip([None, *tokens], tokens, strict=False):
        if last and max(token.start() - last.end(), last.start() - token.end()) != 1:
            return
        waiting.append(token)
        if _kind(token[0]) == "name":
            yield from waiting
            waiting = []
        elif not last or not (IS_PARTICLE(token[0]) or (len(token[0]) == 2 and token[0][1] == ".")):
            return


@lru_cache(maxsize=4096)
def _kind(word: str) -> str | None:
    """Return the list that a capitalised word is on, else "name". Other words have no kind."""
    if not (word[0].isupper() and word[-1].islower()):
        return None
    return next((kind for kind, matches in KINDS.items() if matches(word)), "name")


def _is_common(name: str, text: str) -> bool:
    """Return True if the text uses the name's words as ordinary ones, or names it too often for a contact."""
    words = [word for word in name.split() if word[0].isupper()]
    return (
        len(words) > MOST_WORDS
        or text.count(name) > MOST_MENTIONS
        or all(f" {word.lower()} " in text for word in words)
    )
