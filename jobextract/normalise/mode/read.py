"""The work mode, from the most to the least trusted of what an ad offers."""

import re
from collections import Counter
from functools import lru_cache
from typing import cast

from jobextract.normalise.mode.rules import FIRM, PLAIN, WEAK, Cue, cue_of, without_look_alikes
from jobextract.normalise.mode.tags import WORDS, has_anchor, sentences, tagged
from jobextract.normalise.words import as_text, as_texts, remembered
from jobextract.schema import Found, WorkMode
from jobextract.util.limits import LINE_CHARS

MODES: tuple[WorkMode, ...] = ("onsite", "hybrid", "remote")
BARE = cast(dict[str, WorkMode], dict(WORDS.table("labels").entries()))
ANYWHERE = WORDS.regex(r"(?i)(?:^|[-,(] ?){anywhere}(?: in\b| within\b|$| ?[-,()])")
DENIED = re.compile(r"N\.?[RMG1]|[RMG]W?[:|]?[NJ]")
VAGUE = re.compile(r"V[.W]?[RMG]|[RMG]W?V")
PARTLY = re.compile(r"[H2D]|[P%]\.?[RMG]|[RMG][|:]?[P%]|nd")
IN_TITLE = re.compile(r"(?:^|[|,:/])[FPN%xT]?[RMGHO123]W?(?:$|[|,:/V])|[F%P][RMG]|[RM12]|HW|[HO]$")


def work_mode(
    label: object = None, text: object = None, title: object = None, location: object = None, guess: object = None
) -> Found[WorkMode] | None:
    """Where the work is done: by the employer's label, else the title or place, else the text, else a scraper's guess.

    >>> work_mode(text="Join our remote sensing lab. You are in the office two days a week.")
    Found(value='hybrid', text='You are in the office two days a week', method='rule')
    """
    labels = ", ".join(as_texts(label))[:LINE_CHARS]
    if labels and (mode := _labelled(labels)):
        return Found(mode, labels, "structured")
    heading, place = as_text(title)[:LINE_CHARS], "; ".join(as_texts(location))[:LINE_CHARS]
    short = [Found(mode, words) for words, mode in ((place, _in_place(place)), (heading, _in_title(heading))) if mode]
    if short:
        return next((found for found in short if found.value == "hybrid"), short[0])
    if cues := _cues(as_text(text)):
        # Scrapers raise their flag at any mention of remote work, so it adds nothing to a text that has one.
        return _weighed(cues)
    flagged = as_text(guess).lower() in ("true", "1")
    return Found("remote", "remote flag", "structured") if flagged else None


@remembered
def _cues(text: str) -> list[tuple[Cue, str]]:
    return [(cue, sentence) for sentence in sentences(text) if (cue := cue_of(tagged(sentence)))]


def _named(tags: str) -> WorkMode | None:
    """The one mode that a few words name."""
    if DENIED.search(tags):
        return "hybrid" if "H" in tags else None if "F" in tags else "onsite"
    home, site = bool(re.search("[RMG1]", tags)), bool(re.search("[O3]", tags))
    if PARTLY.search(tags) and (home or site or re.search("[H2]", tags)):
        is_choice = re.search("[R1MO3]W?[/,]W?H|HW?[/,]W?F?[R1MO3]", tags) and "nd" not in tags
        return None if is_choice else "hybrid"
    if home == site or (VAGUE.search(tags) and "F" not in tags):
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
    if "G" in tags and not re.search("[RMH12F%P]", tags):
        from jobextract.normalise.place import parse_locations

        # Boards add "Home-Office" to the town of any job that allows some.
        if any(found.city for found in parse_locations(place)):
            return None
    return _named(tags)


def _in_title(title: str) -> WorkMode | None:
    if not has_anchor(title):
        return None
    tags = without_look_alikes(tagged(title).replace("RZ", "R."))
    return _named(tags) if IN_TITLE.search(tags) else None


def _weighed(cues: list[tuple[Cue, str]]) -> Found[WorkMode] | None:
    """The mode with the firmest words. An ad at odds with itself has none."""
    strongest: dict[str, tuple[int, str]] = {}
    total: Counter[str] = Counter()
    for cue, sentence in cues:
        total[cue.mode] += cue.strength
        if cue.mode not in strongest or cue.strength > strongest[cue.mode][0]:
            strongest[cue.mode] = cue.strength, sentence
    # Hybrid jobs speak of the office too, and a job with a home-working perk is not plainly on site.
    doubts = {WEAK: ("hybrid", "remote", "perk"), PLAIN: ("hybrid", "remote"), FIRM: ()}
    if "onsite" in strongest and any(doubt in strongest for doubt in doubts[strongest["onsite"][0]]):
        del strongest["onsite"]
    ranked = sorted(((strongest[mode][0], total[mode], mode) for mode in MODES if mode in strongest), reverse=True)
    if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0] and ranked[0][1] < 2 * ranked[1][1]):
        return None
    mode = ranked[0][2]
    return Found(mode, strongest[mode][1])
