"""Erases a model's saved answers about ads that the user has erased. Each answer holds the text that was sent."""

from typing import get_args

from jobextract.llm.enrich.copies import MIN_SHARED, family_of, sample_of, text_of
from jobextract.merge.signature.text import containment
from jobextract.schema import Row
from jobextract.workspace.answers import Answer, Kind, answer_files
from jobextract.workspace.store import Store, decoded


def erase_answers(store: Store, versions: list[Row]) -> None:
    """Delete each answer about one of these texts, about a near copy of one, or about a page that holds one."""
    samples = [
        (family_of(row.title_clean or row.title), sample_of(text_of(row))) for row in versions if row.description
    ]

    def is_kept(line: bytes) -> bool:
        if (answer := decoded(line, Answer)) is None:  # half a line, which nothing can read
            return False
        alike = [sample for family, sample in samples if answer.family in (family, "")]
        text = sample_of(answer.text) if alike else None
        return text is None or all(containment(text, sample)[0] < MIN_SHARED for sample in alike)

    for path in (path for kind in get_args(Kind) for path in answer_files(store, kind)):
        lines = (store.read(path) or b"").splitlines(keepends=True)
        if len(kept := list(filter(is_kept, lines))) < len(lines):
            store.write(path, b"".join(kept))
