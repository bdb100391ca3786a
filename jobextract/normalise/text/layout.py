"""Plain text and Markdown, brought to one layout: blank lines between paragraphs, "- " before list items."""

import re

BULLETS = "•·▪▫■□●○◦‣⁃∙⦁►▶▸➢➤➔→✓✔✅☑❖◆◇・\uf0a7\uf0b7\uf0d8\uf0fc\uf076"
BULLET = re.compile(rf"\n(?:- )?(?:[{BULLETS}]\ufe0f?[ \n]*|[*+–—] |[-*](?=[^\W\d_])|-\n+|- (?=- ))(?:- )?")
LOOSE_ITEM = re.compile(r"(\n- [^\n]*+)\n(?=\n- )")
ODD_SPACE = re.compile("[\t\xa0\u2000-\u200a\u202f\u205f\u3000]")

# Each rule runs only on a text that holds its first string.
MARKDOWN = [
    (sign, re.compile(pattern), replacement)
    for sign, pattern, replacement in [
        ("![", r"!\[[^\[\]\n]*\]\([^()\n]*\)", ""),
        ("](", r"\[([^\[\]]*)\]\((?:https?:|mailto:|tel:|www\.|[/#])(?:[^()\n]|\([^()\n]*\))*\)", r"\1"),
        ("<http", r"<(https?://[^\s<>]+)>", r"\1"),
        ("\n#", r"\n#{1,6}(?: +|(?=\n))(?:#+ )*", "\n\n"),
        ("|", r"\n\|(?: ?:?-{3,}:? ?\|)+(?=\n)", ""),
        ("\n|", r"\n\| ?([^\n]*)\|(?=\n)", r"\n\1"),
        ("\n> ", r"\n(?:> )+", "\n"),
        ("**", r"\n(\* )?\*\*([^*\n]{2,80})\*\*(?=[A-ZÄÖÜ][a-zäöü ])", r"\n\1\2\n"),  # a heading that lost its break
        ("**", r"\*(?:(?<=[\w.,:;!?)]\*)\*{3,5}(?=\w)|(?<=[a-z.,:;!?]\*)\*(?=[A-Z]))", " "),
        ("**", r"\*(?<!\\\*)\*+", ""),
        ("*", r"\*(?<![\w\\*]\*)(?=[^\s*])([^*\n]+)(?<![\s\\])\*(?!\w)", r"\1"),
        ("_", r"_(?<![\w\\/=]_)_?(?=[^\s_])([^_\n]+)(?<![\s\\])__?(?![\w@])", r"\1"),
        ("`", r"`(?<!\w`)([^`\n]+)`(?!\w)", r"\1"),
        ("\\", r"\\+([-!#$%&()*+,./:;<=>?@\[\]^_`{|}~\n])", r"\1"),
        ("\n", r"\n[-=_*]{3,}(?=\n)", "\n"),
    ]
]
# A scraper that drops tags without a space leaves "the team.You will".
GLUED_SENTENCE = re.compile(
    r"([.!?:])(?<=[a-zäöüßéèå)]{3}.)(?!Net\b|Js\b|Com\b|In(?:nen)?\b)(?=[A-ZÄÖÜÉ][a-zäöüé]+[ ,])"
)


def laid_out(text: str) -> str:
    text = _squeezed(f"\n{ODD_SPACE.sub(' ', text)}\n")
    before = text
    for sign, pattern, replacement in MARKDOWN:
        if sign[-1] in text and sign in text:  # one character is found many times faster than two
            text = pattern.sub(replacement, text)
    text = BULLET.sub("\n- ", text if text is before else _squeezed(text))
    while "\n\n\n" in text:
        text = text.replace("\n\n\n", "\n\n")
    return (LOOSE_ITEM.sub(r"\1", text) if "\n\n- " in text else text).strip()


def with_lost_breaks(text: str) -> str:
    """Restore the breaks that a scraper dropped, where they show several times."""
    if text.count("\n") < 3 and text.count("•") >= 3:
        text = text.replace("•", "\n•")
    mended, count = GLUED_SENTENCE.subn("\\1\n", text)
    return mended if count >= 2 else text


def _squeezed(text: str) -> str:
    while "  " in text:
        text = text.replace("  ", " ")
    return "\n".join(map(str.strip, text.split("\n")))
