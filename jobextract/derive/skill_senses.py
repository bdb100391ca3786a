"""Chooses between the senses of a word such as SOC or GCP, by the occupation and the text's other skills."""

from collections.abc import Collection

from jobextract.derive.scanning import Ad, Scan
from jobextract.derive.skill_context import FULL_AD_CHARS
from jobextract.derive.vocabulary import Hit
from jobextract.lexicon import WordLists, read_words

_WORDS = read_words(__file__, "skill_senses.toml")
_FIELDS = _WORDS.table("fields").lists()
_SURE_OCCUPATION = 0.6
_OCCUPATION_COUNTS_AS = 2  # neighbouring skills


def _categories(table: WordLists) -> dict[str, set[str]]:
    return {key: {one for name in names for one in _FIELDS.get(name, [name])} for key, names in table.lists().items()}


# By spelling and skill, the categories that speak for that skill.
SENSES = {
    spelling: _categories(WordLists(senses))
    for spellings, senses in _WORDS.data["senses"].items()
    for spelling in spellings.split(", ")
}
TRADES = {code: its for codes, its in _categories(_WORDS.table("occupations")).items() for code in codes.split(", ")}
EVERYDAY = set(_WORDS["everyday"])
_AMBIGUOUS = {skill for senses in SENSES.values() for skill in senses}


def own_categories(ad: Ad) -> Collection[str]:
    """Return the categories of skill that are usual in the title's occupation, or none if that is unsure."""
    for code, chance in reversed(ad.guess.groups if ad.guess else ()):
        if chance >= _SURE_OCCUPATION and code in TRADES:
            return TRADES[code]
    return ()


def with_senses(text: Scan, hits: list[Hit], own: Collection[str]) -> list[Hit]:
    """Return each hit as the sense that its neighbours and the occupation's `own` categories support most.

    In a whole ad, a word whose senses have no support is dropped.
    """
    words, categories = text.text, text.vocabulary.groups["skills"]
    spellings = {
        at: spelling
        for at, hit in enumerate(hits)
        if hit.value in _AMBIGUOUS and hit.value in SENSES.get(spelling := words[hit.start : hit.end].lower(), ())
    }
    if not spellings:
        return hits
    sure = {hit.value: hit.group for at, hit in enumerate(hits) if at not in spellings and hit.value not in EVERYDAY}
    neighbours, settled = list(sure.values()), hits.copy()
    for at, spelling in reversed(spellings.items()):
        hit = hits[at]
        best, most = hit.value, -1
        for skill, its in SENSES[spelling].items():
            support = sum(map(its.__contains__, neighbours)) + _OCCUPATION_COUNTS_AS * (not its.isdisjoint(own))
            if (support > most or (support == most and skill == hit.value)) and skill in categories:
                best, most = skill, support
        needs_two = bool(own) and text.words(hit).islower()  # one stray neighbour cannot vouch for an everyday word
        if most <= needs_two and len(words) > FULL_AD_CHARS:
            del settled[at]
        elif best != hit.value:
            settled[at] = Hit(hit.start, hit.end, best, hit.doubtful, categories[best])
    return settled
