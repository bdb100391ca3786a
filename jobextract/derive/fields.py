"""The list of derived fields."""

from collections.abc import Callable

from jobextract.derive.education import fill_education
from jobextract.derive.experience import fill_experience
from jobextract.derive.flags import fill_flags
from jobextract.derive.languages import fill_languages
from jobextract.derive.levels import fill_seniority
from jobextract.derive.quality import fill_description_quality
from jobextract.derive.roles import fill_role
from jobextract.derive.scanning import Ad, scan
from jobextract.derive.visa import fill_visa_sponsorship
from jobextract.schema import Row

# In order: a field may read the columns of those before it.
FIELDS: list[Callable[[Row, Ad], None]] = [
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
    ad = Ad(scan(row.title_clean or row.title, vocabulary_folder), scan(row.description, vocabulary_folder))
    for fill in FIELDS:
        fill(row, ad)
