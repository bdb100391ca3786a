"""Reads a model's reply, and finds its quotations in the text that they are said to come from."""

import re
import unicodedata

from jobextract.schema import Json
from jobextract.util.lenient_json import decode_json

Span = tuple[int, int]

_ALIKE = re.compile("[\n‘’‚`´“”„«»‐‑‒–—−]")
_PLAIN = {"\n": " "} | dict.fromkeys("‘’‚`´", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("‐‑‒–—−", "-")
_EDGES = " -*•\"'…,;:!"
_SENTENCE_END = re.compile(r"[.!?;]\s|[\n。！？]")
_SPLIT_NUMBER = re.compile(r"\d[.,]\d")
_REACH = 300
_UNSPACED = "\u0e00"  # the scripts from Thai on need no space between words


class Quotable:
    """A text in which to find quotations of whole words, whatever their case, spacing, dashes and quotation marks.

    >>> ad = Quotable("You’ll write  JavaScript and C++.")
    >>> ad.quote("you'll write javascript."), ad.quote("Java"), ad.quote("C")
    ('You’ll write JavaScript', None, None)
    """

    def __init__(self, text: str) -> None:
        lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
        self.text = "\n".join(filter(None, lines))
        lowered = self.text.replace("İ", "I").lower()  # the one letter whose lower case would shift the offsets
        self.folded = _ALIKE.sub(lambda sign: _PLAIN[sign[0]], lowered)

    def find(self, quote: object, start: int = 0, end: int | None = None) -> Span | None:
        if not isinstance(quote, str):
            return None
        wanted = Quotable(quote).folded.removeprefix("...").lstrip(_EDGES).rstrip(_EDGES + ".")
        if not any(map(str.isalnum, wanted)):
            return None
        while (at := self.folded.find(wanted, start, end)) >= 0:
            if self._is_edge(at) and self._is_edge(at + len(wanted)):
                return at, at + len(wanted)
            start = at + 1
        return None

    def quote(self, quote: object, start: int = 0, end: int | None = None) -> str | None:
        """Return the text's own form of a quotation."""
        span = self.find(quote, start, end)
        return self.words(span) if span else None

    def words(self, span: Span) -> str:
        return self.text[span[0] : span[1]].replace("\n", " ")

    def sentence(self, span: Span) -> Span:
        """Widen a span to whole sentences."""
        low = max(0, span[0] - _REACH)
        starts = [found.end() for found in _SENTENCE_END.finditer(self.text, low, span[0])]
        end = _SENTENCE_END.search(self.text, span[1], span[1] + _REACH)
        return starts[-1] if starts else low, end.start() + 1 if end else span[1] + _REACH

    def _is_edge(self, at: int) -> bool:
        before, after = self.folded[at - 1 : at], self.folded[at : at + 1]
        if any(_SPLIT_NUMBER.fullmatch(self.folded, start, start + 3) for start in (at - 2, at - 1) if start >= 0):
            return False
        return not (before.isalnum() and max(before, after) < _UNSPACED and (after.isalnum() or after in ("+", "#")))


def json_object(content: str) -> Json | None:
    """Return the JSON object in a reply, also within a code fence or after the model's thoughts; None if broken.

    >>> json_object('Here it is: ```json {"role": null} ```'), json_object('{"role": {"value": "sales"}, "tasks": [')
    ({'role': None}, None)
    """
    content = content.rpartition("</think>")[2]
    try:
        found = decode_json(content[content.find("{") : content.rfind("}") + 1])
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None
