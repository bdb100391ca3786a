"""Reads employment types from the source's label, the title and the text, in that order of trust."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple, cast

from jobextract.lexicon import Phrases, lowered, read_words
from jobextract.normalise.words import as_text, as_texts, cached_by_text
from jobextract.schema import EmploymentType, Found
from jobextract.util import limits

WORDS = read_words(__file__)
CONTEXT = WORDS.table("context")
SUBJECT, CARER, HEADING, JOB_AFTER, JOB_BEFORE, HEDGE, LOOKS_AFTER, REMOTE = map(
    CONTEXT.pattern, ("subject", "carer", "heading", "job_after", "job_before", "hedge", "looks_after", "remote")
)
NEXT_FACT, SURE_BEFORE = map(CONTEXT.pattern, ("next_fact", "sure_before"))
JOB_ENDINGS = tuple(CONTEXT["job_endings"])
HAS_LENGTH = re.compile(r"(?:\d|six|twelve|three)\+?[ -](?:month|week)s? \Z")  # before "contract"
GLUED = re.compile("(?<=[a-z])[A-Z][a-z]")  # where a line break was lost
LISTS = {name: frozenset(words) for name, words in CONTEXT.lists().items()}
HOURS = {"full_time", "part_time"}
STAGECRAFT = CONTEXT.regex(r" (?:{stagecraft}|\d\b)")
SHORT_TERM_THING = CONTEXT.regex(" {short_term_things}")
NEGATED = CONTEXT.regex(r"\b{negation}[ -]\Z")
WORKLOAD = re.compile(r"(?<![\d.])(?:(\d\d) ?%? ?[–-] ?)?(100|[1-9][05]) ?%(?= *(?:$|[,()/|–-]))")
STATED_WORKLOAD = CONTEXT.regex(r"{workload}[ :*\n]{1,5}(?:von |de |of )?((?:\d\d ?%? ?[–-] ?)?\d{2,3} ?%)")
SENTENCE_END = re.compile(r"\n|[.!?;] ")
ALSO = CONTEXT.regex(" ?{or}(?: {in})? ?")
WORKLOAD_CHARS = 48  # of the longest label with its figures
MOST_MENTIONS = 200


class Term(NamedTuple):
    types: list[str]
    group: str  # the table of words.toml that lists it


Mention = tuple[Term, str]


def employment_types(label: object = None, title: object = None, text: object = None) -> list[Found[EmploymentType]]:
    """Return each stated type. The title adds to the label; the text is read only where the label gives none.

    >>> [found.value for found in employment_types("Teilzeit", "Werkstudent Einkauf")]
    ['part_time', 'working_student']
    """
    found = {
        kind: Found(kind, written, "structured")
        for written in as_texts(label)
        for kind in _in_label(written[: limits.LINE_CHARS])
    }
    labelled = bool(found.keys() - {"permanent"})
    _add(found, _in_title(as_text(title)[: limits.LINE_CHARS]))
    if not labelled and (text := as_text(text)):
        _add(found, _in_text(text))
    return [cast("Found[EmploymentType]", item) for kind, item in found.items() if kind != "permanent"]


def _add(found: dict[str, Found[str]], mentions: Iterable[Mention]) -> None:
    settled = {kind in HOURS for kind in found if kind != "permanent"}
    ruled_out = ("temporary", "contract") if "permanent" in found else ()
    for term, words in mentions:
        for kind in term.types:
            if (kind in HOURS) not in settled and kind not in ruled_out:
                found.setdefault(kind, Found(kind, words))


@cache
def _terms(*groups: str) -> Phrases[Term]:
    terms = {}
    for group in groups:
        for phrase, types in WORDS.table(group).entries():
            head, _, last = phrase.rpartition(" ")
            for joint in (" ", "-", "_", "", "‑", " - " if last == "time" else " ") if head else ("",):
                terms[head + joint + last] = Term(types.split(), group)
    for hours in ("full", "part"):  # here "contract" is only the paper
        for phrase in (f"{hours}-time contract", f"{hours} time contract", f"{hours}time contract"):
            terms[phrase] = Term([f"{hours}_time"], "plain")
    return Phrases(terms.items(), long_texts="labels" not in groups)


@lru_cache(maxsize=4096)
def _in_label(label: str) -> tuple[str, ...]:
    lower = lowered(label).replace("’", "'")
    kinds = [
        kind
        for term, start, end in _terms("plain", "ambiguous", "labels").find(lower)
        if (end - start > 1 or len(lower) == 1) and not NEGATED.search(lower[max(0, start - 10) : start])
        for kind in term.types
    ]
    return (*kinds, *(() if HOURS.intersection(kinds) else _workload(lower)))


def _workload(lower: str) -> list[str]:
    """Return the types for hours that are given as a share of a full week, as in Swiss ads."""
    if "%" not in lower or REMOTE.search(lower) or not (share := WORKLOAD.search(lower)):
        return []
    return ["full_time"] * (share[2] == "100") + ["part_time"] * (int(share[1] or share[2]) < 90)


def _in_title(title: str) -> Iterator[Mention]:
    lower = lowered(title)
    for term, start, end in _terms("plain", "ambiguous").find(lower):
        if _names_this_job(lower[start:end], lower[:start], lower[end:]):
            yield term, title[start:end]
    if kinds := _workload(lower):
        yield Term(kinds, "plain"), title


def _names_this_job(word: str, before: str, after: str) -> bool:
    if (
        word in LISTS["not_in_titles"]
        or NEGATED.search(before[-10:])
        or LOOKS_AFTER.search(word)
        or CARER.search(before[-60:])
    ):
        return False
    opens = not before.rstrip()[-1:].isalpha()
    closes = not after.lstrip()[:1].isalpha() and not re.match(r"-\w", after)
    if word in LISTS["title_openers"]:
        return (opens or before.endswith(" en ")) and not STAGECRAFT.match(after)
    if word in ("contract", "contractor"):
        is_term = re.search(r"(?:month|year|term|week)s? \Z", before[-10:]) and "fixed" not in before
        return bool(is_term or JOB_AFTER.match(after) or (opens and closes))
    if word in LISTS["may_be_subject"] or (word in LISTS["short_term"] and SHORT_TERM_THING.match(after)):
        return not (after.startswith(" ") and SUBJECT.match(after, 1))
    return opens or closes or word not in LISTS["at_title_edges"]


@cached_by_text
def _in_text(text: str) -> list[Mention]:
    mentions = list(_stated(text))
    if (share := _stated_workload(text)) and (kinds := _workload(share[1])):
        mentions.append((Term(kinds, "plain"), text[share.start() : share.end()]))
    return mentions


def _stated_workload(text: str) -> re.Match[str] | None:
    """Return the first labelled share of a full week. Only the words before a per cent sign are searched."""
    lower, end = lowered(text), 0
    for _ in range(MOST_MENTIONS):
        if not (end := lower.find("%", end) + 1):
            break
        if share := STATED_WORKLOAD.search(lower, max(0, end - WORKLOAD_CHARS), end):
            return STATED_WORKLOAD.match(lower, share.start())  # in whole, if a second figure follows
    return None


def _stated(text: str) -> Iterator[Mention]:
    lower, last_end = lowered(text), 0
    for term, start, end in _terms("plain", "ambiguous").find_any_case(text, glued=True)[:MOST_MENTIONS]:
        if term.types == ["permanent"]:
            continue
        word, window = lower[start:end], lower[max(0, start - 90) : start]
        noun = JOB_AFTER.match(lower[end : end + 60].partition("\n")[0])
        has_length = word == "contract" and HAS_LENGTH.search(window[-20:])
        if term.group != "plain" and not noun and not has_length and ":" not in window[-55:]:
            continue
        before = "" if GLUED.match(text, start) else SENTENCE_END.split(window)[-1]
        after = "" if GLUED.match(text, end) else SENTENCE_END.split(lower[end : end + 60], 1)[0]
        if (after.lstrip().startswith(":") and word not in LISTS["always_stated"]) or NEGATED.search(before[-10:]):
            continue
        is_sure = word in LISTS["always_stated"] or (term.group == "plain" and SURE_BEFORE.search(before[-45:]))
        if not is_sure and (HEDGE.search(before) or HEDGE.search(after[:30])):
            continue
        is_label = (
            (":" in window or "：" in window)
            and HEADING.search(window)
            and (term.group == "plain" or not before[-2:-1].isalpha() or before.endswith("or "))
        )
        if term.group == "plain":
            is_named = noun or word.endswith(JOB_ENDINGS) or JOB_BEFORE.search(before[-30:])
            is_stated = bool(is_sure or is_named) or _is_among_facts(term, before, after)
        else:
            is_stated = bool(has_length) or (bool(noun) and word in LISTS["before_a_noun"])
        if is_label or is_stated or (last_end and ALSO.fullmatch(lower, last_end, start)):
            last_end = end
            yield term, text[start : end + (noun.end() if noun else 0)]


def _is_among_facts(term: Term, before: str, after: str) -> bool:
    """Return True if full or part time stands by itself on a line, or between the job's other facts."""
    if not HOURS.issuperset(term.types) or before[-2:-1].isalpha():
        return False
    return bool(NEXT_FACT.match(after)) or (len(before) < 25 and len(after) < 25 and not after[1:2].isalpha())
