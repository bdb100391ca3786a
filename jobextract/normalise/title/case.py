"""Converts titles in capitals to title case, and keeps their acronyms."""

import re

from jobextract.normalise.title.noise import SMALL_WORDS, WORD, WORDS

ACRONYMS, SHORT_WORDS = set(WORDS["acronyms"]), set(WORDS["short_words"])
CAPITALS = re.compile(r"[A-ZÀ-Þ]{6}")


def recased(title: str) -> str:
    if title.isupper() and (re.search("[A-Z]{4}", title) or not title.isascii()):
        title = WORD.sub(_in_title_case, title)
        return title[0].upper() + title[1:]
    if CAPITALS.search(title):
        return WORD.sub(lambda word: _in_title_case(word) if word[0].isupper() else word[0], title)
    return title


def _in_title_case(match: re.Match[str]) -> str:
    word, lower = match[0], match[0].lower()
    before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
    if (lower in SMALL_WORDS and before == after == " " and lower != "i") or (before in ("'", "’") and len(word) == 1):
        return lower
    is_short = word.isascii() and (len(word) <= 3 or not re.search("[AEIOUY]", word)) and lower not in SHORT_WORDS
    return word if lower in ACRONYMS or before == "." or is_short else word.capitalize()
