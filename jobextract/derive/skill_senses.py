"""Chooses between the senses of a word such as SOC or GCP, by the other skills that the text names."""

from collections.abc import Iterator, Sequence

from jobextract.derive.scanning import Scan
from jobextract.derive.skill_context import FULL_AD_CHARS
from jobextract.derive.vocabulary import Hit
from jobextract.lexicon import WordLists, read_words

_WORDS = read_words(__file__, "skill_senses.toml")
_FIELDS = _WORDS.table("fields").lists()
# By spelling and skill, the categories that speak for that skill.
SENSES = {
    spelling: {
        skill: {category for name in names for category in _FIELDS.get(name, [name])}
        for skill, names in WordLists(senses).lists().items()
    }
    for spellings, senses in _WORDS.data["senses"].items()
    for spelling in spellings.split(", ")
}
_AMBIGUOUS = {skill for senses in SENSES.values() for skill in senses}


def with_senses(text: Scan, hits: Sequence[Hit]) -> Iterator[Hit]:
    """Yield each hit as the sense with the most neighbours. In a whole ad, a word whose senses have none is dropped."""
    categories = text.vocabulary.groups["skills"]
    neighbours: list[str] | None = None
    for hit in hits:
        senses = SENSES.get(text.words(hit).lower(), {}) if hit.value in _AMBIGUOUS else {}
        if hit.value not in senses:
            yield hit
            continue
        if neighbours is None:
            sure = {other.value for other in hits if text.words(other).lower() not in SENSES}
            neighbours = [categories[skill] for skill in sure]
        support = {
            skill: sum(map(its.__contains__, neighbours)) for skill, its in senses.items() if skill in categories
        }
        best = max(support, key=lambda skill: (support[skill], skill == hit.value))
        if support[best] or len(text.text) <= FULL_AD_CHARS:
            yield Hit(hit.start, hit.end, best, hit.doubtful)
