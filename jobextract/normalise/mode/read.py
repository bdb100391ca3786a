"""Decides the work mode from the most trusted part of an ad that states one."""

import re
from collections import Counter
from functools import lru_cache
from typing import cast

from jobextract.normalise.mode.rules import FIRM, PLAIN, WEAK, Cue, cue_of, without_look_alikes
from jobextract.normalise.mode.tags import WORDS, codes, has_anchor, pattern, sentences, tagged
from jobextract.normalise.words import as_text, as_texts, cached_by_text
from jobextract.schema import Found, WorkMode
from jobextract.util.limits import LINE_CHARS

MODES: tuple[WorkMode, ...] = ("onsite", "hybrid", "remote")
BARE = cast(dict[str, WorkMode], dict(WORDS.table("labels").entries()))
ANYWHERE = WORDS.regex(r"(?i)(?:^|[-,(] ?){anywhere}(?: in\b| within\b|$| ?[-,()])")
NOT_REGULAR = WORDS.regex(r"(?i)\b{not_regular}\b")
DENIED = pattern("""
    NOT WORD? [REMOTE FROM_HOME HOME_OFFICE SURE_REMOTE]  # "No remote"
  | HOME WORK? [COLON BREAK]? [NOT NOT_AFTER]             # "Remote: no"
""")
VAGUE = pattern("""
    OFFER [WORD WORK]? HOME  # "Possibly remote"
  | HOME WORK? OFFER         # "Homeoffice möglich"
""")
PARTLY = pattern("""
    [HYBRID SURE_HYBRID SPLIT_DAYS]        # "Hybrid"
  | [PARTLY PERCENT] WORD? HOME            # "Partly remote"
  | HOME [BREAK COLON]? [PARTLY PERCENT]   # "Remote (50%)"
  | FEW DAYS                               # "2 days remote"
""")
CHOICE = pattern("""
    [REMOTE SURE_REMOTE FROM_HOME ON_SITE SURE_ON_SITE] WORK? [OR COMMA] WORK? HYBRID         # "Remote or hybrid"
  | HYBRID WORK? [OR COMMA] WORK? FULLY? [REMOTE SURE_REMOTE FROM_HOME ON_SITE SURE_ON_SITE]  # "Hybrid, on-site"
""")
IN_TITLE = pattern("""
    (?: ^ | [BREAK COMMA COLON OR]) [FULLY PARTLY NOT PERCENT IDIOM PART_TIME]?
        [REMOTE FROM_HOME HOME_OFFICE HYBRID ON_SITE SURE_REMOTE SURE_HYBRID SURE_ON_SITE]
        WORK? (?: $ | [BREAK COMMA COLON OR OFFER])  # "Clerk (on-site), Leeds"
  | [FULLY PERCENT PARTLY] HOME                      # "Buchhalter 100% Homeoffice"
  | [REMOTE FROM_HOME SURE_REMOTE SURE_HYBRID]       # "Remote Clerk"
  | HYBRID WORK                                      # "Clerk with hybrid working"
  | [HYBRID ON_SITE] $                               # "Clerk Hybrid"
""")


def work_mode(
    label: object = None, text: object = None, title: object = None, location: object = None, guess: object = None
) -> Found[WorkMode] | None:
    """Return the work mode by the employer's label, else the title or place, else the text, else a scraper's guess.

    A text that plainly says "on site" beats "Remote" in the place.

    >>> work_mode(text="Join our remote sensing lab. You are in the office two days a week.")
    Found(value='hybrid', text='You are in the office two days a week', method='rule')
    """
    if stated := labelled_mode(label):
        return stated
    heading, place = as_text(title)[:LINE_CHARS], "; ".join(as_texts(location))[:LINE_CHARS]
    short = [Found(mode, words) for words, mode in ((place, _in_place(place)), (heading, _in_title(heading))) if mode]
    if short and all(found.value == "remote" for found in short) and not _in_title(heading):
        # Boards file many jobs under "Remote" whose own words say otherwise.
        on_site = [(cue, words) for cue, words in _cues(as_text(text)) if cue.mode == "onsite" and cue.strength > WEAK]
        if on_site and (stated := _weighed(_cues(as_text(text)))) and stated.value == "onsite":
            return stated
    if short:
        return next((found for found in short if found.value == "hybrid"), short[0])
    if cues := _cues(as_text(text)):
        # Scrapers raise their flag at any mention of remote work, so it adds nothing to a text that has one.
        return _weighed(cues)
    flagged = as_text(guess).lower() in ("true", "1")
    return Found("remote", "remote flag", "structured") if flagged else None


def labelled_mode(label: object) -> Found[WorkMode] | None:
    """Return the work mode that the employer's label, or a list of them, states."""
    labels = ", ".join(as_texts(label))[:LINE_CHARS]
    return Found(mode, labels, "structured") if labels and (mode := _labelled(labels)) else None


@cached_by_text
def _cues(text: str) -> list[tuple[Cue, str]]:
    cues = [(cue, sentence) for sentence in sentences(text) if (cue := cue_of(tagged(sentence)))]
    return [(Cue("perk") if cue.mode == "perk" and NOT_REGULAR.search(words) else cue, words) for cue, words in cues]


def _named(tags: str) -> WorkMode | None:
    """Return the one mode that a few words name."""
    is_full = codes("FULLY") in tags
    if DENIED.search(tags):
        return "hybrid" if codes("HYBRID") in tags else None if is_full else "onsite"
    home = bool(pattern("HOME | SURE_REMOTE").search(tags))
    site = bool(pattern("[ON_SITE SURE_ON_SITE]").search(tags))
    if PARTLY.search(tags) and (home or site or pattern("[HYBRID SURE_HYBRID]").search(tags)):
        return None if CHOICE.search(tags) and codes("FEW DAYS") not in tags else "hybrid"
    if home == site or (VAGUE.search(tags) and not is_full):
        return None
    return "remote" if home else "onsite"


@lru_cache(maxsize=1024)
def _labelled(label: str) -> WorkMode | None:
    return BARE.get(label.lower()) or _named(without_look_alikes(tagged(re.sub("(?<=[a-z])(?=[A-Z])", " ", label))))


@lru_cache(maxsize=4096)
def _in_place(place: str) -> WorkMode | None:
    if not has_anchor(place):
        return "remote" if ANYWHERE.search(place) else None
    tags = without_look_alikes(tagged(place))
    says_more = pattern("[REMOTE FROM_HOME HYBRID SURE_REMOTE SURE_HYBRID FULLY PERCENT PARTLY]").search(tags)
    if codes("HOME_OFFICE") in tags and not says_more:
        from jobextract.normalise.place import parse_locations

        # Boards add "Home-Office" to the town of any job that allows some.
        if any(found.city for found in parse_locations(place)):
            return None
    return _named(tags)


@lru_cache(maxsize=4096)
def _in_title(title: str) -> WorkMode | None:
    if not has_anchor(title):
        return None
    tags = without_look_alikes(tagged(title).replace(codes("REMOTE THING_OR_JOB"), codes("REMOTE WORD")))
    return _named(tags) if IN_TITLE.search(tags) else None


def _weighed(cues: list[tuple[Cue, str]]) -> Found[WorkMode] | None:
    """Return the most firmly stated mode, or None if the ad contradicts itself."""
    strongest: dict[str, tuple[int, str]] = {}
    total: Counter[str] = Counter()
    for cue, sentence in cues:
        total[cue.mode] += cue.strength
        if cue.mode not in strongest or cue.strength > strongest[cue.mode][0]:
            strongest[cue.mode] = cue.strength, sentence
    # Hybrid jobs speak of the office too, and a job with a home-working perk is not plainly on site.
    doubts = {WEAK: ("hybrid", "remote", "perk", "open"), PLAIN: ("hybrid", "remote"), FIRM: ()}
    if "onsite" in strongest and any(doubt in strongest for doubt in doubts[strongest["onsite"][0]]):
        del strongest["onsite"]
    if "perk" in strongest and strongest["perk"][0] and not strongest.keys() & {*MODES, "open"}:
        return Found("hybrid", strongest["perk"][1])
    ranked = sorted(((strongest[mode][0], total[mode], mode) for mode in MODES if mode in strongest), reverse=True)
    if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0] and ranked[0][1] < 2 * ranked[1][1]):
        return None
    mode = ranked[0][2]
    return Found(mode, strongest[mode][1])
