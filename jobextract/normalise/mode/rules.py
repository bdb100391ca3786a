"""Decides what one tagged sentence says of the place of work, by the rules in rules.toml."""

import re
from functools import cache
from typing import Literal, NamedTuple

from jobextract.lexicon import read_words
from jobextract.normalise.mode.tags import codes, pattern
from jobextract.schema import WorkMode

FIRM, PLAIN, WEAK = 3, 2, 1
STRENGTHS = {"firm": FIRM, "plain": PLAIN, "weak": WEAK, None: 0}

LOOK_ALIKE = pattern("""
    (?<![FULLY COLON]) HOME (?: [COMMA OR WORD]? [REMOTE HYBRID ON_SITE])? THING  # "remote sensing"
  | HYBRID (?: [COMMA OR WORD]? [REMOTE ON_SITE])? THING                          # "hybrid vehicles"
  | HYBRID [WORD OR] THING                                                        # "hybrid and cloud"
  | ON_SITE (?: [COMMA OR WORD]? [REMOTE HYBRID])? WORD? THING                    # "on-site parking"
  | THING WORD? ON_SITE                                                           # "support on site"
  | THING HYBRID (?! WORK)                                                        # "véhicule hybride"
  | THING REMOTE (?! [WORK BREAK])                                                # "soporte remoto"
""")
ABOUT_APPLICANT = pattern("""
    APPLICANT [^BREAK COLON]{0,9}? [REMOTE FROM_HOME HOME_OFFICE HYBRID ON_SITE SURE_REMOTE SURE_HYBRID]
        (?: [^BREAK COLON]{0,2} [REMOTE FROM_HOME HOME_OFFICE HYBRID ON_SITE])*  # "experience of working remotely"
  | [REMOTE HYBRID ON_SITE] WORD? APPLICANT                                      # "on-site interview"
""")
MODE_TAG = pattern(
    "[REMOTE FROM_HOME HOME_OFFICE HYBRID ON_SITE SPLIT_DAYS SURE_REMOTE SURE_HYBRID SURE_ON_SITE OFFICE]"
)


class Cue(NamedTuple):
    mode: WorkMode | Literal["perk", "open", "other"]  # as in rules.toml; "other" is something else that is remote
    strength: int = 0


@cache
def _rules() -> list[tuple[re.Pattern[str], Cue | None]]:
    return [
        (pattern(rule["pattern"]), Cue(rule["mode"], STRENGTHS[rule.get("strength")]) if "mode" in rule else None)
        for rule in read_words(__file__, "rules.toml").data["rules"]
    ]


def without_look_alikes(tags: str) -> str:
    """Blank the mode words that describe something other than the job."""
    return LOOK_ALIKE.sub(codes("THING"), tags.replace(codes("THING_OR_JOB"), codes("THING")))


def cue_of(tags: str) -> Cue | None:
    """Return the mode that a sentence's tags state, and how firmly."""
    meant = without_look_alikes(tags)
    if codes("APPLICANT") in meant:
        meant = ABOUT_APPLICANT.sub(codes("APPLICANT"), meant)
    if not MODE_TAG.search(meant):
        return Cue("other") if codes("REMOTE") in tags else None
    return next((cue for rule, cue in _rules() if rule.search(meant)), None)
