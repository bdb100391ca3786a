"""The list of derived fields."""

from collections.abc import Callable

from jobextract.derive.benefits import fill_benefits
from jobextract.derive.education import fill_education
from jobextract.derive.experience import fill_experience
from jobextract.derive.flags import fill_flags
from jobextract.derive.languages import fill_languages
from jobextract.derive.levels import fill_seniority
from jobextract.derive.quality import fill_description_quality
from jobextract.derive.roles import fill_role
from jobextract.derive.scanning import Ad, scan_with
from jobextract.derive.skills import fill_skills
from jobextract.derive.soft_skills import fill_soft_skills
from jobextract.derive.tasks import fill_tasks
from jobextract.derive.visa import fill_visa_sponsorship
from jobextract.derive.vocabulary import load_vocabulary
from jobextract.normalise.words import as_text
from jobextract.schema import Row

# In order: a field may read the columns of those before it.
FIELDS: list[Callable[[Row, Ad], None]] = [
    fill_skills,
    fill_soft_skills,
    fill_benefits,
    fill_tasks,
    fill_role,
    fill_seniority,
    fill_experience,
    fill_education,
    fill_languages,
    fill_visa_sponsorship,
    fill_description_quality,
    fill_flags,
]


def derive(row: Row, vocabulary_folder: str | None = None) -> None:
    """Fill a row's derived columns and append their evidence. The folder holds the user's own vocabulary files."""
    vocabulary = load_vocabulary(vocabulary_folder)
    title, body = as_text(row.title_clean or row.title), as_text(row.description)
    ad = Ad(scan_with(title, vocabulary), scan_with(body, vocabulary))
    for fill in FIELDS:
        fill(row, ad)
