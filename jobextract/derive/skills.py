"""The skills that an ad names, and which of them are only nice to have."""

import re

from jobextract.derive import skill_context as context
from jobextract.derive.folding import fold
from jobextract.derive.scanning import Ad, Scan, scan, scan_with
from jobextract.derive.vocabulary import Hit, load_vocabulary
from jobextract.normalise.words import as_text
from jobextract.schema import Evidence, Found, Row

IGNORED = "ignored"
# Their names count anywhere in an ad. Other skills, where the employer speaks of itself, are its trade or its perks.
_TOOL_CATEGORIES = {
    *("Programming languages", "Web development", "Frameworks and libraries", "Mobile and games", "Developer tools"),
    *("Databases", "Cloud", "DevOps", "Data platforms", "Machine learning tools", "Engineering software"),
    *("Office software", "Business software", "Other"),
}
_ASIDES = ("about", "benefits", "application")
_ADDRESS = re.compile(r"://|www\.|@|^#|\w\.(?:com|org|edu|gov|de|nl|fr|ch|uk|eu|se|html?|php|pdf)\b")
_COMPOUND = re.compile(r"(\w{3,}?)(?:kenntnisse|erfahrung|ervaring|kennis|entwickler|ontwikkelaar)\w*", re.IGNORECASE)


def find_skills(text: object, company: object = None, vocabulary_folder: str | None = None) -> list[Found[str]]:
    """Each skill that the text names, once, with the words that name it. The employer's own name is none.

    >>> [found.value for found in find_skills("You go far with Go, k8s and MS SQL.")]
    ['Go', 'Kubernetes', 'SQL Server']
    """
    body = scan(text, vocabulary_folder)
    return [Found(value, body.words(hits[0])) for value, hits in _mentions(body, as_text(company)).items()]


def find_optional_skills(
    text: object, company: object = None, vocabulary_folder: str | None = None
) -> list[Found[str]]:
    """Those of `find_skills` that are only nice to have.

    >>> [found.value for found in find_optional_skills("You know Python; Docker is a plus.")]
    ['Docker']
    """
    body = scan(text, vocabulary_folder)
    mentions = _mentions(body, as_text(company))
    return [Found(value, body.words(hits[0])) for value, hits in mentions.items() if _is_optional(body, hits)]


def skill_categories(vocabulary_folder: str | None = None) -> dict[str, str]:
    """Every skill's category, by display name."""
    return {
        name: group for name, group in load_vocabulary(vocabulary_folder).groups["skills"].items() if name != IGNORED
    }


def skill_category(name: object, vocabulary_folder: str | None = None) -> str | None:
    """The category of the skill with this display name.

    >>> skill_category("PostgreSQL")
    'Databases'
    """
    return load_vocabulary(vocabulary_folder).groups["skills"].get(as_text(name))


def fill_skills(row: Row, ad: Ad) -> None:
    company, body = as_text(row.company), ad.body
    found: dict[str, Evidence] = {}
    if row.skills_raw:
        label = scan_with(row.skills_raw, body.vocabulary)
        for hit in label.hits("skills"):
            if hit.value != IGNORED and (not hit.doubtful or context.ends_item(label, hit)):
                found.setdefault(hit.value, Evidence("skills", hit.value, label.words(hit), "structured"))
    in_title = _mentions(ad.title, company, is_title=True)
    in_body = _mentions(body, company)
    for text, mentions in (ad.title, in_title), (body, in_body):
        for value, hits in mentions.items():
            if value not in found:
                found[value] = Evidence("skills", value, text.words(hits[0]), "rule")
    row.skills = list(found)
    row.skills_optional = [
        value for value, hits in in_body.items() if value not in in_title and _is_optional(body, hits)
    ]
    row.evidence += found.values()


def _is_optional(body: Scan, hits: list[Hit]) -> bool:
    """Nice to have somewhere, and asked for nowhere: a mention among the duties asks for nothing."""
    firm = [hit for hit in hits if not body.is_optional(hit.start)]
    return len(firm) < len(hits) and not any(body.section_at(hit.start) in ("", "requirements") for hit in firm)


def _mentions(text: Scan, company: str, is_title: bool = False) -> dict[str, list[Hit]]:
    hits = _candidates(text, company, is_title)
    categories = text.vocabulary.groups["skills"]
    mentions: dict[str, list[Hit]] = {}
    for hit, is_meant in zip(hits, _judge(text, hits), strict=True):
        if is_meant and (
            text.section_at(hit.start) not in _ASIDES
            or (categories[hit.value] in _TOOL_CATEGORIES and not text.words(hit).islower())
        ):
            mentions.setdefault(hit.value, []).append(hit)
    for hit in text.hits("skill_context"):
        if hit.end - hit.start > 11 and (compound := _COMPOUND.fullmatch(text.text, hit.start, hit.end)):
            for part in scan_with(compound[1], text.vocabulary).hits("skills"):
                mentions.setdefault(part.value, []).append(Hit(hit.start, hit.end, part.value, 0))
    return mentions


def _candidates(text: Scan, company: str, is_title: bool) -> list[Hit]:
    """The hits outside web addresses. One that may be the employer's name becomes very doubtful."""
    words, hits = text.text, []
    own_names = {hit.value for hit in scan_with(company, text.vocabulary).hits("skills")} if company else ()
    for hit in text.hits("skills"):
        if hit.value == IGNORED or _is_in_longer_word(words, hit):
            continue
        if hit.value in own_names:
            around = words[max(0, hit.start - len(company)) : hit.end + len(company)]
            is_part = len(company) > hit.end - hit.start
            if is_part and fold(company) in fold(around):
                continue
            if not is_title and words[hit.start].isupper():
                hit = Hit(hit.start, hit.end, hit.value, 2)
        elif words[hit.start - 2 : hit.start - 1] in "tTnigjz" and context.follows_employer_cue(text, hit):
            hit = Hit(hit.start, hit.end, hit.value, 2)
        hits.append(hit)
    return hits


def _is_in_longer_word(words: str, hit: Hit) -> bool:
    """In an address or hashtag, or beside a letter of another alphabet's, which folding took for a space."""
    before, after = words[hit.start - 1 : hit.start], words[hit.end : hit.end + 1]
    if before in " \n" and after in " ,\n":
        return False
    if "\x7f" < before < "\u2000" and before.isalpha() and not words[hit.start].isupper():
        return True
    if "\x7f" < after < "\u2000" and after.islower():
        return True
    if before not in "./@#=_-" and after not in ".:@":
        return False
    head = words[max(0, hit.start - 120) : hit.start + 1].rsplit(None, 1)[-1]
    return bool(_ADDRESS.search(head[:-1] + words[hit.start : hit.end + 6].split("\n")[0].partition(" ")[0]))


def _judge(text: Scan, hits: list[Hit]) -> list[bool]:
    """Whether each hit is meant as a skill: by its own context, else by a neighbour in a list."""
    meant = [not hit.doubtful for hit in hits]
    doubtful = [index for index, hit in enumerate(hits) if hit.doubtful]
    if not doubtful:
        return meant
    cue_starts = [cue.start for cue in text.hits("skill_context")]
    categories, last = text.vocabulary.groups["skills"], len(hits) - 1
    for index in doubtful:
        hit = hits[index]
        is_capital = text.text[hit.start].isupper()
        after_skill = index > 0 and meant[index - 1] and context.is_near(hits[index - 1], hit)
        if after_skill and context.are_listed(text, hits[index - 1], hit):
            before_skill = index < last and context.are_listed(text, hit, hits[index + 1])
            meant[index] = before_skill or context.ends_item(text, hit)
        if not meant[index] and context.has_cue(text, hit, cue_starts):
            meant[index] = is_capital or categories[hit.value] not in _TOOL_CATEGORIES or context.ends_item(text, hit)
        if not meant[index] and hit.doubtful == 1 and is_capital:
            before_skill = index < last and meant[index + 1] and context.is_near(hit, hits[index + 1])
            meant[index] = context.reads_as_name(text, hit, after_skill or before_skill)
    for index in reversed(doubtful):
        if not meant[index] and index < last and meant[index + 1]:
            meant[index] = context.are_listed(text, hits[index], hits[index + 1]) and context.ends_item(
                text, hits[index]
            )
    return meant
