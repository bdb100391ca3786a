"""Brings plain text and Markdown to one layout: blank lines between paragraphs, "- " before list items."""

import re
from collections.abc import Callable
from operator import itemgetter

from jobextract.normalise.text.characters import non_ascii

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
GLUED_SENTENCE = re.compile(
    r"([.!?:])(?<=[a-zäöüßéèå)]{3}.)(?!Net\b|Js\b|Com\b|In(?:nen)?\b)(?=[A-ZÄÖÜÉ][a-zäöüé]+[ ,])"
)


def with_plain_layout(text: str) -> str:
    for space in set(ODD_SPACE.findall(non_ascii(text))):
        text = text.replace(space, " ")
    text = _squeezed(f"\n{text}\n")
    before = text
    for sign, pattern, replacement in RULES:
        if sign in text:
            text = re.sub(pattern, replacement, text)
    text = BULLET.sub("\n- ", text if text is before else _squeezed(text))
    return LOOSE_ITEM.sub(INNER, BLANK_LINES.sub("\n\n", text)).strip()


def with_lost_breaks(text: str) -> str:
    """Restore the breaks that a scraper dropped, where they show several times."""
    if text.count("\n") < 3 and text.count("•") >= 3:
        text = text.replace("•", "\n•")
    fixed, count = GLUED_SENTENCE.subn("\\1\n", text)
    return fixed if count >= 2 else text


def _squeezed(text: str) -> str:
    return "\n".join(map(str.strip, SPACES.sub(" ", text).split("\n")))
