"""Describes the vocabulary's skills, for the `skills` table."""

from collections import defaultdict

from jobextract.derive.skills import skill_categories
from jobextract.derive.vocabulary import load_vocabulary
from jobextract.lexicon import read_words
from jobextract.schema.row import SkillRow

UMBRELLA_SKILLS = frozenset(read_words(__file__, "rule_words.toml").table("skills")["umbrella"])


def list_skills(vocabulary_folder: str | None = None) -> list[SkillRow]:
    """Return every skill by name, as the `skills` table holds it.

    >>> [(skill.category, skill.umbrella) for skill in list_skills() if "k8s" in skill.aliases]
    [('DevOps', False)]
    """
    aliases: defaultdict[str, set[str]] = defaultdict(set)
    for term, written in load_vocabulary(vocabulary_folder).terms("skills"):
        if written.casefold() != term.value.casefold():
            aliases[term.value].add(written)
    return [
        SkillRow(name=name, category=category, aliases=sorted(aliases[name]), umbrella=name in UMBRELLA_SKILLS)
        for name, category in sorted(skill_categories(vocabulary_folder).items())
    ]
