"""Derives what an ad's text says of skills, role, level, requirements and benefits.

`derive(row)` fills them all. Each is also a plain function that takes None, NaN and "" without raising.

How a field plugs in:

1. Its words go in `words/<kind>.txt`, or in several files `words/<kind>/*.txt` (the format is in
   `lexicon/entry_files.py`). Every such file joins the one automaton, and a user's file of the same name extends it.
2. Its module has a function `fill(row: Row, ad: Ad) -> None` that sets columns and calls `row.cite`.
   `ad.body` and `ad.title` are `Scan`s (see `scanning.py`): `ad.body.hits["<kind>"]` lists the whole-word hits
   in order; `section_at`, `sentence` and `is_optional` tell where one stands. Run patterns only near hits.
3. One line in `steps.py` lists that function, with the columns that it reads and writes. It sees no others.
4. Its notebook function calls `scan(text, vocabulary_folder)` and is exported below.
"""

from typing import TYPE_CHECKING

from jobextract.util.lazy import lazy_exports

if TYPE_CHECKING:
    from jobextract.derive.benefits import benefit_category as benefit_category
    from jobextract.derive.benefits import find_benefits as find_benefits
    from jobextract.derive.education import find_education as find_education
    from jobextract.derive.experience import find_experience as find_experience
    from jobextract.derive.fields import derive as derive
    from jobextract.derive.flags import find_agency as find_agency
    from jobextract.derive.flags import find_flags as find_flags
    from jobextract.derive.languages import find_languages as find_languages
    from jobextract.derive.levels import find_seniority as find_seniority
    from jobextract.derive.licences import find_licences as find_licences
    from jobextract.derive.occupations import find_occupation as find_occupation
    from jobextract.derive.occupations import find_occupations as find_occupations
    from jobextract.derive.quality import find_description_quality as find_description_quality
    from jobextract.derive.roles import find_role as find_role
    from jobextract.derive.roles import is_tech_job as is_tech_job
    from jobextract.derive.roles import list_roles as list_roles
    from jobextract.derive.skill_table import list_skills as list_skills
    from jobextract.derive.skills import find_optional_skills as find_optional_skills
    from jobextract.derive.skills import find_skills as find_skills
    from jobextract.derive.skills import skill_categories as skill_categories
    from jobextract.derive.skills import skill_category as skill_category
    from jobextract.derive.soft_skills import find_soft_skills as find_soft_skills
    from jobextract.derive.soft_skills import soft_skill_category as soft_skill_category
    from jobextract.derive.tasks import find_tasks as find_tasks
    from jobextract.derive.visa import find_visa_sponsorship as find_visa_sponsorship

__getattr__, __all__ = lazy_exports(
    __name__,
    {
        "benefits": ["benefit_category", "find_benefits"],
        "education": ["find_education"],
        "experience": ["find_experience"],
        "fields": ["derive"],
        "flags": ["find_agency", "find_flags"],
        "languages": ["find_languages"],
        "levels": ["find_seniority"],
        "licences": ["find_licences"],
        "occupations": ["find_occupation", "find_occupations"],
        "quality": ["find_description_quality"],
        "roles": ["find_role", "is_tech_job", "list_roles"],
        "skill_table": ["list_skills"],
        "skills": ["find_optional_skills", "find_skills", "skill_categories", "skill_category"],
        "soft_skills": ["find_soft_skills", "soft_skill_category"],
        "tasks": ["find_tasks"],
        "visa": ["find_visa_sponsorship"],
    },
)
