"""What a tagged sentence says. The letters are explained in words.toml."""

import re
from typing import Literal, NamedTuple

from jobextract.schema import WorkMode

FIRM, PLAIN, WEAK = 3, 2, 1


class Cue(NamedTuple):
    mode: WorkMode | Literal["perk", "other"]  # a vague offer; something else that is remote
    strength: int = 0


# Tags that mean nothing where they stand: "remote sensing", "hybrid and cloud", "support on site".
LOOK_ALIKE = re.compile(
    r"(?<![F:])[RMG](?:[,/.]?[RHO])?X|H(?:[,/.]?[RO])?X|H[./]X|O(?:[,/.]?[RH])?\.?X|X\.?O|XH(?!W)|XR(?![W|])"
)
ABOUT_APPLICANT = re.compile(r"E[^|:]{0,9}?[RMGHO12](?:[^|:]{0,2}[RMGHO])*|[RHO]\.?E")
MODE_TAG = re.compile("[RMGHOD123o]")

HOME, AWAY = "[RMG]", "[RMGO]"
EDGE, END = "(?:^|[|:,])", "(?:$|[|,])"
ALL_REMOTE = "(?:F[RM]|1)"
PERK = Cue("perk")

# The first rule that fits a sentence decides it. Tags make short strings, so backtracking is bounded.
RULES: list[tuple[str, Cue | None]] = [
    # "Work from abroad for 20 days a year", unless the sentence also gives the usual week.
    (rf"^(?!.*(?:[H21]|d\.?w|F[RM].*[,|]))(?:.*{AWAY}.{{0,9}}y|.*y.{{0,6}}{AWAY})", PERK),
    # "No need to come into the office", in Japanese.
    (r"O.{0,2}J", Cue("remote", PLAIN)),
    # "This is a hybrid role, not a remote one."
    (
        r"^(?=.*(?:[H2]|nd))(?!.*N[.IWVRM/,]{0,4}(?<!RW)H)(?!.*H[.W/RM]{0,4}I?N).*N[.IWV]{0,4}F?[RM1]",
        Cue("hybrid", FIRM),
    ),
    # "We are not fully remote" leaves hybrid and on site open.
    (r"^(?!.*n.?[dw]).*N[.IWV]{0,3}F[RMG]|F[RMG][.W]{0,2}I?N|N[.IWV]{0,3}1", PERK),
    # "No remote work", "Homeoffice ist leider nicht möglich".
    (
        r"N(?:[.IWV]{0,3}|\.V[.W]{2})(?:H[,/])?[RMG](?!.*F[RM])|[RMG](?:[.W/H]{0,3}(?:I\.?N|:N$|J)|[.W/HLI]{0,9}NV)",
        Cue("onsite", FIRM),
    ),
    (r"F[.W]?O.*N[.W]?H", Cue("onsite", FIRM)),
    (r"^(?!.*(?:F[RM]|1|F[.W]?O)).*N[.IWV]{0,2}[HO3]", None),
    # "Remote or hybrid" is a choice.
    (r"^(?!.*n\.?d).*(?:[R1]W?[/,]\.?F?[H2]|[H2]W?[/,]\.?F?[R1]|[R1]W?/\.{0,2}[O3]|[O3]W?/\.?F?[R1])", PERK),
    # "Five days a week in the office".
    (r"^(?!.*(?:nd|[H2RMG]))(?:.*5d[^|]{0,4}O|.*O[^|]{0,5}(?<!n)(?<!n.)5d|.*5d\.?w\.{1,4}o)", Cue("onsite", FIRM)),
    (rf"(?<!n)(?<!n.)5d[^|]{{0,3}}{HOME}", Cue("remote", PLAIN)),
    # "Fully remote, and we meet two days a month."
    (rf"^(?!.*[H2]).*(?<!N)(?<!N.){ALL_REMOTE}.*(?:n.{{0,2}}[dw]|d.?y)", Cue("remote", PLAIN)),
    # "Part time, three days a week on site" does not share the week with home.
    (r"^(?!.*[RMGH2]).*T.*n.{0,2}d", None),
    # "Two days a week from home", "3 office days", "週2出社".
    (rf"n[.V]{{0,2}}D|{HOME}.{{0,4}}D|n[.VRMGOW]{{0,3}}d.{{0,8}}{AWAY}|{AWAY}.{{0,12}}n.{{0,2}}d", Cue("hybrid", FIRM)),
    (rf"nd\.?w[.W]{{1,5}}o|{AWAY}.{{0,3}}n.?w|n.?w.?{AWAY}|wn.{{0,2}}{AWAY}|{AWAY}.{{0,2}}wn", Cue("hybrid", FIRM)),
    # "Hybrid working", "Location: Leeds (hybrid)", "the role is hybrid".
    (
        rf"2|L:?.{{0,8}}H|H[.RM/O]?[WL]|W[.IVF]{{0,2}}H|{EDGE}H[:.]?f|{EDGE}H{END}|^H[.:]|H:|I[.V]?H|H.*{AWAY}|{AWAY}.*H",
        Cue("hybrid", FIRM),
    ),
    # "60% remote", "a mix of home and office", "work from home on Fridays".
    (
        rf"%[.W]{{0,7}}{AWAY}|{AWAY}[.W:|V]{{0,5}}%|P[.Wo]{{0,5}}{HOME}|{HOME}P|P.{{0,6}}O.{{0,6}}{HOME}",
        Cue("hybrid", PLAIN),
    ),
    (rf"^(?!.*f[.|]?f).*{HOME}\.?f|O\.?f.*{HOME}\.?f", Cue("hybrid", PLAIN)),
    # "We are remote-first, but this role is on site."
    (r"1.*IWIW?F?O(?!.*[RMG])", Cue("onsite", FIRM)),
    # "Fully remote", "Homeoffice: ja"; an offer of it counts for less.
    (rf"V[.W]{{0,3}}F{HOME}|F{HOME}W?V", Cue("remote", WEAK)),
    (rf"F[.W]?{HOME}|{HOME}W?[:|.]?F{END}|{HOME}W?:Y", Cue("remote", FIRM)),
    (r"1", Cue("remote", PLAIN)),
    (r"I[.x,T]{1,3}[RM],?[.xT]?W|^[^V]*WI[RM]", Cue("remote", FIRM)),  # "this is a remote position"
    # "Possibility of working from home", "remote and on-site".
    (rf"V[.WI,]{{0,5}}{HOME}|{HOME}[.WI:|]{{0,3}}V|{HOME}.{{0,4}}O|O.{{0,4}}{HOME}", PERK),
    # "Location: Remote", "this role is remote".
    (r"L:?.{0,6}[RM]|WI[.x,T]{0,3}[RM]|LI?:G$", Cue("remote", FIRM)),
    # "(Remote)", "Remote in Spain", "you will work remotely", "seeking a remote bookkeeper", "trabajo remoto".
    (
        rf"{EDGE}R(?:$|[|,:])|^R\.{{1,3}}$|^W\.?R(?:\.{{0,4}}$|M)|^R[xT]?W(?:$|[,|.])|IW[RM]|S\.{{0,5}}R\.",
        Cue("remote", PLAIN),
    ),
    (HOME, PERK),
    # "Fully on-site", "Work location: in person", "this is an in-office role".
    (rf"F[.W]?O|O[.W]?F{END}|L(?::.{{0,8}}|.{{0,4}})O|WI[.x,T]{{0,3}}O|I[.x,T]{{1,3}}O[.xT]?W|3", Cue("onsite", PLAIN)),
    (r"^[^NVX]*(?:(?:^|[|:])OW?(?:$|\|)|W[Ix]?O)|^OW|,OW$|^[^NVX]*(?:O[.I]{0,2}m|m\.?O)", Cue("onsite", WEAK)),
]
_COMPILED = [(re.compile(pattern).search, cue) for pattern, cue in RULES]


def without_look_alikes(tags: str) -> str:
    return LOOK_ALIKE.sub("X", tags.replace("Z", "X"))


def cue_of(tags: str) -> Cue | None:
    meant = without_look_alikes(tags)
    if "E" in meant:
        meant = ABOUT_APPLICANT.sub("E", meant)
    if not MODE_TAG.search(meant):
        return Cue("other") if "R" in tags else None
    return next((cue for fits, cue in _COMPILED if fits(meant)), None)
