"""The language of a text."""

import pycld2

from jobextract.normalise.words import as_text


def detect_language(text: object) -> str | None:
    try:
        reliable, _, found = pycld2.detect(as_text(text)[:1000], isPlainText=True)
    except pycld2.error:
        return None
    return found[0][1] if reliable else None
