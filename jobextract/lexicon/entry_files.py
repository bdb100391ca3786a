"""Reads text files of named entries such as skills, the package's own and the user's.

A file `<kind>.txt` or `<kind>/<any name>.txt` holds one entry a line:

    # A comment.
    [Databases]                   the group of the entries below
    PostgreSQL, postgres, psql    the first term is also the entry's value
    required: must have, muss     a value that is not itself a term
    !Perl                         forget the entry of this value

Terms match whole words. Case, accents and the kind of separator are ignored: "node.js" matches "Node JS".
In scripts other than Latin only case is ignored, and Chinese, Japanese, Korean and Thai terms match anywhere.
Marks on a term:

    entwickl*   *kenntnisse       the word may go on at that end
    analiz{a|y} danych            either ending, within a phrase
    ^Go                           only as written here, or in capitals
    Swift?   design??             doubtful and very doubtful: the field decides from the context
"""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from jobextract.util.errors import JobextractError

_ENDINGS = re.compile(r"\{([^{}]*\|[^{}]*)\}")


class Entry(Struct, frozen=True, gc=False):
    line: int
    group: str
    value: str
    terms: list[str]  # with their marks; none where the entry is to be forgotten


def read_entries(path: Path) -> Iterator[Entry]:
    group = ""
    for number, line in enumerate(map(str.strip, _read(path).splitlines()), 1):
        if not line or line[0] == "#":
            continue
        if "\t" in line or ";" in line or '"' in line or "\0" in line:
            raise bad_line(path, number, "expected UTF-8 text with commas between terms, and no tabs or quotes")
        if line[0] == "[":
            if line[-1] != "]":
                raise bad_line(path, number, "a group stands alone on its line, as in [Databases]")
            group = line[1:-1].strip()
        elif line[0] == "!":
            yield Entry(number, group, line[1:].strip(), [])
        else:
            value, _, listed = line.rpartition(":")
            terms = [term for term in map(str.strip, listed.split(",")) if term]
            if "{" in listed:
                terms = [form for term in terms for form in expanded(term) if form]
            if not terms:
                raise bad_line(path, number, "the entry has no terms; list them with commas between")
            yield Entry(number, group, value.strip() or terms[0].strip("^*?"), terms)


def expanded(term: str) -> list[str]:
    """Return each form of a term that has alternatives in braces.

    >>> expanded("test{y|ów} manualn*")
    ['testy manualn*', 'testów manualn*']
    """
    forms = [""]
    for at, part in enumerate(_ENDINGS.split(term)):
        forms = [form + option for form in forms for option in (part.split("|") if at % 2 else [part])]
    return forms


def bad_line(path: Path, number: int, cause: str) -> JobextractError:
    return JobextractError(f"{path}, line {number}: {cause}.")


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise bad_line(path, number, "this is not UTF-8; save the file as UTF-8") from error
    except OSError as error:
        raise JobextractError(f"{path}: cannot be read ({error.strerror}). Fix or remove it.") from error
