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
MODE_TAG = re.compile("[RMGHOD123]")

HOME, AWAY = "[RMG]", "[RMGO]"
GAP = "[^|]"
EDGE, END = "(?:^|[|:,])", "(?:$|[|,])"

# The first rule that fits a sentence decides it.
RULES: list[tuple[str, Cue | None]] = [
    # A few days or weeks a year.
    (rf"^(?!.*(?:[H2]|dw|d.w))(?!.*[1F].*,)(?:.*{HOME}.{{0,9}}y|.*y.{{0,6}}{HOME})(?<!1)", Cue("perk")),
    # Denials.
    (r"O.{0,2}J|N[.W]{0,2}O[.W]{0,3},?[.I]{0,3}F[RM]", Cue("remote", PLAIN)),
    (
        r"^(?=.*(?:2|H[W|]|[WI:]\.?H|nd))(?!.*N[.IWVRM/,]{0,4}H)(?!.*H[.W/RM]{0,4}I?N).*N[.IWV]{0,4}F?[RM1]",
        Cue("hybrid", FIRM),
    ),
    (r"N[.IWV]{0,3}F[RMG]|F[RMG][.W]{0,2}I?N", Cue("perk")),
    (r"N[.IWV]{0,3}(?:H[,/])?[RMG1](?!.*F[RM])|[RMG][.W/H]{0,3}(?:I\.?N|\.?NV|:N$|J)", Cue("onsite", FIRM)),
    (r"N[.IWV]{0,2}[HO3]", None),
    # A choice.
    (r"^(?!.*n\.?d).*(?:[R1]W?[/,]\.?F?[H2]|[H2]W?[/,]\.?F?[R1]|[R1]W?/\.{0,2}[O3]|[O3]W?/\.?F?[R1])", Cue("perk")),
    # The week, shared out or not.
    (rf"5d{GAP}{{0,4}}O|O{GAP}{{0,5}}(?<!n)(?<!n.)5d", Cue("onsite", FIRM)),
    (rf"5d{GAP}{{0,3}}{HOME}", Cue("remote", PLAIN)),
    (r"^(?!.*[H2]).*(?:F[RM]|1).*d\.{0,2}[wy]", Cue("remote", PLAIN)),
    (
        rf"n[.V]{{0,2}}D|n[.VRMGOW]{{0,3}}d.{{0,8}}{AWAY}|{AWAY}.{{0,9}}n.{{0,2}}d|n[VW]?{AWAY}W?d|wn.?{AWAY}|{AWAY}.?wn",
        Cue("hybrid", FIRM),
    ),
    (
        rf"%[.W]{{0,5}}{AWAY}|{AWAY}[.W:|V]{{0,5}}%|P[.W]{{0,2}}{HOME}|{HOME}P|P.{{0,6}}O.{{0,6}}{HOME}",
        Cue("hybrid", PLAIN),
    ),
    (
        rf"2|L:?.{{0,8}}H|H[.RM/O]?W|W[.IVF]{{0,2}}H|{EDGE}H{END}|^H[.:]|I[.V]?H|H.*{AWAY}|{AWAY}.*H",
        Cue("hybrid", FIRM),
    ),
    # All of it at home.
    (rf"V[.W]{{0,3}}F{HOME}|F{HOME}W?V", Cue("remote", WEAK)),
    (rf"F[.W]?{HOME}|{HOME}W?[:|]?F{END}|GF|{HOME}W?:Y", Cue("remote", FIRM)),
    (r"1", Cue("remote", PLAIN)),
    (rf"V[.WI,]{{0,5}}{HOME}|{HOME}[.WI:|]{{0,3}}V|{HOME}.{{0,4}}O|O.{{0,4}}{HOME}", Cue("perk")),
    (r"L:?.{0,6}[RM]|WI[.x,]{0,3}[RM]|I[.x,]{1,3}[RM]W|LI?:G$", Cue("remote", FIRM)),
    (rf"{EDGE}R(?:$|[|,:])|^R\.{{1,3}}$|^WR$", Cue("remote", PLAIN)),
    (rf"{HOME}", Cue("perk")),
    # All of it on site.
    (rf"F[.W]?O|O[.W]?F{END}|L:?.{{0,8}}O|WI[.x,]{{0,3}}O|I[.x,]{{1,3}}OW|3", Cue("onsite", PLAIN)),
    (rf"(?:^|[|:])OW?(?:$|\|)|W[Ix]?O|^OW", Cue("onsite", WEAK)),
]
_COMPILED = [(re.compile(pattern).search, cue) for pattern, cue in RULES]


def without_look_alikes(tags: str) -> str:
    return LOOK_ALIKE.sub("X", tags)


def cue_of(tags: str) -> Cue | None:
    meant = without_look_alikes(tags)
    if "E" in meant:
        meant = ABOUT_APPLICANT.sub("E", meant)
    if not MODE_TAG.search(meant):
        return Cue("other") if "R" in tags else None
    return next((cue for fits, cue in _COMPILED if fits(meant)), None)
