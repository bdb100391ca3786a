"""Brings plain text and Markdown to one layout: blank lines between paragraphs, "- " before list items."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from operator import itemgetter

from jobextract.lexicon import non_ascii

BULLETS = "•·▪▫■□●○◦‣⁃∙⦁►▶▸➢➤➔→✓✔✅☑❖◆◇・\uf0a7\uf0b7\uf0d8\uf0fc\uf076"
BULLET = re.compile(rf"\n(?:- )?(?:[{BULLETS}]\ufe0f?[ \n]*|[*+–—] |[-*](?=[^\W\d_])|-\n+|- (?=- ))(?:- )?")
BLANK_LINES = re.compile("\n\n\n\n*")
LOOSE_ITEM = re.compile(r"(\n- [^\n]*+)\n(?=\n- )")
SPACES = re.compile("   *")
ODD_SPACE = re.compile("[\t\xa0\u2000-\u200a\u202f\u205f\u3000]")

INNER: Callable[[re.Match[str]], str] = itemgetter(1)  # several times faster than the template "\1"

# Each rule runs only on a text that holds its sign. One character is found many times faster than two.
RULES: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    ("[", r"!\[[^\[\]\n]*\]\([^()\n]*\)", ""),
    ("]", r"\[([^\[\]]*)\]\((?:https?:|mailto:|tel:|www\.|[/#])(?:[^()\n]|\([^()\n]*\))*\)", INNER),
    ("<", r"<(https?://[^\s<>]+)>", INNER),
    ("#", r"\n#{1,6}(?: +|(?=\n))(?:#+ )*", "\n\n"),
    ("|", r"\n\|(?: ?:?-{3,}:? ?\|)+(?=\n)", ""),
    ("|", r"\n\| ?([^\n]*)\|(?=\n)", r"\n\1"),
    (">", r"\n(?:> )+", "\n"),
    ("*", r"\n(\* )?\*\*([^*\n]{2,80})\*\*(?=[A-ZÄÖÜ][a-zäöü ])", r"\n\1\2\n"),  # a heading that lost its break
    ("*", r"\*(?:(?<=[\w.,:;!?)]\*)\*{3,5}(?=\w)|(?<=[a-z.,:;!?]\*)\*(?=[A-Z]))", " "),
    ("*", r"\*(?<!\\\*)\*+", ""),
    ("*", r"\*(?<![\w\\*]\*)(?=[^\s*])([^*\n]+)(?<![\s\\])\*(?!\w)", INNER),
    ("_", r"_(?<![\w\\/=]_)_?(?=[^\s_])([^_\n]+)(?<![\s\\])__?(?![\w@])", INNER),
    ("`", r"`(?<!\w`)([^`\n]+)`(?!\w)", INNER),
    ("\\", r"\\\\?([-!#$%&()*+,./:;<=>?@\[\]^_`{|}~\n])", INNER),
    ("\n", r"\n(?:([.,;:])|[-=_*]{3,})(?=\n)", lambda line: line[1] or "\n"),  # a stray full stop, or a rule
]
# A scraper that drops tags without a space leaves "the team.You will".
# There is a pattern for each mark, since the regex engine finds one character six times as fast as any of four.
GLUED_SENTENCE = {
    mark: re.compile(rf"\{mark}(?=[A-ZÄÖÜÉ][a-zäöüé]+[ ,])(?<=[a-zäöüßéèå)]{{3}}.)(?!Net\b|Js\b|Com\b|In(?:nen)?\b)")
    for mark in ".!?:"
}

_compiled = cache(re.compile)


def with_plain_layout(text: str) -> str:
    for space in set(ODD_SPACE.findall(non_ascii(text))):
        text = text.replace(space, " ")
    text = _squeezed(f"\n{text}\n")
    before = text
    for sign, pattern, replacement in RULES:
        if sign in text:
            text = _compiled(pattern).sub(replacement, text)
    text = BULLET.sub("\n- ", text if text is before else _squeezed(text))
    return LOOSE_ITEM.sub(INNER, BLANK_LINES.sub("\n\n", text)).strip()


def with_lost_breaks(text: str) -> str:
    """Restore the breaks that a scraper dropped, where they show several times."""
    if text.count("•") >= 3 and text.count("\n") < 3:
        text = text.replace("•", "\n•")
    ends = [glued.end() for mark, pattern in GLUED_SENTENCE.items() if mark in text for glued in pattern.finditer(text)]
    return "\n".join(text[start:end] for start, end in pairwise([0, *sorted(ends), None])) if len(ends) >= 2 else text


def _squeezed(text: str) -> str:
    return SPACES.sub(" ", "\n".join(map(str.strip, text.split("\n"))))
