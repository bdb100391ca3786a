"""Gives access to the word files in words/."""

from functools import cache

from jobextract.lexicon import WordLists, read_words, squash


def page_words(file: str) -> WordLists:
    return read_words(__file__, f"words/{file}.toml")


@cache
def kinds(file: str) -> dict[str, str]:
    """Return, for each squashed entry of a file, the name of its list."""
    return {squash(entry): name for entry, name in page_words(file).entries()}


pattern = cache(page_words("patterns").pattern)
