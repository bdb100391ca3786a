"""The list of derived fields."""

from collections.abc import Callable

from jobextract.derive.scanning import Ad, scan
from jobextract.schema import Row

# In order: a field may read the columns of those before it.
FIELDS: list[Callable[[Row, Ad], None]] = []


def derive(row: Row, vocabulary_folder: str | None = None) -> None:
    """Fill a row's derived columns and append their evidence. The folder holds the user's own vocabulary files."""
    ad = Ad(scan(row.title_clean or row.title, vocabulary_folder), scan(row.description, vocabulary_folder))
    for fill in FIELDS:
        fill(row, ad)
