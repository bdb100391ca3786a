"""The values that statistics leave out. Filters and a job's own row keep them."""

import tomllib
from functools import cache
from pathlib import Path

from jobextract.derive import skill_categories


@cache
def uncounted(column: str) -> frozenset[str]:
    """
    >>> [skill in uncounted("skills") for skill in ("German", "Computer science", "SQL")]
    [True, True, False]
    """
    if column not in ("skills", "skills_optional"):
        return frozenset()
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    by_category = (skill for skill, category in skill_categories().items() if category in listed["categories"])
    return frozenset([*by_category, *listed["degree_subjects"]])
