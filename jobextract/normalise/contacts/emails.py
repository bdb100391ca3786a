"""Finds e-mail addresses, also those that are spelt out."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from jobextract.lexicon import read_words

Spans = Iterator[tuple[int, int]]

WORDS = read_words(__file__, "emails.toml")
SPELT_ENDINGS = [f"{dot}{gap}{ending}" for dot in WORDS["dot"] for gap in " _" for ending in WORDS["endings"]]
ORDINARY = set(WORDS["ordinary"])

_DOT = r"(?:\.| ?[\[({<](?i:{dot}|\.)[\])}>] ?| \.(?={endings}\b))"
# A top-level domain is in one case, which tells where it ends in "jobs@example.comWe offer".
_DOMAIN = r"(?:[\w-]{1,63}+" + _DOT + "){1,6}(?:[a-z]{2,24}|[A-Z][a-z]{1,23}|[A-Z]{2,24})"
SIGNS = "@＠[({<"  # an at sign, or the bracket around the word for it
LONGEST_SITE = 100  # characters
# "anna at example dot com", with "at" in any of its forms.
SPELT_DOT = WORDS.regex(
    r"(?: ?@ ?|[ _-]{1,2}(?!a ){at}[ _-]{1,2}| ?[\[({<] ?{at} ?[\])}>] ?)"
    r"(?P<site>[a-z\d-]++)(?:(?:[ _]{dot}[ _]|\.)[a-z\d-]++){0,3}[ _]{dot}[ _]{endings}(?:\.{endings})?\b",
    re.I,
)
# "anna.berg at example.com". Far more often, such words name a site: "join our team at example.com".
PLAIN_AT = [
    WORDS.regex(at + r"(?P<site>[\w-]++)(?:\.[\w-]++){0,3}\.{endings}\b(?![/-]|\.[a-z])") for at in (" at ", " AT ")
]
SITE_ENDING = WORDS.regex(r"\.{endings}\b")
MAILBOX_BACKWARDS = re.compile(r" ?[a-zA-Z0-9À-ÿ_.%+'-]*[a-zA-Z0-9À-ÿ_](?::otliam)?")
SPELT_MAILBOX_START = WORDS.regex(r"(?:\w+ [\[(]?{dot}[\])]? )+\Z", re.I)
SURE_MAILBOX = re.compile(r"[a-z\d]+[._][a-z\d._]+")
MAIL_CUE = WORDS.regex(r"\b{mail}(?: us| me)?(?: on| at)?:? \Z", re.I)


def searches(text: str, has_spelt_ending: bool) -> list[Callable[[str], Spans]]:
    """Return the searches that can find an address in this text. Most texts need few."""
    needed: list[Callable[[str], Spans]] = [_with_spelt_dot] if has_spelt_ending else []
    for sign in SIGNS:
        if sign in text and _with_sign(sign).search(text):
            needed.append(partial(_with_at_sign, _with_sign(sign)))
    for ending in SITE_ENDING.finditer(text):
        if " at " in text[max(0, ending.start() - LONGEST_SITE) : ending.start()].lower():
            return needed + [partial(_with_plain_at, pattern) for pattern in PLAIN_AT]
    return needed


@cache
def _with_sign(sign: str) -> re.Pattern[str]:
    """Compile a search for one of `SIGNS` and a domain. One character is found six times as fast as any of several."""
    if sign == "@":  # the domain may be cut off
        return WORDS.regex(r"@(?:(?<= @) )?(?:" + _DOMAIN + r"|[a-z][a-z-]++\.?(?=\.\.\.|…))")
    return WORDS.regex(sign + _DOMAIN if sign == "＠" else "\\" + sign + r" ?(?i:{at}|@) ?[\])}>] ?" + _DOMAIN)


def _with_at_sign(pattern: re.Pattern[str], text: str) -> Spans:
    for domain, start in _with_mailboxes(pattern, text):
        # "Engineer @ Example.com" names an employer, and "follow @example.jobs" an account.
        is_apart = text[domain.start() - 1] == " " and domain[0][0] == "@"
        if not is_apart or (domain[0][1] == " " and domain[0].islower()):
            yield start, domain.end()


def _with_spelt_dot(text: str) -> Spans:
    for domain, start in _with_mailboxes(SPELT_DOT, text):
        if ORDINARY.isdisjoint([text[start : domain.start()].lower(), domain["site"].lower()]):
            first_part = SPELT_MAILBOX_START.search(text, max(0, start - 60), start)
            yield first_part.start() if first_part else start, domain.end()


def _with_plain_at(pattern: re.Pattern[str], text: str) -> Spans:
    for domain, start in _with_mailboxes(pattern, text):
        mailbox = text[start : domain.start()]
        is_sure = SURE_MAILBOX.fullmatch(mailbox) or (domain[0][1] == "A" and mailbox.islower())
        is_cued = mailbox.islower() and MAIL_CUE.search(text, max(0, start - 30), start)
        if (is_sure or is_cued) and ORDINARY.isdisjoint([mailbox, domain["site"].lower()]):
            yield start, domain.end()


def _with_mailboxes(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yield each match that has a mailbox before it, and where that starts."""
    for domain in pattern.finditer(text):
        if mailbox := MAILBOX_BACKWARDS.match(text[max(0, domain.start() - 80) : domain.start()][::-1]):
            yield domain, domain.start() - mailbox.end()
