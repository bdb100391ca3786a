"""Finds the skills that an ad names, and which of them are only nice to have."""

import re
from collections.abc import Collection
from functools import lru_cache

from msgspec.structs import replace

from jobextract.derive import skill_context as context
from jobextract.derive.employer_context import EmployerContext
from jobextract.derive.scanning import Ad, Scan, scan, scan_with
from jobextract.derive.skill_senses import own_categories, with_senses
from jobextract.derive.vocabulary import Hit, Vocabulary, load_vocabulary
from jobextract.lexicon import fold_aligned, is_unspaced, read_words
from jobextract.normalise.words import as_text
from jobextract.schema import Evidence, Found, Row

_WORDS = read_words(__file__, "rule_words.toml").table("skills")
IGNORED = "ignored"
_VENDOR_CATEGORIES = set(_WORDS["vendor_categories"])
_ASKING = ("duties", "requirements", "optional")
_ASIDES = ("about", "benefits", "application")
_EMPLOYER_CUES = tuple(f"{word} " if word.istitle() else f" {word} " for word in _WORDS["before_employer"])
_ADDRESS = _WORDS.regex(r"://|www\.|@|^#|\w\.{domain_endings}\b")
_INITIAL = re.compile(r"[A-Z]\. [a-z]")
_COMPOUND = _WORDS.regex(r"(\w{3,}?){compound_endings}\w*", re.I)


def find_skills(text: object, company: object = None, vocabulary_folder: str | None = None) -> list[Found[str]]:
    """Return each skill that the text names, once, with its words. The employer's own name does not count.

    >>> [found.value for found in find_skills("You go far with Go, k8s and MS SQL.")]
    ['Go', 'Kubernetes', 'SQL Server']
    """
    body = scan(text, vocabulary_folder)
    return [Found(value, body.words(hits[0])) for value, hits in _mentions(body, as_text(company)).items()]


def find_optional_skills(
    text: object, company: object = None, vocabulary_folder: str | None = None
) -> list[Found[str]]:
    """Return the skills of `find_skills` that are only nice to have.

    >>> [found.value for found in find_optional_skills("You know Python; Docker is a plus.")]
    ['Docker']
    """
    body = scan(text, vocabulary_folder)
    mentions = _mentions(body, as_text(company))
    return [Found(value, body.words(mentions[value][0])) for value in _optional(body, mentions)]


def skill_categories(vocabulary_folder: str | None = None) -> dict[str, str]:
    """Return every skill's category, by display name."""
    return {
        name: group for name, group in load_vocabulary(vocabulary_folder).groups["skills"].items() if name != IGNORED
    }


def skill_category(name: object, vocabulary_folder: str | None = None) -> str | None:
    """Return the category of the skill with this display name.

    >>> skill_category("PostgreSQL")
    'Databases'
    """
    return load_vocabulary(vocabulary_folder).groups["skills"].get(as_text(name))


def fill_skills(row: Row, ad: Ad) -> None:
    company, body = as_text(row.company), ad.body
    evidence: dict[str, Evidence] = {}  # one for each spelling
    if row.skills_raw:
        label = scan_with(row.skills_raw, body.vocabulary)
        for hit in label.hits["skills"]:
            if hit.value != IGNORED and (not hit.doubtful or context.ends_item(label, hit)):
                evidence[label.words(hit).lower()] = Evidence("skills", hit.value, label.words(hit), "structured")
    own = own_categories(ad)
    in_title, in_body = _mentions(ad.title, company, own, is_title=True), _mentions(body, company, own)
    for text, mentions in (ad.title.text, in_title), (body.text, in_body):
        for value, hits in mentions.items():
            for hit in hits:
                words = text[hit.start : hit.end]
                if (spelling := words.lower()) not in evidence:
                    evidence[spelling] = Evidence("skills", value, words, "rule")
    row.skills = list(dict.fromkeys([entry.value for entry in evidence.values()]))
    row.skills_optional = [value for value in _optional(body, in_body) if value in row.skills and value not in in_title]
    row.evidence += evidence.values()


def _optional(body: Scan, mentions: dict[str, list[Hit]]) -> list[str]:
    """Return the skills that are optional somewhere and required nowhere. The duties require nothing."""
    if not mentions:
        return []
    marks = body.optional_marks()
    if 1 not in marks:
        return []
    offered = dict.fromkeys([hit.value for hits in mentions.values() for hit in hits if marks[hit.start]])
    return [
        value
        for value in offered
        if all(marks[hit.start] or body.section_at(hit.start) not in ("", "requirements") for hit in mentions[value])
    ]


def _mentions(text: Scan, company: str, own: Collection[str] = (), is_title: bool = False) -> dict[str, list[Hit]]:
    mentions: dict[str, list[Hit]] = {}
    if text.hits["skills"]:
        meant = with_senses(text, context.meant_as_skills(text, _candidates(text, company, is_title)), own)
        for hit in meant if is_title or not meant else _about_the_job(text, meant, company):
            mentions.setdefault(hit.value, []).append(hit)
    for hit in text.hits["skill_context"]:
        if hit.end - hit.start > 11:
            for part in _skills_in_compound(text.text[hit.start : hit.end], text.vocabulary):
                mentions.setdefault(part.value, []).append(Hit(hit.start, hit.end, part.value, 0, part.group))
    return mentions


@lru_cache(maxsize=4096)
def _skills_in_compound(word: str, vocabulary: Vocabulary) -> list[Hit]:
    """Return the skills at the start of a word such as "Javakenntnisse"."""
    compound = _COMPOUND.fullmatch(word)
    return Scan(compound[1], vocabulary).hits["skills"] if compound else []


def _about_the_job(text: Scan, hits: list[Hit], company: str) -> list[Hit]:
    words, clauses = text.text, context.clauses_about_others(text)
    asides = text.marks(text.bodies(*_ASIDES) + clauses["others"] + clauses["perks"] + context.signatures(text))
    elsewhere = text.marks(text.bodies("other_ads") + clauses["customers"] + clauses["notice"])
    is_employers = EmployerContext(text, company).is_employers
    # Reading a sentence is expensive, so one mention that passes is enough.
    asked = text.marks(text.bodies(*_ASKING))
    accepted = {hit.value for hit in hits if asked[hit.start] and not hit.doubtful and not asides[hit.start]}
    kept = []
    for hit in hits:
        if elsewhere[hit.start]:
            continue
        if hit.value in accepted and not asides[hit.start]:
            kept.append(hit)
            continue
        is_product = hit.group in context.TOOL_CATEGORIES and not words[hit.start : hit.end].islower()
        if is_product or not (asides[hit.start] or is_employers(hit)):
            accepted.add(hit.value)
            kept.append(hit)
    return kept


def _candidates(text: Scan, company: str, is_title: bool) -> list[Hit]:
    """Return the hits outside web addresses. One that may be the employer's name becomes very doubtful."""
    words, own_names, hits = text.text, _skills_in_name(company, text.vocabulary), []
    for hit in text.hits["skills"]:
        is_apart = words[hit.start - 1] in " \n(" and words[hit.end : hit.end + 1] in " ,\n)/;"
        if hit.value == IGNORED or not (is_apart or _is_whole_word(words, hit)):
            continue
        if hit.value in own_names:
            around = words[max(0, hit.start - len(company)) : hit.end + len(company)]
            is_part = len(company) > hit.end - hit.start
            if is_part and fold_aligned(company) in fold_aligned(around):
                continue
            if not is_title and words[hit.start].isupper():
                hit = replace(hit, doubtful=2)
        elif hit.group in _VENDOR_CATEGORIES and words.endswith(_EMPLOYER_CUES, 0, hit.start):
            hit = replace(hit, doubtful=2)
        hits.append(hit)
    return hits


@lru_cache(maxsize=4096)
def _skills_in_name(company: str, vocabulary: Vocabulary) -> set[str]:
    return {hit.value for hit in Scan(company, vocabulary).hits["skills"]}


def _is_whole_word(words: str, hit: Hit) -> bool:
    """Return True unless the hit is in an address or hashtag, or is the start of a longer name."""
    before, after = words[hit.start - 1 : hit.start], words[hit.end : hit.end + 1]
    if is_unspaced(words[hit.start]):
        return True
    if hit.end - hit.start <= 2 and (after.isalpha() or _INITIAL.match(words, hit.start)):  # "GoDaddy", "C. elegans"
        return words[hit.start : hit.end].isupper() and after.isalpha()
    if before.islower() and words.startswith(".net", hit.start):
        return False
    if before not in "./@#=_-" and after not in ".:@":
        return True
    if before == " " and after != "@" and words[hit.end + 1 : hit.end + 2] in " \n":  # it ends a sentence
        return True
    head = words[max(0, hit.start - 120) : hit.start + 1].rsplit(None, 1)[-1]
    return not _ADDRESS.search(head[:-1] + words[hit.start : hit.end + 6].split(None, 1)[0])
