"""The languages that an ad asks for, how well, and whether they are required."""

import re
from collections.abc import Iterator, Sequence

from jobextract.derive.nearby import load_cues
from jobextract.derive.scanning import Ad, Scan, scan
from jobextract.derive.vocabulary import Hit
from jobextract.schema import Found, LanguageNeed, Method, Row

_REACH = 90
_OR = r"or|oder|of|ou|o|eller|lub|bzw"
_AND = r"and|und|en|et|y|e|och|i|oraz|sowie|samt|as well as"
_FILLER = r"in|the|de|het|l|du|als auch|als|auch|języka"
_JOINER = re.compile(rf"(?:[ ,/&+'’-]|\b(?:{_AND}|{_OR}|{_FILLER})\b){{1,12}}", re.IGNORECASE)
_CHOICE = re.compile(rf"\b(?:{_OR})\b", re.IGNORECASE)
_CLAUSE_END = re.compile(rf"[,;|](?![^()]*\))|\.\s|\s(?:but|while|aber|maar|mais)\s|(\s(?:{_AND})\s)")
_CEFR = re.compile(r"\b[abc][12]\b", re.IGNORECASE)
_LEVELS = ("A2", "C1", "C2", "B2", "B1")  # "fluent or native" asks for the lower
_SPEAKS = re.compile(r"kenntnis|sprachig|talig|niveau|tiếng", re.IGNORECASE)


def find_languages(
    description: object, label: object = None, title: object = None, vocabulary_folder: str | None = None
) -> list[Found[LanguageNeed]]:
    """The languages in the source's own field, the title and the text.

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
    stated = list(_needs(scan(label, ad.body.vocabulary.folder), "structured")) if label is not None else []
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
    hits = text.hits("languages")
    if not hits:
        return
    folder, words = text.vocabulary.folder, text.text
    runs = _runs(words, hits)
    listing_to = -1  # a language that closely follows an accepted one needs no cue of its own
    for index, run in enumerate(runs):
        first, last = run[0].start, run[-1].end
        previous = runs[index - 1][-1].end if index else -1
        following = runs[index + 1][0].start if index + 1 < len(runs) else len(words) + 1
        start, end = _clause(text, first, last, previous, following)
        before = load_cues("before_language", folder)(words[start:first])
        after = load_cues("after_language", folder)(words[last:end])
        cues = before | after
        if "denial" in cues and not any(
            h.value != "required" and "n" not in text.words(h)[:1] for h in _marks(text, start, end)
        ):
            continue
        marks = _marks(text, start, end)
        if method == "rule":
            compound = _SPEAKS.search(words, first, last) is not None
            # In "Dutch market" the name describes something else.
            stands_alone = (
                not (words[last : last + 1] == " " and words[last + 1 : last + 2].isalpha()) or "sequel" in after
            )
            supported = (
                "ability" in before or marks or first < listing_to or (is_title and words[:first].endswith("with "))
            )
            direct = compound or "direct" in before or "ability" in after
            if "other_use" in cues or not (
                direct
                or (stands_alone and supported and not (run[0].doubtful and len(run) == 1 and words[first].islower()))
            ):
                continue
        listing_to = min(end + 25, text.sentence(last)[1])
        optional = any(mark.value != "required" for mark in marks[:1]) or (
            not marks and text.section_at(first) == "optional"
        )
        is_choice = len(run) > 1 and _CHOICE.search(words, first, last) is not None
        clause = words[start:end].strip(" -*•:")
        level = _level(clause, folder)
        for hit in run:
            yield Found(LanguageNeed(hit.value, level, not (optional or is_choice)), clause, method)


def _runs(text: str, hits: Sequence[Hit]) -> list[list[Hit]]:
    """Names that stand in one list share what is said of it."""
    runs = [[hits[0]]]
    for hit in hits[1:]:
        if _JOINER.fullmatch(text, runs[-1][-1].end, hit.start):
            runs[-1].append(hit)
        else:
            runs.append([hit])
    # In "English and Dutch, French is a plus" the comma ends the list.
    split = []
    for run in runs:
        gaps = [text[left.end : right.start].strip() for left, right in zip(run, run[1:], strict=False)]
        cut = next(
            (
                n + 1
                for n, gap in enumerate(gaps)
                if gap == "," and (n + 1 == len(gaps) == 1 or any(g[:1].isalpha() for g in gaps[:n]))
            ),
            0,
        )
        follows_on = text[run[-1].end : run[-1].end + 2].strip()[:1].isalpha()
        split += [run[:cut], run[cut:]] if cut and follows_on else [run]
    return split


def _clause(text: Scan, first: int, last: int, previous: int, following: int) -> tuple[int, int]:
    """The words that speak of the run from `first` to `last`, and not of its neighbours."""
    start, end = text.sentence(first)
    start, end = max(start, first - _REACH), min(max(end, last), last + _REACH)
    shared = previous >= start
    for boundary in _CLAUSE_END.finditer(text.text, max(start, previous), first):
        if shared:
            start, shared = boundary.end(), False
            if not boundary[1]:
                break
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


def _marks(text: Scan, start: int, end: int) -> list[Hit]:
    """The clause's cues for nice-to-have and for required."""
    return [hit for hit in text.hits("optional") if start <= hit.start < end]


def _level(clause: str, folder: str | None) -> str | None:
    if stated := _CEFR.findall(clause):
        return str(min(map(str.upper, stated)))
    named = load_cues("language_level", folder)(clause)
    return next((level for level in _LEVELS if level in named), None)
