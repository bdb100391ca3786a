"""E-mail addresses and phone numbers, taken out of text."""

import re

from jobextract.normalise.words import as_text


def remove_contacts(text: object) -> str | None:
    return re.sub(r"[\w.+-]{1,64}@[\w.-]+\.\w+|\+\d[\d ]{8,16}\d", "", as_text(text)) or None
