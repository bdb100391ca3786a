"""Finds the sentences that speak of the place of work, and turns each into tags, one for each word."""

import re
from collections.abc import Iterator
from functools import cache

from jobextract.lexicon import Grammar, Phrases, is_unspaced, lowered_utf8, read_words

REACH = 130  # characters read on each side of an anchor
MOST_SENTENCES = 60
WORDS = read_words(__file__)

# A capital glued to a word starts a sentence whose line break was lost.
SENTENCE_END = re.compile(
    r"[\n!?;•。]|\.(?<!\b[a-z]\.)(?<!min\.)(?<!mind\.)(?<!max\.)(?![\da-z])|(?<=[a-z]{3})(?=[A-Z](?!ffice|ite))"
)
TOKEN = re.compile(r"\d+|[^\W\d_]+|[%/,:|()\[\]+&]|(?<= )[-–—]|[–—]")
MARKS = dict.fromkeys(",&+", "COMMA") | {":": "COLON"} | dict.fromkeys("|()[]-–—", "BREAK")
TAGS = Grammar(
    [*WORDS.data["tags"], *MARKS.values(), "PERCENT", "WORD"],
    HOME="[REMOTE FROM_HOME HOME_OFFICE]",
    ANY_PLACE="[REMOTE FROM_HOME HOME_OFFICE ON_SITE]",
    ALL_REMOTE="FULLY [REMOTE FROM_HOME] | SURE_REMOTE",
    CLAUSE_START="^ | [BREAK COLON COMMA]",
    CLAUSE_END="$ | [BREAK COMMA]",
)
codes, pattern = TAGS.codes, TAGS.pattern


def _spaced(phrase: str) -> bytes:
    """Give each word spaces of its own, so that neighbours do not compete for the one between them."""
    if is_unspaced(phrase[0]):
        return phrase.replace(" ", "  ").encode()
    return f" {phrase.replace(' ', '  ')} ".replace(" *", "").replace("* ", "").encode()


@cache
def _tags() -> Phrases[str]:
    entries = [*WORDS.table("tags").entries(), *MARKS.items(), *((f"{share} %", "PERCENT") for share in range(10, 100))]
    return Phrases({_spaced(phrase): codes(tag) for phrase, tag in entries}.items())


@cache
def _anchors() -> Phrases[None]:
    return Phrases([(anchor, None) for anchor in WORDS["anchors"]], long_texts=True)


def has_anchor(text: str) -> bool:
    return bool(_anchors().search(lowered_utf8(text)))


def sentences(text: str) -> Iterator[str]:
    read_to = count = 0
    for _, start, end in _anchors().find_any_case(text, whole_words=False):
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
    """Return the codes of the sentence's tags.

    >>> tagged("Berlin: fully remote role") == codes("WORD COLON FULLY REMOTE WORK")
    True
    """
    phrases, word = _tags(), codes("WORD")
    spaced = f" {'  '.join(TOKEN.findall(sentence.lower()))} ".encode()
    tags, read_to = [], 0
    for index, start, end in phrases.search(spaced):
        if start > read_to + 1:
            tags.append(word * (spaced.count(b" ", read_to, start) // 2))
        tags.append(phrases.meanings[index])
        read_to = end
    tags.append(word * (spaced.count(b" ", read_to) // 2))
    return "".join(tags)
