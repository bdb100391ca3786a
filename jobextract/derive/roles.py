"""Finds the job's family: by a rule where one knows the title's words, else from the likely occupation."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from jobextract.derive.occupations import fill_occupations, guess_roles, stated_role
from jobextract.derive.scanning import Ad, Scan, scan
from jobextract.derive.title_rules import ANY_TECH, NOTHING, Head, Kind, TitleRules
from jobextract.derive.title_terms import BREAK, TermMatch, fold_title
from jobextract.derive.vocabulary import load_vocabulary
from jobextract.normalise.words import as_text
from jobextract.schema import Found, Row
from jobextract.util.limits import LINE_CHARS

Setting = Literal["tech", "other", "silent"]
Basis = Literal["name", "job", "topic", "noun"]
Clue = TermMatch[tuple[Kind, str]]

# How likely the model's role must be to replace that of the rules, by what those knew of the title.
OVERRULED_AT: dict[Basis, float] = {
    "name": 2,  # the job's own name, a user's term, or a noun that the text settles: never
    "job": 0.9,  # its noun and topic, or the end of a compound
    "topic": 0.8,  # a word such as "IT" or "marketing", which other languages borrow
    "noun": 0.65,  # at most a broad noun such as "Engineer"
}
LEAST_FOR_NOUN = 0.15  # "Manager" alone is no reason for a role that the model finds less likely than this
# ESCO cannot tell the technology families apart, and puts most of their jobs in these.
_BROAD_TECH_ROLES = {
    *("software_engineering", "web_development", "general_it", "it_consulting", "it_management"),
    *("system_administration", "data_analysis", "business_analysis"),
}
_TECH_SIGNS_NEEDED = 3
_FULL_AD_CHARS = 400  # a shorter text may be about technology without showing it


class Role(Struct, frozen=True):
    id: str
    name: str
    is_tech: bool


class _Readings(NamedTuple):
    """Holds a title's family in each setting."""

    tech: str | None
    other: str | None
    silent: str | None
    basis: Basis


def list_roles(vocabulary_folder: str | None = None) -> list[Role]:
    """Return every value that `role` can hold.

    >>> list_roles()[0]
    Role(id='full_stack', name='Full-stack development', is_tech=True)
    """
    families = load_vocabulary(vocabulary_folder).titles.families
    return [Role(key, one.name or key.replace("_", " ").capitalize(), one.tech) for key, one in families.items()]


def find_role(title: object, description: object = None, vocabulary_folder: str | None = None) -> Found[str] | None:
    """Return the id of the title's role. The description settles titles such as "Project Manager".

    >>> find_role("Senior Angular Full Stack .NET Developer").value
    'full_stack'
    """
    text = as_text(title)[:LINE_CHARS]
    return _role(text, scan(description, vocabulary_folder), guess_roles(text))


def is_tech_job(title: object, description: object = None, vocabulary_folder: str | None = None) -> bool | None:
    """Return True if the title's role is a technology one, or None if it has no role."""
    found = find_role(title, description, vocabulary_folder)
    return load_vocabulary(vocabulary_folder).titles.families[found.value].tech if found else None


def fill_roles(drafts: Sequence[tuple[Row, Ad]]) -> None:
    """Fill the rows' occupation codes, and then their roles."""
    fill_occupations(drafts)
    for row, ad in drafts:
        if found := _role(ad.title.text[:LINE_CHARS], ad.body, ad.guess.roles if ad.guess else {}) or stated_role(row):
            row.role, row.other_role = found.value, None
            row.is_tech = ad.body.vocabulary.titles.families[found.value].tech
            row.cite("role", found)
        else:
            row.role, row.other_role, row.is_tech = None, ad.title.text or None, None


def _role(title: str, body: Scan, likely: dict[str, float]) -> Found[str] | None:
    """Choose between the rules' role and the `likely` one, which the title model gives with its probability."""
    families = body.vocabulary.titles.families
    role, other, silent, basis = _readings(title, body.vocabulary.titles)
    if not role == other == silent:
        if not _is_about_technology(body):
            role = other if len(body.text) >= _FULL_AD_CHARS else silent
        elif role != other:  # the text speaks for the rule, and the model has not read it
            basis = "topic" if basis == "noun" else "name"
    guessed = max(likely, key=likely.__getitem__, default="")
    if guessed in families and guessed != role and likely[guessed] >= OVERRULED_AT[basis if role else "noun"]:
        are_tech = role and families[role].tech and families[guessed].tech
        is_finer = are_tech and (basis == "job" or (basis == "topic" and guessed in _BROAD_TECH_ROLES))
        if not is_finer:
            return Found(guessed, title, "classifier")
    if not role or (basis == "noun" and not families[role].tech and likely.get(role, 0) < LEAST_FOR_NOUN):
        return None
    return Found(role, title)


def _is_about_technology(body: Scan) -> bool:
    signs = [hit.value for hit in body.hits["role_context"]]
    return len({*signs} - {"other"}) >= (_TECH_SIGNS_NEEDED if len(body.text) >= _FULL_AD_CHARS else 2) + signs.count(
        "other"
    )


@lru_cache(maxsize=16384)
def _readings(title: str, rules: TitleRules) -> _Readings:
    folded = fold_title(title)
    clues = [clue for clue in rules.role_terms.find(folded) if clue.meaning[1] != NOTHING]
    is_users = any(clue.meaning in rules.user_meanings for clue in clues)
    heads = [clue for clue in clues if clue.meaning[0] == "head"]
    clues = [clue for clue in clues if clue.meaning[0] != "head"]
    head_clue = min(heads, key=lambda clue: rules.head_rank[clue.meaning[1]], default=None)
    head = rules.heads[head_clue.meaning[1]] if head_clue else _NO_HEAD

    if names := [clue for clue in clues if clue.meaning[0] == "names"]:
        name = _leading(names, rules)
        # In "Software Engineer, Driver Tools" the name is only the team's subject.
        if head.vague or not head_clue or BREAK not in folded[head_clue.end : name.start]:
            role = name.meaning[1]
            is_whole_word = folded[name.start - 1] == " "  # unlike "chauffeur" in "Reachtruckchauffeur"
            return _Readings(role, role, role, "name" if is_users or is_whole_word else "job")

    if head_clue and head.specialities:
        clues = _without_team(clues, head, folded.find(BREAK, head_clue.end))
    in_tech = _by_topic(clues, head, rules, "tech")
    has_topic = any(_STRENGTH[clue.meaning[0]] == 0 for clue in clues)
    knows_job = (has_topic and title.isascii()) or (head_clue and (has_topic or not head.broad))
    basis: Basis = "job" if knows_job else "topic" if has_topic or (head_clue and clues) else "noun"
    basis = "name" if is_users else basis
    if head.is_tech_sign or any(kind != "doubtful" and rules.families[key].tech for _, _, (kind, key) in clues):
        return _Readings(in_tech, in_tech, in_tech, basis)
    silent = _by_topic(clues, head, rules, "silent")
    if (
        silent in (None, head.role)
        and not (head_clue and head.vague)
        and [c for c in clues if c.meaning[0] == "doubtful"]
    ):
        silent = in_tech  # "Integration Engineer", with nothing that points elsewhere
    return _Readings(in_tech, _by_topic(clues, head, rules, "other"), silent, basis)


_NO_HEAD = Head(vague=True)
_STRENGTH = {"names": 0, "topics": 0, "products": 0, "tools": 0, "doubtful": 1, "general": 2}


def _without_team(clues: list[Clue], head: Head, end: int) -> list[Clue]:
    """Drop the clues after the job's own name, which stops at `end`, that are only its team or product."""
    if end < 0:
        return clues
    own, rest = [clue for clue in clues if clue.start < end], [clue for clue in clues if clue.start > end]
    if any(kind == "topics" and family in head.specialities for _, _, (kind, family) in own):
        return own + [clue for clue in rest if clue.meaning[1] in head.specialities]
    return own + [clue for clue in rest if clue.meaning[0] != "products" or not head.is_tech_sign]


def _by_topic(clues: list[Clue], head: Head, rules: TitleRules, setting: Setting) -> str | None:
    """Return the family of the strongest topic that the job noun takes, else the noun's own."""
    families = rules.families
    fitting = [
        clue
        for clue in clues
        if (setting == "tech" or clue.meaning[0] != "doubtful")
        and (
            head.takes is None
            or clue.meaning[1] in head.takes
            or (ANY_TECH in head.takes and families[clue.meaning[1]].tech)
        )
    ]
    if not fitting:
        return {"tech": head.tech_role, "silent": head.silent_role}.get(setting) or head.role
    doubted = {clue[:2] for clue in fitting if clue.meaning[0] == "doubtful"}  # "QA" in its technology sense
    fitting = [clue for clue in fitting if clue.meaning[0] == "doubtful" or clue[:2] not in doubted]
    strongest = min(_STRENGTH[clue.meaning[0]] for clue in fitting)
    rivals = [clue for clue in fitting if _STRENGTH[clue.meaning[0]] == strongest]
    role = _leading(rivals, rules).meaning[1]
    technical = [clue.meaning for clue in fitting if families[clue.meaning[1]].tech]
    if subjects := [meaning for meaning in technical if _STRENGTH[meaning[0]] == 0]:
        # A tool counts only as the first subject: "Java Developer with AWS" is no cloud job.
        technical = [meaning for meaning in subjects if meaning[0] != "tools" or meaning == subjects[0]]
    if not families[role].tech and (strongest < _STRENGTH["general"] or not technical):
        return head.becomes.get(role, role)
    _, role = min(technical, key=lambda one: (one[1] == "general_it", _STRENGTH[one[0]], rules.family_rank[one[1]]))
    return head.becomes.get(role) or head.becomes.get(ANY_TECH, role)


def _leading(clues: list[Clue], rules: TitleRules) -> Clue:
    """Return the first clue, unless the next word's family overrules it: "Nurse Recruiter", "Cloud Sales"."""
    first = clues[0]
    for clue in clues[1:]:
        if clue.start == first.end + 1 and rules.families[clue.meaning[1]].serves_others:
            return clue
    return first
