"""Finds the skills that an ad names, and which of them are only nice to have."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import repeat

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

Mentions = dict[str, list[Hit]]  # by skill


def find_skills(text: object, company: object = None, vocabulary_folder: str | None = None) -> list[Found[str]]:
    """Return each skill that the text names, once, with its words. The employer's own name does not count.

    >>> [found.value for found in find_skills("You go far with Go, k8s and MS SQL.")]
    ['Go', 'Kubernetes', 'SQL Server']
    """
    body = scan(text, vocabulary_folder)
    return [Found(value, body.words(hits[0])) for value, hits in _mentions([body], [as_text(company)], [()])[0].items()]


def find_optional_skills(
    text: object, company: object = None, vocabulary_folder: str | None = None
) -> list[Found[str]]:
    """Return the skills of `find_skills` that are only nice to have.

    >>> [found.value for found in find_optional_skills("You know Python; Docker is a plus.")]
    ['Docker']
    """
    body = scan(text, vocabulary_folder)
    mentions = _mentions([body], [as_text(company)], [()])[0]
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


def fill_skills(drafts: Sequence[tuple[Row, Ad]]) -> None:
    """Fill the rows' skills. Each test runs over all ads before the next one starts, which is faster."""
    companies, own = [as_text(row.company) for row, _ in drafts], [own_categories(ad) for _, ad in drafts]
    in_titles = _mentions([ad.title for _, ad in drafts], companies, own, are_titles=True)
    in_bodies = _mentions([ad.body for _, ad in drafts], companies, own)
    for (row, ad), in_title, in_body in zip(drafts, in_titles, in_bodies, strict=True):
        evidence = _stated(row.skills_raw, ad.body.vocabulary) if row.skills_raw else {}
        for text, mentions in (ad.title.text, in_title), (ad.body.text, in_body):
            for value, hits in mentions.items():
                for hit in hits:
                    words = text[hit.start : hit.end]
                    if (spelling := words.lower()) not in evidence:
                        evidence[spelling] = Evidence("skills", value, words, "rule")
        row.skills = list({entry.value: None for entry in evidence.values()})
        row.evidence += evidence.values()
    for (row, ad), in_title, in_body in zip(drafts, in_titles, in_bodies, strict=True):
        row.skills_optional = [one for one in _optional(ad.body, in_body) if one in row.skills and one not in in_title]


def _stated(skills_raw: str, vocabulary: Vocabulary) -> dict[str, Evidence]:
    """Return the evidence for the skills in the source's own field, by lower-case spelling."""
    label = scan_with(skills_raw, vocabulary)
    return {
        label.words(hit).lower(): Evidence("skills", hit.value, label.words(hit), "structured")
        for hit in label.hits["skills"]
        if hit.value != IGNORED and (not hit.doubtful or context.ends_item(label, hit))
    }


def _optional(body: Scan, mentions: Mentions) -> list[str]:
    """Return the skills that are optional somewhere and required nowhere. The duties require nothing."""
    if not mentions or not (spans := body.optional()):
        return []
    marks = body.marks(spans)
    offered = {hit.value: None for hits in mentions.values() for hit in hits if marks[hit.start]}
    return [
        value
        for value in offered
        if all(marks[hit.start] or body.section_at(hit.start) not in ("", "requirements") for hit in mentions[value])
    ]


def _mentions(
    texts: list[Scan], companies: list[str], own: Sequence[Collection[str]], are_titles: bool = False
) -> list[Mentions]:
    hits = list(map(_candidates, texts, companies, repeat(are_titles)))
    hits = list(map(context.meant_as_skills, texts, hits))
    hits = list(map(with_senses, texts, hits, own))
    if not are_titles:
        hits = list(map(_about_the_job, texts, hits, companies))
    return list(map(_by_skill, texts, hits))


def _by_skill(text: Scan, hits: list[Hit]) -> Mentions:
    """Group the hits by skill, and add those in compounds."""
    mentions: Mentions = {}
    for hit in hits:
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
    return scan_with(compound[1], vocabulary).hits["skills"] if compound else []


def _about_the_job(text: Scan, hits: list[Hit], company: str) -> list[Hit]:
    if not hits:
        return hits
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
    words, size, hits = text.text, len(text.text), []
    own_names = _skills_in_name(company, text.vocabulary) if company and text.hits["skills"] else ()
    for hit in text.hits["skills"]:
        is_apart = words[hit.start - 1] in " \n(" and (hit.end == size or words[hit.end] in " ,\n)/;")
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
    return {hit.value for hit in scan_with(company, vocabulary).hits["skills"]}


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
