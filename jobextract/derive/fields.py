"""Lists the derived fields, and runs them over rows."""

from collections.abc import Callable, Sequence
from itertools import compress
from operator import attrgetter, ne

from msgspec.structs import asdict, astuple

from jobextract.derive.benefits import fill_benefits
from jobextract.derive.education import fill_education
from jobextract.derive.experience import fill_experience
from jobextract.derive.flags import fill_flags
from jobextract.derive.languages import fill_languages
from jobextract.derive.levels import fill_seniority
from jobextract.derive.licences import fill_licences
from jobextract.derive.quality import fill_description_quality
from jobextract.derive.roles import fill_roles
from jobextract.derive.scanning import Ad, Scan, scan_with
from jobextract.derive.skills import fill_skills
from jobextract.derive.soft_skills import fill_soft_skills
from jobextract.derive.tasks import fill_tasks
from jobextract.derive.visa import fill_visa_sponsorship
from jobextract.derive.vocabulary import Vocabulary, load_vocabulary
from jobextract.normalise.words import as_text, cached_by_text
from jobextract.schema import Row

# In order: a field may read the columns of those before it.
FIELDS: list[Callable[[Row, Ad], None]] = [
    fill_skills,
    fill_soft_skills,
    fill_benefits,
    fill_tasks,
    fill_seniority,
    fill_experience,
    fill_education,
    fill_languages,
    fill_licences,
    fill_visa_sponsorship,
    fill_description_quality,
    fill_flags,
]

# The columns that the fields may read. Ads that agree in these are derived once.
READS = (
    *("description", "title", "title_clean", "company", "country", "employment_types", "visa_sponsorship", "flags"),
    *("skills_raw", "seniority_raw", "experience_raw", "education_raw", "languages_raw", "salary_raw"),
    *("occupation_raw", "company_industry"),
    *("salary_min", "salary_max", "salary_currency", "salary_annual_eur_min", "salary_annual_eur_max"),
)
_read, _read_beside_text = attrgetter(*READS), attrgetter(*READS[1:])


def derive(row: Row, vocabulary_folder: str | None = None) -> None:
    """Fill a row's derived columns and append their evidence. The folder holds the user's own vocabulary files."""
    derive_together([row], vocabulary_folder)


def derive_together(rows: Sequence[Row], vocabulary_folder: str | None = None) -> None:
    """Derive the fields of several rows, one field at a time. If a rule fails, no row is changed."""
    vocabulary = load_vocabulary(vocabulary_folder)
    results = [_result(as_text(row.description), repr(_read_beside_text(row)), vocabulary) for row in rows]
    unknown = {result: row for result, row in zip(results, rows, strict=True) if not result.is_known}
    drafts = [(_inputs(row), _ad(row, vocabulary)) for row in unknown.values()]
    for fill in FIELDS:
        for draft, ad in drafts:
            fill(draft, ad)
    fill_roles(drafts)  # last and in one batch, as the title model is then fastest
    for (result, row), (draft, _) in zip(unknown.items(), drafts, strict=True):
        result.keep(_inputs(row), draft)
    for row, result in zip(rows, results, strict=True):
        result.copy_to(row)


class Result:
    """Holds the columns that the fields changed, for one set of inputs."""

    is_known = False

    def keep(self, before: Row, after: Row) -> None:
        columns = asdict(after)
        self._columns = dict(compress(columns.items(), map(ne, astuple(before), columns.values())))
        self.is_known = True

    def copy_to(self, row: Row) -> None:
        for name, value in self._columns.items():
            if name == "evidence":
                row.evidence += value
            else:
                setattr(row, name, value.copy() if isinstance(value, list) else value)


@cached_by_text
def _result(text: str, *other_inputs: object) -> Result:
    return Result()


def _inputs(row: Row) -> Row:
    inputs = Row(**dict(zip(READS, _read(row), strict=True)))
    inputs.flags = row.flags.copy()
    return inputs


def _ad(row: Row, vocabulary: Vocabulary) -> Ad:
    return Ad(scan_with(as_text(row.title_clean or row.title), vocabulary), Scan(as_text(row.description), vocabulary))
