"""Collects the names by which a query can ask for a place, skill, level or the like that some job has."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from babel import Locale
from duckdb import DuckDBPyRelation

from jobextract.analysis.names import label
from jobextract.derive.skill_table import list_skills
from jobextract.normalise.place.areas import COUNTRY, REGION, TOWN, NameKind
from jobextract.normalise.place.gazetteer import is_ordinary_word, names_in
from jobextract.outputs.search.words import WORDS, name_key, spelling, split

_PAY_FLOORS = range(20_000, 300_001, 5000)

# For each kind of name, a job's list of values. All of a job's places count.
VALUES = {
    "city": "cities",
    "region": "regions",
    "country": "list_distinct(list_concat([spot.country FOR spot IN locations], [country]))",
    "skills": "skills",
    "seniority": "[seniority]",
    "work_mode": "[work_mode]",
    "employment_type": "employment_types",
    "persona": "[name FOR name IN personas IF name = 'junior']",
    "visa": "[if(visa, 'sponsor', NULL)]",
    "language": "[if(languages_needed = ['en'], 'en', NULL)]",
    "salary_min": f"""if(top_pay IS NOT NULL AND list_contains({WORDS["pay_currencies"]}, salary_currency),
        [floor::VARCHAR FOR floor IN {list(_PAY_FLOORS)} IF floor <= top_pay], [])""",
    "without_language": f"[code FOR code IN {WORDS['languages']} IF NOT list_contains(languages_needed, code)]",
}
_LABELS = {
    "scope": "In title only",
    "visa": "Sponsor or visa offered",
    "persona": "Little or no experience",
}  # of one value each
_PLACE_KINDS = {TOWN: "city", REGION: "region", COUNTRY: "country"}
_JOBS_FOR_FOREIGN_NAMES = 1 / 2000  # of all jobs. A large city has a hundred names, and every visitor loads them
_CITY_BEFORE_REGION = 5  # "Utrecht" is the city unless the region has this many times its jobs

Value = tuple[str, str]  # a key of `VALUES`, and a value


class Meaning(NamedTuple):
    kind: str
    value: str
    label: str


def collect_names(
    facts: DuckDBPyRelation, jobs: Counter[Value], other_uses: Counter[str]
) -> tuple[list[Meaning], dict[str, int], Counter[str]]:
    """Return the meanings, the place among them for each name's key, and the names' words with their numbers of jobs.

    A name with two meanings has that of more jobs. A place's name that more titles and employers use is only a word.
    """
    uses = Counter({spelling(word): count for word, count in reversed(other_uses.most_common())})
    claims = [(key, value) for key, value in _place_names(facts, jobs) if uses[key] <= jobs[value]]
    claims += _skill_names(jobs)
    claims.sort(key=lambda claim: (jobs[claim[1]] * (_CITY_BEFORE_REGION if claim[1][0] == "city" else 1), claim))
    listed = list(_listed_names())
    values = dict(claims) | {name_key(name): value for name, value in listed}
    for word in ("", *WORDS["filler"], *WORDS["either"], *WORDS["negation"]):
        values.pop(name_key(word), None)

    numbers = {value: number for number, value in enumerate(sorted(set(values.values())))}
    meanings = [Meaning(*value, _label(*value)) for value in numbers]
    words = Counter[str]()
    for name, value in [*listed, *((meaning.label, meaning[:2]) for meaning in meanings)]:
        for word in split(name) if jobs[value] else ():
            words[word] = max(words[word], jobs[value])
    return meanings, {key: numbers[value] for key, value in sorted(values.items())}, words


def _label(kind: str, value: str) -> str:
    if kind == "without_language":
        return f"Without {label('language', value)}"
    if kind == "salary_min":
        return f"From {int(value):,} a year"
    if kind == "language":
        return f"{label('language', value)} only"
    return _LABELS.get(kind) or label({"employment_type": "employment_types"}.get(kind, kind), value)


def _listed_names() -> Iterator[tuple[str, Value]]:
    """Yield the fixed names. They hold even where no job has the value, or "remote" would match any text."""
    for kind in WORDS.data["names"]:
        for name, value in WORDS.table("names").table(kind).entries():
            yield name, (kind, value)
    for floor in _PAY_FLOORS:
        yield from ((name, ("salary_min", str(floor))) for name in (f"{floor // 1000}k", str(floor)))
    for code in WORDS["languages"]:
        for language in {Locale(spoken).languages[code] for spoken in ("en", code)}:
            for wording in WORDS["without_language"]:
                yield wording.format(language), ("without_language", code)


def _skill_names(jobs: Counter[Value]) -> Iterator[tuple[str, Value]]:
    """Yield the keys of the skills' names. One as wide as "design" is better searched as a word."""
    known = {skill.name: skill for skill in list_skills()}
    for kind, name in jobs:
        skill = known.get(name)
        if kind == "skills" and not (skill and skill.umbrella):
            yield from ((name_key(alias), (kind, name)) for alias in [name, *(skill.aliases if skill else ())])


def _place_names(facts: DuckDBPyRelation, jobs: Counter[Value]) -> Iterator[tuple[str, Value]]:
    yield from ((name_key(_label(*value)), value) for value in jobs if value[0] in _PLACE_KINDS.values())
    places = facts.aggregate("country, region, city, count(*)").fetchall()
    enough = sum(place[-1] for place in places) * _JOBS_FOR_FOREIGN_NAMES
    areas = Counter[tuple[int, str, str]]()
    for country, region, city, count in places:
        for kind, name in (COUNTRY, country), (REGION, region), (TOWN, city):
            if country and name:
                areas[kind, country, name] += count
    for key, match, area in names_in(areas):
        if match == NameKind.CODE:
            is_used = area[0] == COUNTRY and key in WORDS["country_codes"]
        elif match == NameKind.NAME:
            is_used = True
        else:
            is_used = areas[area] >= enough and len(key) > 3 and (area[0] == COUNTRY or not is_ordinary_word(key))
        if is_used:
            yield name_key(key), (_PLACE_KINDS[area[0]], area[2])
