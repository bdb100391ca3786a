"""Finds the sentences that speak of the place of work, and writes each as a string of tags, a letter a word."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation, MatchKind

from jobextract.normalise.words import lowered

REACH = 130  # characters read on each side of an anchor
MOST_SENTENCES = 60

# A capital glued to a word starts a sentence whose line break was lost.
SENTENCE_END = re.compile(
    r"[\n!?;•。]|\.(?<!\b[a-z]\.)(?<!min\.)(?<!mind\.)(?<!max\.)(?![\da-z])|(?<=[a-z]{3})(?=[A-Z](?!ffice|ite))"
)
TOKEN = re.compile(r"\d+|[^\W\d_]+|[%/,:|()\[\]+&]|(?<= )[-–—]|[–—]")
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7a3]")
MARKS = {",": ",", ":": ":", "&": ",", "+": ","} | dict.fromkeys("|()[]-–—", "|")


class Lexicon(NamedTuple):
    anchors: AhoCorasick
    phrases: BytesAhoCorasick
    tags: list[str]


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


def _pattern(phrase: str) -> bytes:
    """Words stand between spaces of their own, so that neighbours do not compete for the one between them."""
    if UNSPACED.match(phrase):
        return phrase.replace(" ", "  ").encode()
    return f" {phrase.replace(' ', '  ')} ".replace(" *", "").replace("* ", "").encode()


@cache
def _lexicon() -> Lexicon:
    words = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
    tagged = {_pattern(phrase): tag for tag, text in words["tags"].items() for phrase in _entries(text)}
    tagged |= {_pattern(mark): tag for mark, tag in MARKS.items()}
    tagged |= {_pattern(f"{share} %"): "%" for share in range(10, 100)}
    return Lexicon(
        AhoCorasick(_entries(words["anchors"]), MatchKind.LeftmostFirst, implementation=Implementation.DFA),
        BytesAhoCorasick(list(tagged), MatchKind.LeftmostLongest, implementation=Implementation.NoncontiguousNFA),
        list(tagged.values()),
    )


def matches(phrases: AhoCorasick, text: str) -> list[tuple[int, int, int]]:
    try:
        return phrases.find_matches_as_indexes(text)
    except UnicodeEncodeError:  # half a surrogate pair
        return phrases.find_matches_as_indexes(text.encode(errors="replace").decode())


def _anchors(text: str) -> list[tuple[int, int, int]]:
    return matches(_lexicon().anchors, lowered(text))


def has_anchor(text: str) -> bool:
    return bool(_anchors(text))


def sentences(text: str) -> Iterator[str]:
    read_to = count = 0
    for _, start, end in _anchors(text):
        if start < read_to:
            continue
        left = max(read_to, start - REACH, text.rfind("\n", max(0, start - REACH), start) + 1)
        for boundary in SENTENCE_END.finditer(text, left, start + 2):
            left = boundary.end() if boundary.end() <= start else left
        stop = SENTENCE_END.search(text, end, end + REACH)
        read_to = stop.start() if stop else end + REACH
        yield text[left:read_to].strip()
        if (count := count + 1) == MOST_SENTENCES:
            return


def tagged(sentence: str) -> str:
    """The tags of words.toml, with a full stop for any other word.

    >>> tagged("Berlin: fully remote role")
    '.:FRW'
    """
    lexicon = _lexicon()
    spaced = f" {'  '.join(TOKEN.findall(sentence.lower()))} ".encode()
    tags, read_to = [], 0
    for index, start, end in lexicon.phrases.find_matches_as_indexes(spaced):
        if start > read_to + 1:
            tags.append("." * (spaced.count(b" ", read_to, start) // 2))
        tags.append(lexicon.tags[index])
        read_to = end
    tags.append("." * (spaced.count(b" ", read_to) // 2))
    return "".join(tags)
