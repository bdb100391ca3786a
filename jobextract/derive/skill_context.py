"""Decides whether an ordinary word (Go, Spark, design) is meant as a skill where it stands."""

import re
from bisect import bisect_right
from itertools import compress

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
_NAMES_END = _WORDS.regex(r"[.;\n ](?:(?<! )|{after_others} )")
_NAMES_LENGTH = 120
_LONGEST_STOP = max(map(len, _WORDS["after_others"])) + 2
_VERB_LEADS = (" to ", " will ", "’ll ", "'ll ", "ou ", "We ", " we ", " our ", "Our ")
_OBJECT = _WORDS.regex(r" {determiner}\b|(?: and| &|,) {verb}\b")
_LIST_LEADS = (", ", "/", " and ", " or ", " in ", " on ", "( ", "(")
_PREPOSITIONS, _ALSO_VERBS, _COMPUTING = (
    set(_WORDS[name]) for name in ("before_name", "also_verbs", "computing_categories")
)
_SIGNATURE = re.compile(rf"{re.escape(REMOVED)}[\s,|(*–-]{{1,6}}(?:[A-Z][\w-]+(?: & | |\b)){{1,4}}")
_NAME_BEFORE = re.compile(r" [a-z]+ (?:[A-Z][a-z]+ ){2,}\Z")
_NEAR = 80
_ASKING_CUES = ("knowing", "before")
_SPOKEN = "Spoken languages"
TOOL_CATEGORIES = set(read_words(__file__, "rule_words.toml").table("skills")["tool_categories"])
FULL_AD_CHARS = 600


def meant_as_skills(text: Scan, hits: list[Hit]) -> list[Hit]:
    """Return the hits that are meant as skills: by their own context, else by their list's next item."""
    doubtful = [index for index, hit in enumerate(hits) if hit.doubtful]
    if not doubtful:
        return hits
    words, last = text.text, len(hits) - 1
    meant = [not hit.doubtful for hit in hits]
    cue_starts = [cue.start for cue in text.hits["skill_context"]]
    lacks_computing = _lacks_computing(text)
    for index in doubtful:
        hit = hits[index]
        if hit.group == _SPOKEN:
            meant[index] = _is_spoken(text, hit)
            continue
        previous, following = hits[index - 1], hits[index + 1] if index < last else None
        follows_skill = index > 0 and meant[index - 1] and hit.start - previous.end < _NEAR
        beside_skill = follows_skill or (
            following is not None and meant[index + 1] and following.start - hit.end < _NEAR
        )
        is_capital, is_topic = words[hit.start].isupper(), hit.group not in TOOL_CATEGORIES
        may_be_name = is_capital and hit.doubtful == 1
        is_whole = ends_item(text, hit) or (following is not None and _are_listed(text, hit, following))
        in_place = not (lacks_computing and hit.doubtful == 2 and hit.group in _COMPUTING)
        cues_before = bisect_right(cue_starts, hit.start)
        if (
            (follows_skill and (is_whole or may_be_name) and _are_listed(text, previous, hit))
            or (in_place and is_topic and _is_asked_topic(text, hit, beside_skill, is_whole, cues_before))
            or (in_place and (is_whole or is_capital or is_topic) and _has_cue(text, hit, cues_before))
            or (may_be_name and _reads_as_name(text, hit, beside_skill))
            or (hit.doubtful == 1 and not is_capital and _is_name_among_tools(text, hit, hits))
        ):
            adjoins = index > 0 and hit.start - previous.end < 2
            meant[index] = adjoins or not (is_capital and _ends_longer_name(words, hit))
    for index in reversed(doubtful):
        if not meant[index] and index < last and meant[index + 1]:
            hit = hits[index]
            meant[index] = _are_listed(text, hit, hits[index + 1]) and (hit.start == 0 or ends_item(text, hit))
    return list(compress(hits, meant))


def _lacks_computing(text: Scan) -> bool:
    """Return True for a whole ad with no sign of technology."""
    signs = text.hits["role_context"]
    return len(signs) < 4 and len(text.text) > FULL_AD_CHARS and all(sign.value == "other" for sign in signs)


def _has_cue(text: Scan, hit: Hit, cues_before: int) -> bool:
    """Return True if a cue stands beside the hit, as in "experience with X" and "X skills"."""
    cues = text.hits["skill_context"]
    if cues_before < len(cues) and cues[cues_before].start == hit.end + 1 and text.text[hit.end] in " -":
        role = cues[cues_before].value
        if role == "knowing" or (role == "after" and hit.doubtful < 2 and text.text[hit.start].isupper()):
            return True
    if not cues_before or hit.start - (cue := cues[cues_before - 1]).end > 40 or cue.value not in _ASKING_CUES:
        return False
    return _LEAD_IN.fullmatch(text.text, cue.end, hit.start) is not None


def _is_asked_topic(text: Scan, hit: Hit, beside_skill: bool, is_whole: bool, cues_before: int) -> bool:
    """Return True if a subject such as "finance" stands close to a skill, as a requirement, or in a cue's clause."""
    words = text.text
    section = text.section_at(hit.start) if is_whole or beside_skill else ""
    is_asked = is_whole and section in ("requirements", "optional")
    if not is_asked and beside_skill and (section or len(text.sections) <= 2):  # an ad with headings asks under them
        is_asked = is_whole or (
            words.endswith(_LIST_LEADS, 0, hit.start) and text.words(hit).lower() not in _ALSO_VERBS
        )
    if not is_asked and cues_before:
        cue = text.hits["skill_context"][cues_before - 1]
        is_near = hit.start - cue.end <= _CLAUSE_LENGTH
        is_asked = is_near and cue.value in _ASKING_CUES and not _CLAUSE_END.search(words, cue.end, hit.start + 1)
    return is_asked and not (words.endswith(_VERB_LEADS, 0, hit.start) or _OBJECT.match(words, hit.end))


def _is_name_among_tools(text: Scan, hit: Hit, hits: list[Hit]) -> bool:
    """Return True if a lower-case name such as "selenium" is the tool, as the text names other technology."""
    if not text.vocabulary.is_name(text.words(hit)):
        return False
    others = [other for other in hits[:50] if other.value != hit.value]
    return len(others) > 1 or any(not one.doubtful and one.group in TOOL_CATEGORIES for one in others)


def clauses_about_others(text: Scan) -> dict[str, list[tuple[int, int]]]:
    """Return the spans that a cue such as "work closely with" or "equal opportunity" governs, by its kind."""
    cues = text.hits["skill_context"]
    spans: dict[str, list[tuple[int, int]]] = {"others": [], "customers": [], "perks": [], "notice": []}
    for index, cue in enumerate(cues):
        if cue.value not in spans:
            continue
        if cue.value == "notice":
            start, end = text.sentence(cue.start)  # where stops are lost, a sentence may be half the ad
            spans["notice"].append((max(start, cue.start - _CLAUSE_LENGTH), end))
            continue
        end = min(cue.end + _NAMES_LENGTH, text.line(cue.start)[1])
        if index + 1 < len(cues):
            end = min(end, cues[index + 1].start)
        stop = _NAMES_END.search(text.text, cue.end, end + _LONGEST_STOP)
        spans[cue.value].append((cue.end, min(end, stop.start()) if stop else end))
    return spans


def signatures(text: Scan) -> list[tuple[int, int]]:
    """Return the spans of the job titles that follow a contact's removed name: "[removed], Talent Acquisition"."""
    first = text.text.find(REMOVED[0])  # far quicker than the search
    return [found.span() for found in _SIGNATURE.finditer(text.text, first)] if first >= 0 else []


def _ends_longer_name(words: str, hit: Hit) -> bool:
    """Return True if the word ends a name in capitals within a sentence, as in "our Primary Care Access"."""
    return _NAME_BEFORE.search(words, max(0, hit.start - 40), hit.start) is not None


def _is_spoken(text: Scan, hit: Hit) -> bool:
    """Return True if a language is one to speak, as in "fluent English" but not "a German company"."""
    start, end = text.sentence(hit.start)
    return bool(_SPEAKING.search(text.text[max(start, hit.start - 60) : min(end, hit.end + 30)].lower()))


def _are_listed(text: Scan, first: Hit, second: Hit) -> bool:
    """Return True if two hits are neighbours in an enumeration."""
    return second.start - first.end <= 12 and _LIST_GAP.fullmatch(text.text, first.end, second.start) is not None


def ends_item(text: Scan, hit: Hit) -> bool:
    """Return True if the phrase stops here, unlike that of "and design new tools"."""
    if _ITEM_ENDS.match(text.text, hit.end):
        return True
    return text.line(hit.start)[1] == hit.end if text.lost_breaks else False


def _reads_as_name(text: Scan, hit: Hit, beside_skill: bool) -> bool:
    """Return True if a capital letter marks a name: it neither opens a sentence nor belongs to a longer name."""
    words = text.text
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
