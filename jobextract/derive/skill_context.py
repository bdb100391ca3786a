"""Decides whether an ordinary word (Go, Spark, design) is meant as a skill where it stands."""

import re
from bisect import bisect_right

from jobextract.derive.scanning import Scan
from jobextract.derive.vocabulary import Hit
from jobextract.extract.addresses import REMOVED
from jobextract.lexicon import read_words

_WORDS = read_words(__file__, "rule_words.toml").table("skill_context")
_LIST_GAP = _WORDS.regex(r"(?:-(?=[ ,/]))?[ ,/&|+()*]*(?:\d[\d.]*[ ,]+)?(?:{and} )?|;? ?\n(?:[-*•] )?| [-–•·] |; ")
_ITEM_ENDS = _WORDS.regex(r"-? ?(?:[,/&|()*;:\n]|[.!?](?!\w)|$)|-? (?:{and}|{after_item}|\d[\d.]*)\b")
_LEAD_IN = _WORDS.regex(r"(?: \w+){0,2}? ?(?: {lead_in}(?: {article})?(?: \w+(?:al|ic|ive|ed))?|[:(]) ?", re.I)
_NEXT_WORD = re.compile(r" (\w)")
_CLAUSE_END = re.compile(r"[.;\n](?:(?<!\.)|(?=\s)(?<!\.[ge]\.))")
_CLAUSE_LENGTH = 110
_SPEAKING = _WORDS.regex(r"{speaking}|\b[bc][12]\b")
_NAMES = _WORDS.regex(r"(?:(?! {after_others} )[^.;\n]){0,120}")
_VERB_LEADS = (" to ", " will ", "’ll ", "'ll ", "ou ", "We ", " we ", " our ", "Our ")
_OBJECT = _WORDS.regex(r" {determiner}\b|(?: and| &|,) {verb}\b")
_LIST_LEADS = (", ", "/", " and ", " or ", " in ", " on ", "( ", "(")
_PREPOSITIONS, _ALSO_VERBS, _COMPUTING = (
    set(_WORDS[name]) for name in ("before_name", "also_verbs", "computing_categories")
)
_SIGNATURE = re.compile(rf"{re.escape(REMOVED)}[\s,|(*–-]{{1,6}}(?:[A-Z][\w-]+(?: & | |\b)){{1,4}}")
_NAME_BEFORE = re.compile(r" [a-z]+ (?:[A-Z][a-z]+ ){2,}\Z")
_NEAR = 80
FULL_AD_CHARS = 600


def has_cue(text: Scan, hit: Hit, cue_starts: list[int]) -> bool:
    """Return True if a cue stands beside the hit, as in "experience with X" and "X skills"."""
    if _is_out_of_place(text, hit):
        return False
    cues = text.hits("skill_context")
    index = bisect_right(cue_starts, hit.start)
    if index < len(cues) and cues[index].start == hit.end + 1 and text.text[hit.end] in " -":
        role = cues[index].value
        if role == "knowing" or (role == "after" and hit.doubtful < 2 and text.text[hit.start].isupper()):
            return True
    if not index or (cue := cues[index - 1]).value not in ("knowing", "before") or hit.start - cue.end > 40:
        return False
    return _LEAD_IN.fullmatch(text.text, cue.end, hit.start) is not None


def _is_out_of_place(text: Scan, hit: Hit) -> bool:
    return (
        hit.doubtful == 2
        and len(signs := text.hits("role_context")) < 4
        and len(text.text) > FULL_AD_CHARS
        and text.vocabulary.groups["skills"][hit.value] in _COMPUTING
        and all(sign.value == "other" for sign in signs)
    )


def _is_governed(text: Scan, hit: Hit, cue_starts: list[int]) -> bool:
    """Return True if the last cue before a hit asks for knowledge and stands in its clause."""
    index = bisect_right(cue_starts, hit.start)
    if not index or (cue := text.hits("skill_context")[index - 1]).value not in ("knowing", "before"):
        return False
    return hit.start - cue.end <= _CLAUSE_LENGTH and not _CLAUSE_END.search(text.text, cue.end, hit.start + 1)


def clauses_about_others(text: Scan) -> dict[str, list[tuple[int, int]]]:
    """Return the spans that a cue such as "work closely with" or "equal opportunity" governs, by its kind."""
    cues = text.hits("skill_context")
    spans: dict[str, list[tuple[int, int]]] = {"others": [], "customers": [], "perks": [], "notice": []}
    for index, cue in enumerate(cues):
        if cue.value == "notice":
            start, end = text.sentence(cue.start)  # where stops are lost, a sentence may be half the ad
            spans["notice"].append((max(start, cue.start - _CLAUSE_LENGTH), end))
        elif cue.value in spans and (clause := _NAMES.match(text.text, cue.end)):
            next_cue = cues[index + 1].start if index + 1 < len(cues) else clause.end()
            spans[cue.value].append((cue.end, min(clause.end(), next_cue, text.layout.line(cue.start)[1])))
    return spans


def signatures(text: Scan) -> list[tuple[int, int]]:
    """Return the spans of the job titles that follow a contact's removed name: "[removed], Talent Acquisition"."""
    return [found.span() for found in _SIGNATURE.finditer(text.text)]


def is_in_longer_name(text: Scan, hit: Hit) -> bool:
    """Return True if the word ends a name in capitals within a sentence, as in "our Primary Care Access"."""
    words = text.text
    return words[hit.start].isupper() and _NAME_BEFORE.search(words, max(0, hit.start - 40), hit.start) is not None


def is_asked_topic(text: Scan, hit: Hit, beside_skill: bool, is_whole: bool, cue_starts: list[int]) -> bool:
    """Return True if a subject such as "finance" stands close to a skill, after a cue, or as a requirement."""
    words = text.text
    if words.endswith(_VERB_LEADS, 0, hit.start) or _OBJECT.match(words, hit.end) or _is_out_of_place(text, hit):
        return False
    if _is_governed(text, hit, cue_starts):
        return True
    if is_whole and text.section_at(hit.start) in ("requirements", "optional"):
        return True
    is_noun = is_whole or (words.endswith(_LIST_LEADS, 0, hit.start) and text.words(hit).lower() not in _ALSO_VERBS)
    # An ad with headings states what it asks under them.
    is_outside = len(text.sections) > 2 and not text.section_at(hit.start)
    return beside_skill and is_noun and not is_outside


def is_spoken(text: Scan, hit: Hit) -> bool:
    """Return True if a language is one to speak, as in "fluent English" but not "a German company"."""
    start, end = text.sentence(hit.start)
    return bool(_SPEAKING.search(text.text[max(start, hit.start - 60) : min(end, hit.end + 30)].lower()))


def are_listed(text: Scan, first: Hit, second: Hit) -> bool:
    """Return True if two hits are neighbours in an enumeration."""
    return second.start - first.end <= 12 and _LIST_GAP.fullmatch(text.text, first.end, second.start) is not None


def ends_item(text: Scan, hit: Hit) -> bool:
    """Return True if the phrase stops here, unlike that of "and design new tools"."""
    return bool(_ITEM_ENDS.match(text.text, hit.end)) or (
        bool(text.lost_breaks) and text.layout.line(hit.start)[1] == hit.end
    )


def reads_as_name(text: Scan, hit: Hit, beside_skill: bool) -> bool:
    """Return True if a capital letter marks a name: it neither opens a sentence nor belongs to a longer name."""
    words = text.text
    if not words[hit.start].isupper():
        return False
    before = words[max(0, hit.start - 24) : hit.start]
    previous = before.rpartition("\n")[2].split()[-1:]
    in_sentence = bool(previous) and previous[0][-1].isalpha()
    if hit.end - hit.start <= 2:
        if before.endswith("&"):
            return False
        is_whole = ends_item(text, hit) or (words[hit.end] == " " and beside_skill and in_sentence)
        return is_whole and (
            previous[0] in _PREPOSITIONS if in_sentence else beside_skill and words[hit.end : hit.end + 1] != ")"
        )
    following = _NEXT_WORD.match(words, hit.end)
    if not in_sentence:
        return ends_item(text, hit) or (beside_skill and bool(previous) and previous[0][-1] in ",(")
    return beside_skill or (previous[0].islower() and not (following and following[1].isupper()))


def is_near(first: Hit, second: Hit) -> bool:
    return second.start - first.end < _NEAR
