"""Reads a comment whose first line is, by custom only, `Company | role | place | REMOTE | pay` in any order."""

import re
from functools import cache
from html import unescape

from jobextract.lexicon import read_words
from jobextract.normalise import parse_locations
from jobextract.schema import Found, VisaSponsorship
from jobextract.source import Posting
from jobextract.util.errors import Skip

LINK = re.compile(r'<a href="([^"]*)"[^>]*>[^<]*</a>')
ADDRESS = re.compile(r"[(\[]? ?(https?://[^\s|)\]]+|www\.[^\s|)\]]+) ?[)\]]?")
SEPARATORS = (r"\|", r"\s[•·]\s|\s//?\s", r"\s[-–—]{1,2}\s|—", r";\s")
MONEY = re.compile(r"[$€£₹]\s?\d|\d\s?[kK]\b|\d\s?[$€£]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|SEK|PLN|INR)\b")
JOB_PAGE = re.compile(r"(?i)job|career|apply|hiring|greenhouse|lever\.co|ashbyhq|workable|recruitee|personio")
SUBJECT = re.compile(r"(?:At )?([A-Z\d][\w.&' -]{0,40}?)(?: \([^)]*\))?,? (?:is|are|we're|we are) (?:hiring|looking)\b")
WANTED = re.compile(
    r"(?i)\b(?:hiring|looking for|seeking):? (?:for )?(?:an? |our |two )?"
    r"(.{3,70}?)(?= (?:to|who|with|in|for|at)\b|[.,!(]|$)"
)
LONGEST_PART, LONGEST_LINE, MOST_PARTS, MAX_ROLES = 120, 600, 15, 5


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    return read_words(__file__).regex(rf"(?<!\w){{{kind}}}(?!\w)", re.I)


def _has(kind: str, text: str) -> bool:
    return bool(_pattern(kind).search(text))


def read_comment(html: str) -> Posting:
    html = LINK.sub(r'<a href="\1">\1</a>', html)  # the site shortens a link's text
    lines = [text for line in re.split(r"<p>|\n", html) if (text := unescape(re.sub(r"<[^<>]*>", "", line)).strip())]
    first, whole = "".join(lines[:1])[:LONGEST_LINE], "\n".join(lines)
    parts = _parts(first)
    if _has("seeker", whole) or not (len(parts) > 2 or ("|" in first) or _has("hiring", whole)):
        raise Skip("not_an_ad")

    asides = re.findall(r"\(([^()]+)\)", "".join(parts[:1]))  # "Acme (Berlin, hybrid)"
    company = _take_company(parts, first)
    roles = [part for part in parts if _is_role(part)]
    roles = roles or [part for part in parts if _has("field", part) and not _is_terms(part)][:1]
    rest = [part for part in parts if part not in roles]
    pay = [part for part in rest if MONEY.search(part) and not _has("no_pay", part)]
    roles = roles or _roles_in_text(lines)
    places = [part for part in rest if part not in pay and _is_place(part)]
    links = [unescape(link) for link in LINK.findall(html)]
    return Posting(
        title="; ".join(roles[:MAX_ROLES]) or " ".join(ADDRESS.sub(" ", first).split())[:LONGEST_PART].strip(" |"),
        description="<p>" + re.sub(r"\n(?=\s*[-*•])", "<br>", html),
        company=company,
        company_website=next((site for site in ADDRESS.findall(first) if not JOB_PAGE.search(site)), None),
        # A comment's link to a list of jobs is shared by all of them, so it must not pass for this ad's own.
        apply_url=next(
            (link for link in links if JOB_PAGE.search(link) and re.search(r"\d{4}|[\da-f]{8}-", link)), None
        ),
        location=places or [aside for aside in asides if _is_place(aside)],
        salary=pay[0] if pay else None,
        employment_type=[found for part in rest for found in _pattern("terms").findall(part)],
        visa_sponsorship=_sponsorship(rest),
        flags=["several_roles"] if len(roles) > 1 else [] if roles else ["title_is_first_line"],
    )


def _sponsorship(parts: list[str]) -> Found[VisaSponsorship] | None:
    """Return the sponsorship that the first line states. In the thread a bare VISA means that it is offered."""
    tags = [tag.strip() for part in parts for tag in re.split(r"[,;/+()]", part)]
    if refusal := next((tag for tag in tags if tag.lower() in ("no visa", "no visas")), None):
        return Found("not_offered", refusal)
    offer = next((tag for tag in tags if tag.lower() in ("visa", "visas")), None)
    return Found("offered", offer) if offer else None


def _parts(line: str) -> list[str]:
    line = ADDRESS.sub(" ", line)
    for separator in SEPARATORS:
        if len(parts := re.split(separator, line)) > 1:
            tidy = (" ".join(part.split()).strip("*,;: ") for part in parts[:MOST_PARTS])
            return [part for part in tidy if 0 < len(part) <= LONGEST_PART]
    return []


def _take_company(parts: list[str], first: str) -> str | None:
    """Remove and return the first part as the company, unless it is plainly something else."""
    if subject := SUBJECT.match(first):
        del parts[:1]
        return None if subject[1] in ("We", "I") or subject[1].startswith(("Our ", "My ")) else subject[1]
    if not parts:
        name = ADDRESS.sub(" ", first).strip()
        is_name = len(name.split()) <= 4 and not re.search(r"[!?:,]", name) and not _has("hiring", name)
        return name if is_name and not _is_role(name) else None
    for part in parts[:3]:
        name = re.sub(r"\s*[(\[][^)\]]*[)\]]", "", part)  # "(YC W21)", "(Series B)"
        others = [other for other in parts if other != part]
        is_role = _is_role(name) and not (part == parts[0] and any(map(_is_role, others)) and len(name.split()) < 3)
        if not (is_role or _is_terms(name) or ((part != parts[0] or "," in name) and _is_place(name))):
            parts.remove(part)
            return name if len(name.split()) <= 8 else None
    return None


def _is_role(part: str) -> bool:
    named = _pattern("no_role").sub("", part)
    bare = _pattern("terms").sub("", _pattern("mode").sub("", named))
    return _has("role", named) and not re.fullmatch(r"(?i)[\W\d]*(?:interns?|roles|positions)\W*", bare)


def _is_terms(part: str) -> bool:
    return bool(_pattern("mode").match(part) or _pattern("terms").match(part) or MONEY.search(part))


def _is_place(part: str) -> bool:
    if _has("mode", part):
        return True
    if any(_has(kind, part) for kind in ("no_place", "no_role", "terms")) or not (places := parse_locations(part)):
        return False
    # Lists of tools are full of towns' names, so most of a part's items must be places.
    return len(re.split(r",|/", part)) <= 3 * len(places) and any(place.country for place in places)


def _roles_in_text(lines: list[str]) -> list[str]:
    """Return the titles that the comment lists, else the one that it says is wanted."""
    found = []
    for line in lines[1:]:
        for item in line.split("•"):
            name = re.split(r" [-–—|] |: | \(", ADDRESS.sub(" ", item).strip("-* "))[0].strip(" :")
            if len(name.split()) <= 6 and name[:1].isupper() and name[-1] != "." and _ends_in_role(name):
                found.append(name)
    wanted = (match[1] for line in lines for match in WANTED.finditer(line) if _ends_in_role(match[1]))
    return list(dict.fromkeys(found)) or [name for name in [next(wanted, None)] if name]


def _ends_in_role(name: str) -> bool:
    last = name.partition(",")[0].split()[-1:]
    return (
        bool(last)
        and _is_role(name)
        and _has("role", last[0])
        and last[0].lower() not in ("roles", "positions", "openings")
    )
