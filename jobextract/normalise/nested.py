"""Empties the fields of a posting to which a source gave an object or a list in place of text."""

from collections.abc import Iterator
from operator import attrgetter

from jobextract.schema import Posting

TEXTS = (
    "title url apply_url requisition_id description company company_website company_logo company_industry company_size "
    "company_stage closed_notice salary occupation seniority experience education languages"
).split()
LABELS = ["location", "work_mode", "remote_in", "employment_type", "skills"]  # one text, or a list of them

_texts, _labels = attrgetter(*TEXTS), attrgetter(*LABELS)
_NESTED = frozenset([dict, list])


def empty_nested(posting: Posting) -> Iterator[str]:
    """Empty such fields, whose Python spelling would end up in the table, and yield a note on each."""
    labels = [label for value in _labels(posting) for label in (value if type(value) is list else [value])]
    if _NESTED.isdisjoint(map(type, (*_texts(posting), *labels))):
        return
    for name in TEXTS + LABELS:
        value = getattr(posting, name)
        parts = value if name in LABELS and type(value) is list else [value]
        if not _NESTED.isdisjoint(map(type, parts)):
            setattr(posting, name, None)
            if value:
                yield f"`{name}` was left empty, as it got an object or a list. `normalise` must pick the text."
