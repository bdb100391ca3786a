"""Finds the employer's name on a page that does not label it. A board's own name stands in the same places."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import urlsplit

from jobextract.extract.pages.heading import may_be_a_name
from jobextract.extract.pages.lines import Line
from jobextract.extract.pages.model import Naming
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.words import BETWEEN_PARTS, pattern
from jobextract.lexicon import fold, squash

ENOUGH, MOST_ADDED = 3.0, 1.5  # the score that a name needs; what the model can add to it
NAME_CHARS = 70
MOST_NAMES = 60
CAPITALISED = re.compile(r"[A-ZÀ-Þ](?<![\w./@].)[\w&'’-]*(?: [A-ZÀ-Þ][\w&'’-]*){0,3}")
WORD = re.compile(r"\S+ ?")
CODE_AFTER = re.compile(r" (?:\([A-Z]{2,7}\)|\[\d+\])$")  # a name's initials, or its account
DOMAIN = re.compile(r"\.(?:com|org|net|co|gov)\b")
NAME_START, NAME_END = re.compile("(?<![a-z./@])"), re.compile(r"(?![a-z]|\.[a-z])")

# What each place on the page says for a name that stands there.
OF_THE_AD = {"title_at": 3.0, "sentence": 1.5, "about": 1.5, "near_title": 1.0}
OF_THE_SITE = {"site_name": 1.5, "careers_of": 2.0, "title_part": 1.0, "logo": 1.0, "copyright": 1.0, "host": 1.0}
WEIGHTS = OF_THE_AD | OF_THE_SITE


def is_a_board(page: Page) -> bool:
    """Return True if the site advertises other employers' jobs."""
    return bool(pattern("board_name").search(_host_and_owner(page.url or "")[0])) or page.speaks_to_advertisers


def employer(page: Page, title: str, lines: list[Line], near_title: list[str], text: str) -> str | None:
    """Return the name with the most evidence, if that is enough."""
    title_letters = squash(title)
    spellings: dict[str, str] = {}
    sources: dict[str, set[str]] = defaultdict(set)
    for written, source in _candidates(page, title, lines, near_title, text, _host_and_owner(page.url or "")):
        name = CODE_AFTER.sub("", written.strip(" -–—|:,"))
        letters = squash(name)
        is_plain = 1 < len(name) <= NAME_CHARS and letters != title_letters and may_be_a_name(name, letters)
        if is_plain and (key := _key(name)) and (key in sources or len(sources) < MOST_NAMES):
            sources[key].add(source)
            spellings.setdefault(key, name)
    lower = text.lower()
    evidence = {name: _evidence(page, name, key, sources[key], lower) for key, name in spellings.items()}
    scores = _with_the_model(page, evidence, all_of_them=any(found == {"host"} for found in sources.values()))
    best = max(scores, key=scores.__getitem__, default=None)
    if not best or scores[best] < ENOUGH:
        return None
    spelt_out = [name for name in evidence if " " in name and _initials(name) == best and name in page.title]
    if spelt_out:
        return spelt_out[0]
    longer = (name for name in scores if name.startswith(f"{best} ") and scores[name] >= ENOUGH)
    return next(longer, best) if sources[_key(best)] == {"host"} else best  # an address may hold only its start


class _Evidence(NamedTuple):
    """What the page says for a name, and how much is taken off if the model finds it to be something else."""

    score: float
    for_no_name: float
    for_a_place: float

    def with_naming(self, naming: Naming) -> float:
        doubt = self.for_no_name * (naming.job + naming.place + naming.other / 2)
        return self.score + MOST_ADDED * naming.employer - doubt - self.for_a_place * (naming.place > 0.9)


def _evidence(page: Page, name: str, key: str, found: set[str], lower_text: str) -> _Evidence:
    host, owner = _host_and_owner(page.url or "")
    is_host = len(key) > 2 and len(host) > 2 and (key in host or host in key)
    is_host |= len(host) > 2 and " " in name and _initials(name).lower() == host
    is_owner = len(key) > 2 and key in owner
    is_site = is_host or "site_name" in found or "copyright" in found
    is_board = is_site and is_a_board(page)
    bare_name = pattern("legal_form").sub("", name)
    is_mentioned = _stands_alone(bare_name.lower(), lower_text)
    score = (
        sum(WEIGHTS[source] for source in found)
        + 1.0 * (is_host or is_owner)
        + 1.0 * is_mentioned
        + 1.0 * (is_site and not is_board)
        + 1.0 * (bare_name != name)
        - 9.0 * (is_board and not (is_mentioned and found & OF_THE_AD.keys()))
        - 9.0 * bool(pattern("board_name").search(name.lower()) and "title_at" not in found)
        - 9.0 * bool(pattern("system_name").fullmatch(key) or DOMAIN.search(name))
    )
    is_owned = is_site or is_owner
    return _Evidence(score, 2.0 * (not is_owned and "title_at" not in found), 3.0 * (not is_owned))


def _with_the_model(page: Page, evidence: dict[str, _Evidence], all_of_them: bool) -> dict[str, float]:
    """Return the scores of the names that can still win. The model is not asked where it can change nothing."""
    sure = max([0.0, *(one.score - one.for_no_name - one.for_a_place for one in evidence.values())])
    bar = ENOUGH if all_of_them else max(sure, ENOUGH)
    rivals = [name for name, one in evidence.items() if one.score + MOST_ADDED >= bar]
    if len(rivals) == 1 and sure >= ENOUGH:
        return {rivals[0]: sure}
    return {name: evidence[name].with_naming(naming) for name, naming in zip(rivals, page.namings(rivals), strict=True)}


def _stands_alone(name: str, text: str) -> bool:
    """Return True if the name is in the text, and not as a part of a word or of an address."""
    at = text.find(name)
    while at >= 0 and not (NAME_START.match(text, at) and NAME_END.match(text, at + len(name))):
        at = text.find(name, at + 1)
    return at >= 0


def _initials(name: str) -> str:
    return "".join(filter(str.isupper, name))


def _key(name: str) -> str:
    return squash(fold(pattern("legal_form").sub("", name)))


def _candidates(
    page: Page, title: str, lines: list[Line], near_title: list[str], text: str, owners: tuple[str, str]
) -> Iterator[tuple[str, str]]:
    """Yield each name that may be the employer's, with where it stands. The first spelling of a name is kept."""
    parts, footer = [], page.footer
    for own_title in (page.meta("og:title"), page.title):
        before, found, after = own_title.partition(title)
        if found and (joint := pattern("before_employer").match(after.lstrip().lower())):
            name = BETWEEN_PARTS.split(after.lstrip()[joint.end() :])[0]
            yield name.partition(" in ")[0], "title_part" if " in " in name else "title_at"
        parts += BETWEEN_PARTS.split(f"{before} | {after}" if found else own_title)
    parts = [part.strip(" -–—|:,") for part in parts]
    site = page.meta("og:site_name")
    yield from ((name, "careers_of") for name in _named_in("round_employer", [site, *parts]))
    yield site, "site_name"
    yield from ((part, "title_part") for part in parts)
    yield from ((phrase, "near_title") for phrase in near_title[:6])
    headings = [line.text for line in lines if len(line.text) < NAME_CHARS and (line.heading or line.bold)]
    yield from ((name, "about") for name in _named_in("about_employer", headings))
    for sentence in pattern("employer_sentence").finditer(f"\n{text}"):
        yield sentence[sentence.lastindex or 0], "sentence"
    for image in page.tree.css("img[alt]")[:5]:
        alt = " ".join((image.attributes.get("alt") or "").split())
        names = _named_in("logo", [alt])
        if names or "logo" in str(image.attributes).lower() or (owners[0] and _key(alt).startswith(owners[0])):
            yield (names or [alt])[0], "logo"
    yield from ((notice[1], "copyright") for notice in pattern("copyright").finditer(footer))
    signatures = (line.strip() for line in footer.splitlines() if len(line) < 2 * NAME_CHARS)
    yield from ((line, "copyright") for line in signatures if pattern("legal_form").search(line) and line[0].isalpha())
    yield from ((line.text, "logo") for line in lines[:2] if line.heading and line.is_link)
    initials = tuple(owner[0] for owner in owners if owner)
    for run in dict.fromkeys([*headings, *CAPITALISED.findall(text)]):
        if fold(run[0]).startswith(initials) or not run[0].isalnum():
            starts = (start.rstrip().removesuffix("'s").removesuffix("’s") for start in accumulate(WORD.findall(run)))
            yield from ((name, "host") for name in starts if squash(fold(name)) in owners)


def _named_in(kind: str, texts: list[str]) -> list[str]:
    matches = ((text, pattern(kind).match(text.lower())) for text in texts)
    return [text[slice(*found.span(found.lastindex or 0))] for text, found in matches if found]


@lru_cache(maxsize=1)
def _host_and_owner(url: str) -> tuple[str, str]:
    """Return a site's own name in its address, and the part that may name an employer that it hosts.

    >>> _host_and_owner("https://jobs.tarn-mill.co.uk/4"), _host_and_owner("https://tarn.hire.example/jobs/4")
    (('tarnmill', ''), ('hire', 'tarn'))
    """
    parts = urlsplit(url.lower())
    labels = (parts.hostname or "").split(".")[:-1]
    if len(labels) > 1 and pattern("second_level_domain").fullmatch(labels[-1]):
        labels.pop()
    in_path = re.search(r"/compan(?:y|ies)/([^/]+)", parts.path) or re.match(r"/([^/]+)/.", parts.path)
    owners = [word for label in labels[:-1] for word in [re.sub(r"^(?:www\d?|careers?|jobs?)\b", "", label)] if word]
    owners += [in_path[1]] if in_path and not pattern("common_path_step").fullmatch(in_path[1]) else []
    return squash(labels[-1] if labels else ""), squash(owners[0] if owners else "")
