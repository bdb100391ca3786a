"""Compiles regular expressions over named tokens, such as `NUMBER DASH NUMBER CURRENCY?`."""

import re
import string
from collections.abc import Iterable
from functools import cache

_NAME = re.compile(r"(?<![\w\\])[A-Z][A-Z_]+")
_LAYOUT = re.compile(r"#.*|\s")


class Grammar:
    """Gives each token name a one-letter code, so that a run of tokens is a string which `re` can search.

    In a pattern, names in capitals stand for tokens or `phrases`, and "." for any token. Spaces and comments are
    ignored. `codes` and `pattern` remember their results, so they are cheap to call in place.

    >>> grammar = Grammar(["NUMBER", "DASH", "TO"], RANGE="NUMBER [DASH TO] NUMBER")
    >>> grammar.pattern("RANGE  # 5 to 7").search(grammar.codes("DASH NUMBER TO NUMBER")).span()
    (1, 4)
    """

    def __init__(self, tokens: Iterable[str], **phrases: str) -> None:
        self._expansions = {name: string.ascii_letters[number] for number, name in enumerate(dict.fromkeys(tokens))}
        for name, source in phrases.items():
            self._expansions[name] = f"(?:{self._expand(source)})"
        self.codes = cache(self._expand)
        self.pattern = cache(lambda source: re.compile(self._expand(source)))

    def _expand(self, source: str) -> str:
        return _NAME.sub(lambda name: self._expansions[name[0]], _LAYOUT.sub(" ", source)).replace(" ", "")
