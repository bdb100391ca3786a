"""What every helper needs before it reads words."""

from functools import lru_cache


def as_text(value: object) -> str:
    """A cell as stripped text; None, NaN, NaT and pandas' NA are empty.

    >>> as_text(float("nan")), as_text(" Leeds "), as_text(12.0)
    ('', 'Leeds', '12')
    """
    if isinstance(value, str):
        return value.strip()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    return str(value)


def as_texts(value: object) -> list[str]:
    """One label or several, as a list without empty ones."""
    return [text for item in (value if isinstance(value, list | tuple) else [value]) if (text := as_text(item))]


@lru_cache(maxsize=4)
def lowered(text: str) -> str:
    """Lower case with every offset kept. Cached, since several rules read one ad's text in turn."""
    return text.replace("İ", "I").lower()  # the one letter whose lower case is longer
