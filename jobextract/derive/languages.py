"""Finds the languages that an ad asks for, how well, and whether they are required."""

import re
from collections.abc import Iterator, Sequence

from jobextract.derive.scanning import Ad, Scan, scan, scan_with
from jobextract.derive.vocabulary import Hit, Vocabulary
from jobextract.lexicon import read_words
from jobextract.normalise.words import as_text
from jobextract.schema import Found, LanguageNeed, Method, Row

_WORDS = read_words(__file__, "rule_words.toml").table("languages")
_REACH = 90
_LEVEL_REACH = 55
_MOST_HITS = 100
_JOINER = _WORDS.regex(r"(?:[ ,/&+'’-]|\b(?:{and}|{or}|{filler})\b){1,12}", re.I)
_CHOICE = _WORDS.regex(r"\b{or}\b", re.I)
_CLAUSE_END = _WORDS.regex(r"[,;|](?![^()]*\))|(?<!min)(?<!mind)\.\s|\s{but}\s|(\s{and}\s)")
_CEFR = re.compile(r"\b[abc][12]\b", re.IGNORECASE)
_LEVELS = ("A2", "C1", "C2", "B2", "B1")  # "fluent or native" asks for the lower
_SPEAKS = _WORDS.pattern("ability", re.I)


def find_languages(
    description: object, label: object = None, title: object = None, vocabulary_folder: str | None = None
) -> list[Found[LanguageNeed]]:
    """Return the languages in the source's own field, the title and the text.

    >>> [found.value for found in find_languages("Fluent Dutch is a must; B1 French helps and is a plus.")]
    [LanguageNeed(code='nl', level='C1', required=True), LanguageNeed(code='fr', level='B1', required=False)]
    """
    return _languages(Ad(scan(title, vocabulary_folder), scan(description, vocabulary_folder)), label)


def fill_languages(row: Row, ad: Ad) -> None:
    found = _languages(ad, row.languages_raw)
    row.languages = [one.value for one in found]
    row.languages_required = [need.code for need in row.languages if need.required]
    for one in found:
        row.cite("languages", Found(one.value.code, one.text, one.method))


def _languages(ad: Ad, label: object) -> list[Found[LanguageNeed]]:
    stated = list(_needs(scan_with(as_text(label), ad.body.vocabulary), "structured")) if label is not None else []
    by_code: dict[str, Found[LanguageNeed]] = {}
    for found in (*stated, *_needs(ad.body, "rule"), *_needs(ad.title, "rule", is_title=True)):
        new = found.value
        first = by_code.setdefault(new.code, found)
        if first is found:
            continue
        if new.required and not first.value.required and first.method == "rule":
            by_code[new.code] = found
        elif new.level and not first.value.level and new.required == first.value.required:
            by_code[new.code] = Found(new, found.text, found.method)
    return list(by_code.values())


def _needs(text: Scan, method: Method, is_title: bool = False) -> Iterator[Found[LanguageNeed]]:
    hits = text.hits["languages"][:_MOST_HITS]
    if not hits:
        return
    vocabulary, words = text.vocabulary, text.text
    runs = _runs(words, hits)
    listing_to = -1  # a language that closely follows an accepted one needs no cue of its own
    for index, run in enumerate(runs):
        first, last = run[0].start, run[-1].end
        previous = runs[index - 1][-1].end if index else -1
        following = runs[index + 1][0].start if index + 1 < len(runs) else len(words) + 1
        start, end = _clause(text, first, last, previous, following)
        before = vocabulary.cues["before_language"](words[start:first])
        after = vocabulary.cues["after_language"](words[last:end])
        if "denial" in before or "denial" in after:
            continue
        mark = _mark(text, start, first, last if "others" in after else end)
        in_context = bool(mark) or first < listing_to or (is_title and words.endswith("with ", 0, first))
        if method == "rule" and not _is_ability(words, run, end, before, after, in_context):
            continue
        listing_to = end + 25 if "\n" not in words[end : end + 2] else end
        optional = mark != "required" if mark else text.section_at(first) == "optional"
        is_choice = len(run) > 1 and _CHOICE.search(words, first, last) is not None
        level = _level(words[max(start, first - _LEVEL_REACH) : min(end, last + _LEVEL_REACH)], vocabulary)
        clause = words[start:end].strip(" -*•:.")
        for hit in run:
            yield Found(LanguageNeed(hit.value, level, not (optional or is_choice)), clause, method)


def _is_ability(text: str, run: list[Hit], end: int, before: set[str], after: set[str], in_context: bool) -> bool:
    """Return True if the names are languages that the applicant speaks, unlike in "Dutch market" or "CV in English"."""
    first, last = run[0].start, run[-1].end
    if "other_use" in before or "other_use" in after:
        return False
    if "direct" in before or "ability" in after or _SPEAKS.search(text, first, last):
        return True
    if run[0].doubtful and len(run) == 1 and text[first].islower():
        return False
    next_letter = text[last + 1 : last + 2] if last < end and text[last] == " " else ""
    starts_anew = next_letter.isupper() and text[run[-1].start].isupper() and "ability" in before
    stands_alone = not next_letter.isalpha() or starts_anew or "sequel" in after
    return stands_alone and (in_context or "ability" in before)


def _runs(text: str, hits: Sequence[Hit]) -> list[list[Hit]]:
    """Group the languages that stand in one list, and so share what is said of it."""
    runs = [[hits[0]]]
    closed = False  # by its "and"
    for hit, following in zip(hits[1:], [*hits[2:], None], strict=False):
        joiner = _JOINER.fullmatch(text, runs[-1][-1].end, hit.start)
        gap = joiner[0].strip() if joiner else ""
        goes_on = following is not None and _JOINER.fullmatch(text, hit.end, following.start)
        has_own_words = not goes_on and text[hit.end : hit.end + 2].strip()[:1].isalpha()
        # In "English, French is a plus" the comma starts a clause.
        # So it does after a whole noun: "gute Deutschkenntnisse, Englischkenntnisse von Vorteil".
        last = runs[-1][-1]
        is_whole = closed or (has_own_words and len(runs[-1]) == 1) or _SPEAKS.search(text, last.start, last.end)
        if not joiner or (gap[:1] == "," and is_whole and (gap == "," or (has_own_words and len(runs[-1]) == 1))):
            runs.append([hit])
            closed = False
        else:
            runs[-1].append(hit)
            closed = gap.lstrip("- ").isalpha()
    return runs


def _clause(text: Scan, first: int, last: int, previous: int, following: int) -> tuple[int, int]:
    """Return the words that speak of the run from `first` to `last`, and not of its neighbours."""
    start, end = text.sentence(first)
    if text.text.endswith(("min", "mind"), 0, end):  # "min. B2" ends no sentence
        end = min(end + 5, len(text.text))
    start, end = max(start, first - _REACH), min(max(end, last), last + _REACH)
    shared = previous >= start
    for boundary in _CLAUSE_END.finditer(text.text, max(start, previous), first):
        if shared:
            start, shared = boundary.end(), False
        elif boundary[0][0] in ";.|":
            start = boundary.end()
    if shared:
        start = previous
    boundaries = list(_CLAUSE_END.finditer(text.text, last, min(end, following)))
    hard = next((boundary for boundary in boundaries if not boundary[1]), None)
    if hard:
        end = hard.start()
    elif following <= end:
        end = boundaries[-1].start() if boundaries else following
    return start, end


def _mark(text: Scan, start: int, first: int, end: int) -> str | None:
    """Return the kind of the clause's nearest cue for optional or required. One after the language wins."""
    marks = [
        hit
        for hit in text.hits["optional"]
        if (first <= hit.start < end and hit.value != "before") or max(start, first - _LEVEL_REACH) <= hit.start < first
    ]
    nearest = min(marks, key=lambda hit: (hit.start < first, abs(hit.start - first)), default=None)
    if not nearest or (
        start + 3 < nearest.start < first and nearest.value != "required" and not text.is_optional(first)
    ):
        return None  # where line breaks are lost, an earlier cue is often the previous item's
    return nearest.value


def _level(clause: str, vocabulary: Vocabulary) -> str | None:
    if stated := _CEFR.findall(clause):
        return str(min(map(str.upper, stated)))
    named = vocabulary.cues["language_level"](clause)
    return next((level for level in _LEVELS if level in named), None)
