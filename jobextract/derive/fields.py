"""Runs the derived fields over rows. Ads that agree in the columns which the fields read are derived once."""

from collections.abc import Sequence
from itertools import compress
from operator import attrgetter, ne

from jobextract.derive.scanning import Ad, scan_all
from jobextract.derive.steps import BY_BATCH, STEPS, WRITTEN
from jobextract.derive.vocabulary import Vocabulary, load_vocabulary
from jobextract.normalise.words import as_text, cached_by_text
from jobextract.schema import Row
from jobextract.schema.steps import Step, inputs_of

_INPUTS = [name for name in inputs_of(STEPS) if name != "description"]
_read, _written = attrgetter(*_INPUTS), attrgetter(*WRITTEN)
_UNFILLED = _written(Row())


def derive(row: Row, vocabulary_folder: str | None = None) -> None:
    """Fill a row's derived columns and append their evidence. The folder holds the user's own vocabulary files."""
    derive_together([row], vocabulary_folder)


def derive_together(rows: Sequence[Row], vocabulary_folder: str | None = None, steps: Sequence[Step] = STEPS) -> None:
    """Derive the fields of several rows, one field at a time. If a rule fails, no row is changed."""
    vocabulary = load_vocabulary(vocabulary_folder)
    setting = vocabulary, frozenset(steps)
    results = [_result(as_text(row.description), repr(_read(row)), setting) for row in rows]
    unknown = {result: row for result, row in zip(results, rows, strict=True) if not result.is_known}
    ads = _ads(list(unknown.values()), vocabulary)
    if any(step in steps for step in BY_BATCH):
        from jobextract.derive.occupations import with_guesses  # NumPy is slow to import

        ads = with_guesses(ads)
    drafts = list(zip(map(_inputs, unknown.values()), ads, strict=True))
    for step in steps:
        if step in BY_BATCH:
            step.fill(drafts)
        else:
            fill = step.fill
            for draft, ad in drafts:
                fill(draft, ad)
    for result, (draft, _) in zip(unknown, drafts, strict=True):
        result.keep(draft)
    for row, result in zip(rows, results, strict=True):
        result.copy_to(row)


class Result:
    """Holds the columns that the fields filled, for one set of inputs."""

    is_known = False

    def keep(self, draft: Row) -> None:
        values = _written(draft)
        self._columns = dict(compress(zip(WRITTEN, values, strict=True), map(ne, values, _UNFILLED)))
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
    inputs = Row(description=row.description, **dict(zip(_INPUTS, _read(row), strict=True)))
    inputs.flags = row.flags.copy()
    return inputs


def _ads(rows: list[Row], vocabulary: Vocabulary) -> list[Ad]:
    titles = scan_all([as_text(row.title_clean or row.title) for row in rows], vocabulary)
    return list(map(Ad, titles, scan_all([as_text(row.description) for row in rows], vocabulary)))
