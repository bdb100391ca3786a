"""Finds the words of words/ in a page. One without an ad's phrases is dismissed by its bytes, before it is parsed."""

from functools import cache

from jobextract.extract.pages.page import Page
from jobextract.lexicon import Phrases, WordLists, read_words, squash


def page_words(file: str) -> WordLists:
    return read_words(__file__, f"words/{file}.toml")


@cache
def kinds(file: str) -> dict[str, str]:
    """Return, for each squashed entry of a file, the name of its list."""
    return {squash(entry): name for entry, name in page_words(file).entries()}


pattern = cache(page_words("patterns").pattern)


@cache
def _searcher() -> Phrases[str]:
    # bytes.lower() leaves all but ASCII alone, so other alphabets need their capitals listed.
    kind_of = {
        form.encode().lower(): kind
        for phrase, kind in page_words("cues").entries()
        for form in (phrase, phrase.capitalize(), phrase.upper())
    }
    return Phrases(kind_of.items(), long_texts=True)


def cue_kinds(text: bytes) -> set[str]:
    """Return the names of the lists in words/cues.toml that have a phrase in `text`."""
    return _searcher().meanings_in(text.lower())


def has_job_address(page: Page) -> bool:
    return bool(page.url and pattern("job_path").search(page.url.lower()))


def may_be_an_ad(page: Page) -> bool:
    found = cue_kinds(page.body)
    if has_job_address(page) or not page.url:
        return bool(found)
    return len(found) >= 3 and bool(found & {"duties", "demands"}) and bool(found & {"apply", "terms", "data"})
