"""Lists the values that statistics leave out. Filters and a job's own row keep them."""

from functools import cache

from jobextract.derive import skill_categories
from jobextract.derive.skill_table import UMBRELLA_SKILLS
from jobextract.lexicon import read_words


@cache
def uncounted(column: str) -> frozenset[str]:
    """Return the values of a column that statistics leave out.

    >>> [skill in uncounted("skills") for skill in ("German", "Computer science", "Programming", "SQL")]
    [True, True, True, False]
    """
    if column not in ("skills", "skills_optional"):
        return frozenset()
    listed = read_words(__file__, "uncounted.toml")
    categories = listed["categories"]
    by_category = (skill for skill, category in skill_categories().items() if category in categories)
    return frozenset([*by_category, *listed["degree_subjects"], *UMBRELLA_SKILLS])
