"""Parses an employer's name, in the same way for an ad and for a register's entry."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jobextract.lexicon import read_words
from jobextract.normalise.company import company_key

Words = tuple[str, ...]

NAME_WORDS = read_words(__file__)
LISTS = {name: frozenset(words) for name, words in NAME_WORDS.lists().items()}
REGIONS, NEUTRAL = LISTS["regions"], LISTS["regions"] | LISTS["groups"]
FILLERS, INSTITUTIONS = LISTS["fillers"], LISTS["institutions"]
# A phrase: what it becomes, and which table says so.
REWRITES = {
    tuple(phrase.split()): (usual.split(), table)
    for table in ("spellings", "translations", "initials")
    for phrase, usual in NAME_WORDS.table(table).entries()
}
_FIRST_WORDS = {phrase[0] for phrase in REWRITES}
_LONGEST = max(map(len, REWRITES))

TRADING_AS = re.compile(
    r"[ (,-](?:t ?[/\\] ?as?|t[ .]a|ta|(?:also )?trading (?:as|under(?: the name(?: of)?)?|name)"
    r"|d[ ./]{0,2}b[ ./]{0,2}a|doing business as|h\.?o\.?d\.?n"
    r"|[af][ ./]?k[ ./]?a|(?:formerly|previously)(?: known as| was)?)[ .:/-]+(?=\S)",
    re.IGNORECASE,
)
AND = re.compile(r" (?:&|and|en) (co(?:mpany)?\b)?", re.IGNORECASE)
ASIDE = re.compile(r"\(([^()]+)\)")
DIVIDER = re.compile(
    r" [-–—/] |[|·•]|: |,? (?=(?:an? [^,]+ (?:company|business|brand)$|(?:a )?(?:part|member|division) of))", re.I
)


class Name(NamedTuple):
    key: str  # the name key without its spaces
    words: Words  # in their usual spelling, and in English if they name an institution
    core: Words  # without the regions and group words at the end
    rewritten: frozenset[Words]
    qualifiers: frozenset[str]  # last words that may be what tells it from a namesake: "Global", "& Co"
    has_and: bool  # the name has an "and", which the key leaves out

    @property
    def tail(self) -> Words:
        return self.words[len(self.core) :]

    @property
    def is_institution(self) -> bool:
        return len(self.core) > 1 and not INSTITUTIONS.isdisjoint(self.core)


def read_name(text: str) -> Name | None:
    """Split a name into the parts by which it is matched.

    >>> read_name("Stichting Orrin Labs of North America, Inc.")[:3]
    ('stichtingorrinlabsofnorthamerica', ('orrin', 'laboratory', 'na'), ('orrin', 'laboratory'))
    """
    if not (key := company_key(text)):
        return None
    written = key.split()
    while len(written) > 1 and written[0] in LISTS["statutes"] and len(written[0]) + len(written[1]) > 2:
        del written[0]
    usual, rewritten = _usual(written) if not _FIRST_WORDS.isdisjoint(written) else (written, frozenset())
    words = tuple(word for at, word in enumerate(usual) if word not in FILLERS or not at or at == len(usual) - 1)
    core, joined = core_of(words), AND.search(text)
    qualifiers = frozenset(["co"]) if joined and joined[1] else LISTS["qualifiers"].intersection(words[len(core) :])
    return Name(key.replace(" ", ""), words, core, rewritten, qualifiers, bool(joined and not joined[1]))


def core_of(words: Words) -> Words:
    end = len(words)
    while end > 1 and words[end - 1] in NEUTRAL:
        end -= 1
    # "University of Amsterdam" and "Bank of America" are no branches of "University" and "Bank".
    return (
        words[: end + 1]
        if words[end - 1] in INSTITUTIONS or " ".join(words[:end]) in LISTS["named_for_places"]
        else words[:end]
    )


def _usual(written: list[str]) -> tuple[list[str], frozenset[Words]]:
    words: list[str] = []
    rewritten = set()
    at = 0
    while at < len(written):
        phrases = (tuple(written[at : at + size]) for size in range(_LONGEST, 0, -1))
        phrase = next(filter(REWRITES.__contains__, phrases), None) if written[at] in _FIRST_WORDS else None
        words += REWRITES[phrase][0] if phrase else [written[at]]
        rewritten.update([phrase] if phrase else [])
        at += len(phrase) if phrase else 1
    return words, frozenset(rewritten)


def without_openers(words: Words) -> Words:
    return without_openers(words[1:]) if len(words) > 1 and words[0] in LISTS["openers"] else words


def legal_and_trade_names(text: str) -> list[str]:
    """Split an entry into its legal name and its trade names.

    >>> legal_and_trade_names("Orrin Foods Ltd (T/A Vale Deli)"), legal_and_trade_names("ORRIN INC D B A VALE")
    (['Orrin Foods Ltd', 'Vale Deli'], ['ORRIN INC', 'VALE'])
    """
    names = TRADING_AS.split(text)
    return [name.strip(" ,-") if "(" in name else name.strip(" ,-)") for name in names]


def stated_initials(text: str) -> Iterator[str]:
    """Yield both forms of a name that is given in full and as initials.

    >>> list(stated_initials("Orrin Water Works (OWW) B.V."))
    ['Orrin Water Works B.V.', 'OWW']
    """
    if "(" in text:
        outside = " ".join(ASIDE.sub(" ", text).split())
        pairs = [pair for aside in ASIDE.findall(text) for pair in ((outside, aside), (aside, outside))]
    elif len(words := text.split()) > 3 and not text.isupper():
        ends = ((words[1:], words[0]), (words[:-1], words[-1]))
        pairs = [(" ".join(rest), end) for rest, end in ends if end.isupper()]
    else:
        return
    for full, short in pairs:
        if _abbreviates(company_key(short) or "", (company_key(full) or "").split()):
            yield from (full, short)


def _abbreviates(letters: str, words: Sequence[str]) -> bool:
    if not 3 <= len(letters) <= 8 or letters in NEUTRAL or len(words) < 2 or letters in words:
        return False
    firsts, text = iter(word[0] for word in words), iter("".join(words))
    starts = sum(letter in {word[0] for word in words} for letter in letters)
    return all(letter in firsts for letter in letters) or (starts >= 3 and all(letter in text for letter in letters))


def closing_initials(name: Name) -> str | None:
    """Return the last word, if it is the initials of those before it."""
    *words, last = name.core
    return last if len(last) > 2 and last == "".join(word[0] for word in words) else None


def initials_of(text: str) -> set[str]:
    """Return a name's initials, with and without its small words."""
    words = [word for word in (company_key(text) or "").split() if word not in LISTS["statutes"]]
    return {"".join(word[0] for word in words), "".join(word[0] for word in words if word not in FILLERS)}
