"""Splits a text into the named tokens that the pay grammar reads. words.toml lists each token's phrases."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, compress, count, pairwise
from operator import itemgetter
from typing import NamedTuple

from jobextract.lexicon import Grammar, Phrases, is_unspaced, plain_digits, read_words
from jobextract.normalise.pay.currencies import currencies

LISTS = read_words(__file__).table("tokens")
PUNCTUATION = {
    "STOP": ".!?;。；|•·",
    "COMMA": ",，、",
    "COLON": ":：=",
    "OPEN": "(（[【",
    "CLOSE": ")）]】",
    "PERCENT": "%％",
}
GRAMMAR = Grammar(
    # An ASIDE is what the grammar has blanked, such as the working hours.
    [*re.findall(r"(?<![=\w])[A-Z_]+", " ".join(LISTS.data)), *PUNCTUATION, "NEWLINE", "NUMBER", "ASIDE"],
    ANY_PERIOD="PER? PERIOD | PER UNIT",
    FIGURE="""
        (?: CURRENCY [GROSS COLON]? | (?<![NUMBER MAGNITUDE]) CURRENCY NEWLINE ){0,2}  # "AUD $"
        NUMBER
        (?: MAGNITUDE IMPLIED_CURRENCY NUMBER (?![UNIT PERCENT])                       # "4tr500"
          | (?: MYRIAD{1,2} NUMBER (?![UNIT PERCENT]) ){0,3} )                         # "20万6,000", "1억 2천5백만"
        (?: MAGNITUDE IMPLIED_CURRENCY? | MYRIAD{1,2})?                                # "60k", "12 lakh"
        (?: [GROSS NEWLINE]? CURRENCY (?! NEWLINE? NUMBER) MAGNITUDE? | CURRENCY )?    # "3.000 brutto €"
    """,
)
codes, pattern = GRAMMAR.codes, GRAMMAR.pattern
MARKS = {mark: codes(name) for name, marks in PUNCTUATION.items() for mark in marks} | {"\n": codes("NEWLINE")}

NUMBER = (
    r"(?:\d{1,3}(?:(?:[ \xa0\u202f\u2009'’`´]\d{3}|[.,] 000|, \d{3}(?! ?[\w(]))(?!\d))+|\d+)"
    r"(?:[.,，．]\d+)*(?:[.,][-–—=]{1,2}(?!\s?\d)|, -(?= ?[a-z])|:-|/-|/=|(?<=000)\.(?=[a-zđ]))?"
)
PLAIN_WORD = "[a-zA-Z]++(?= )"  # most words, and three times as quick to match as the next
WORD_PIECE = r"[^\W\d_]+(?:[\u0300-\u036f\u064b-\u0652\u0e31-\u0e3a\u0e47-\u0e4e]+[^\W\d_]*)*"
LOST_BREAK = r"(?<=[\d€])(?=[A-Z][a-z]{2})(?!Eur|Lak|Lac|Tri|Bir|Mio|Jut)"  # "£50,000Benefits": an empty piece
BREAK = r"(?<![a-zß-ÿ])\n|\n(?![a-zß-ÿ])"  # not where a sentence was wrapped
MARK = r"[^\s*_#\xad\u200b-\u200f\u2060\ufeff\ufffd?]|\?(?!\w)"
PIECE = re.compile(f"(?! )({'|'.join([LOST_BREAK, PLAIN_WORD, WORD_PIECE, NUMBER, MARK, BREAK])})")
CENTS_AFTER_SIGN = re.compile(r"€(?<=\d€)(\d\d)\b(?![.,]\d)")  # the French 12€50
LOST_DASH = re.compile(r"[?_\ufffd](?:(?<=[\dkK].)|(?<=[\dkK] .))(?= ?[$£€]?\d)")  # left by a wrong encoding
# Chinese ads type "w" for 万. Elsewhere it is a watt or a Polish word.
TYPED_MYRIAD = re.compile(r"(?<=\d)[wW](?=[-~][\d.]+[wW]|[元起/]|以上|\Z)|(?<=[wW][-~]\d\d)[wW]")
ARABIC_VOWELS = re.compile("[\u064b-\u0652]")
GLUED = re.compile(r"(?<=[a-zß-ÿ]{2})(?=[A-ZÄÖÜÉ])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=^[kK])(?=[A-Z])")

Meaning = tuple[tuple[str, str], ...]  # kind and value of each token
Part = tuple[str, str, int, int]  # the same, with offsets in a piece
KIND, VALUE = itemgetter(0), itemgetter(1)
WORD: Meaning = ((codes("WORD"), ""),)


class Tokens(NamedTuple):
    text: str
    kinds: str  # one code for each token
    values: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]

    def words(self, start: int, end: int) -> str:
        return " ".join(self.text[self.starts[start] : self.ends[end - 1]].replace("*", "").split())


class Vocabulary(NamedTuple):
    phrases: dict[tuple[str, ...], Meaning]
    lengths: dict[tuple[str, ...], int]  # by a phrase's first two pieces, the most pieces that it can have
    stems: Phrases[Meaning]


def listed_phrases() -> list[tuple[str, Meaning]]:
    entries: list[tuple[str, Meaning]] = []
    for names, phrases in LISTS.lists().items():
        meaning = tuple((codes(name), value) for name, _, value in (part.partition("=") for part in names.split()))
        entries += [(phrase, meaning) for phrase in phrases]
    for currency in currencies().values():
        entries += [(sign.rstrip("?"), ((codes("CURRENCY"), sign.rstrip("?")),)) for sign in currency.signs]
    return entries


@cache
def vocabulary() -> Vocabulary:
    phrases: dict[tuple[str, ...], Meaning] = {}
    lengths: dict[tuple[str, ...], int] = {}
    stems = {}
    for phrase, meaning in listed_phrases():
        if phrase[0] == "*" or is_unspaced(phrase[-1]):
            phrase = phrase.lstrip("*")
            stems[phrase] = meaning
        pieces = (phrase,) if phrase.isalpha() else tuple(PIECE.findall(phrase))
        phrases.setdefault(pieces, meaning)
        if len(pieces) > 1:
            opening = (pieces[0].lower(), pieces[1].lower())
            lengths[opening] = max(len(pieces), lengths.get(opening, 0))
    return Vocabulary(phrases, lengths, Phrases(stems.items()))


def tokenise(text: str) -> Tokens:
    """Split a text into tokens.

    >>> tokenise("Jahresgehalt: bis zu 60k €").kinds == codes("PERIOD SALARY COLON UP_TO NUMBER MAGNITUDE CURRENCY")
    True
    """
    between = PIECE.split(_fixed(text))
    pieces, offsets = between[1::2], list(accumulate(map(len, between)))
    starts, ends = offsets[:-1:2], offsets[1::2]
    # Most pieces are one token. The others are then replaced, from the end so that the positions hold.
    single = list(map(_as_token, pieces))
    kinds, values = list(map(KIND, single)), list(map(VALUE, single))
    others = _phrases(pieces, starts, ends)
    if "" in kinds:
        in_phrases = {at for first, end, _ in others for at in range(first, end)}
        others += [
            (at, at + 1, _parts_at(pieces[at], starts[at]))
            for at, kind in enumerate(kinds)
            if not kind and at not in in_phrases
        ]
    for first, end, parts in sorted(others, reverse=True):
        kinds[first:end], values[first:end], starts[first:end], ends[first:end] = zip(*parts, strict=True)
    return Tokens(text, "".join(kinds), values, starts, ends)


def _phrases(pieces: list[str], starts: list[int], ends: list[int]) -> list[tuple[int, int, list[Part]]]:
    """Return each listed phrase of several pieces: the range of those pieces, and its tokens."""
    phrases, lengths, _ = vocabulary()
    keys = [piece.lower() if piece != "’" else "'" for piece in pieces]
    found, done = [], 0
    for at in compress(count(), map(lengths.__contains__, pairwise(keys))):
        # In "$ a year" the letter is no part of a sign such as A$.
        is_apart = ends[at] != starts[at + 1] and "$" in pieces[at : at + 2] and not pieces[at].isupper()
        if at < done or is_apart:
            continue
        for end in range(min(at + lengths[keys[at], keys[at + 1]], len(keys)), at + 1, -1):
            if meaning := phrases.get(tuple(keys[at:end])) or phrases.get(tuple(pieces[at:end])):
                parts = [(kind, value, starts[at], ends[end - 1]) for kind, value in meaning]
                may_end_sentence = keys[end - 1] == "." and meaning[-1][0] in codes("PERIOD UNIT")
                if may_end_sentence and "".join(pieces[end : end + 1]).istitle():  # "$20/hr. Overtime"
                    parts.append((codes("STOP"), "", starts[end - 1], ends[end - 1]))
                found.append((at, done := end, parts))
                break
    return found


@lru_cache(maxsize=1 << 15)
def _as_token(piece: str) -> tuple[str, str]:
    """Return a piece's kind and value, or no kind if it is not just one token."""
    (kind, value, start, end), *others = _read_piece(piece)
    return ("", "") if others or end - start < len(piece) else (kind, value)


def _parts_at(piece: str, offset: int) -> list[Part]:
    return [(kind, value, offset + start, offset + end) for kind, value, start, end in _read_piece(piece)]


def _fixed(text: str) -> str:
    """Rewrite "12€50", "30w", other scripts' digits and slashes, and a dash lost to a wrong encoding. Offsets hold."""
    text = plain_digits(text).replace("／", "/").replace("⁄", "/").replace("∕", "/")
    if "薪" in text or "元" in text or text[-1:] in "wW":
        text = TYPED_MYRIAD.sub("万", text)
    if "€" in text:
        text = CENTS_AFTER_SIGN.sub(r",\1€", text)
    return LOST_DASH.sub("-", text) if "?" in text or "_" in text or "\ufffd" in text else text


@lru_cache(maxsize=1 << 15)
def _read_piece(piece: str) -> tuple[Part, ...]:
    if not piece:
        return ((codes("NEWLINE"), "", 0, 0),)
    if piece[0].isdecimal():
        return ((codes("NUMBER"), piece, 0, len(piece)),)
    if piece in MARKS:
        return ((MARKS[piece], "", 0, 1),)
    phrases = vocabulary().phrases
    word = ARABIC_VOWELS.sub("", unicodedata.normalize("NFC", piece).replace("İ", "i").lower())
    meaning = phrases.get((piece,)) or phrases.get((word,))
    if not meaning and piece[0].isalpha() and is_unspaced(piece[-1]):
        return _read_unspaced(piece)
    if not meaning and (glue := GLUED.search(piece)) and len(piece) < 60:  # "hourBenefits": a lost line break
        cut = glue.start()
        rest = [(kind, value, cut + start, cut + end) for kind, value, start, end in _read_piece(piece[cut:])]
        return (*_read_piece(piece[:cut]), (codes("NEWLINE"), "", cut, cut), *rest)
    if not meaning and not piece[0].isalpha():
        meaning = ((codes("COMMA"), ""),) if unicodedata.category(piece[0]) != "Sc" else WORD
    return tuple((kind, value, 0, len(piece)) for kind, value in meaning or _read_compound(word))


def _read_compound(word: str) -> Meaning:
    """Return the tokens of a compound: "Jahresgehalt" is pay for a year, but "Jahreszeit" is only a word."""
    meaning = tuple(token for stem, _, _ in vocabulary().stems.find(word, whole_words=False) for token in stem)
    kinds = [kind for kind, _ in meaning]
    if not_pay := [token for token in meaning if token[0] in codes("PERK BUSINESS")]:
        return (not_pay[-1],)
    return meaning if codes("SALARY") in kinds or (codes("PERIOD") in kinds and "brut" in word) else WORD


def _read_unspaced(run: str) -> tuple[Part, ...]:
    parts: list[Part] = []
    done = 0
    for meaning, start, end in vocabulary().stems.find(run, whole_words=False):
        if end - start == 1 and run[start] >= "가" and not _is_korean_word(meaning, run, start > done):
            continue
        if start > done:
            parts.append((codes("WORD"), "", done, start))
        parts += [(kind, value, start, end) for kind, value in meaning]
        done = end
    return (*parts, (codes("WORD"), "", done, len(run))) if done < len(run) else tuple(parts)


def _is_korean_word(meaning: Meaning, run: str, follows_word: bool) -> bool:
    """Return True if a lone syllable has its listed meaning: the 원 of "만원", but not of "지원" (support)."""
    return not follows_word and (len(run) == 1 or meaning[0][0] in codes("MYRIAD CURRENCY"))


@lru_cache(maxsize=1 << 14)
def is_money_word(word: str, follows: bool) -> bool:
    """Return True if the word before a number is a currency, or the one that `follows` it that or a magnitude."""
    parts = _read_piece(word)
    kind, value, _, _ = parts[0 if follows else -1]
    is_plain_million = kind == codes("MAGNITUDE") and float(value) >= 1e6 and len(parts) == 1  # mostly counts customers
    return kind == codes("CURRENCY") or (follows and kind in codes("MAGNITUDE MYRIAD") and not is_plain_million)
