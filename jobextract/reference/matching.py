"""Matches an employer's name to its entries in one register, using nothing else in the ad."""

from collections.abc import Iterable, Sequence
from functools import cache

from jobextract.lexicon import WordLists, read_words, squash
from jobextract.reference.brands import Brands, Scored
from jobextract.reference.contents import Sponsor
from jobextract.reference.index import INITIALS, LEGAL, PART, TRADE, Form, Index, word_set
from jobextract.reference.names import (
    ASIDE,
    DIVIDER,
    LISTS,
    NAME_WORDS,
    NEUTRAL,
    REWRITES,
    Name,
    legal_and_trade_names,
    read_name,
    stated_initials,
    without_openers,
)

MAX_MATCHES = 5
METHODS = ("name", "alias", "group", "trade_name", "known_name", "translation", "initials", "brand")  # surest first
EQUAL_METHODS = ("name", "alias")
LEGAL_PREFIXES = dict(NAME_WORDS.table("legal_prefixes").entries())
METHOD_OF = {LEGAL: "name", TRADE: "trade_name", INITIALS: "initials"}

SponsorHit = tuple[Sponsor, str]  # with its method


@cache
def known_names(country: str) -> dict[str, list[str]]:
    tables = read_words(__file__, "known_names.toml")
    everyday = WordLists(tables.data["everywhere"] | tables.data.get(country, {})).lists()
    return {"".join(name.core): legal for text, legal in everyday.items() if (name := read_name(text))}


class Matcher:
    def __init__(self, index: Index, country: str) -> None:
        self.index = index
        self.brands = Brands(index, country)
        self.known = known_names(country)
        self.order_matters = country in LISTS["fixed_word_order"]

    def matches(self, company: str, aliases: Sequence[str] = (), methods: Sequence[str] = METHODS) -> list[SponsorHit]:
        """Return the employer's entries, best first. `aliases`, its other names from the user, beat any inference."""
        found = self._of_text(company)
        others = [match for alias in aliases for match in self._of_text(alias)]
        others = [match for match in others if match[1] == "name"] or others
        if others:
            found = [match for match in found if match[1] == "name"] + [(sponsor, "alias") for sponsor, _ in others]
        best: dict[Sponsor, str] = {}
        for sponsor, method in found:
            if method in methods:
                best.setdefault(sponsor, method)
        return list(best.items())[:MAX_MATCHES]

    def _of_text(self, text: str) -> list[SponsorHit]:
        legal, *trade = legal_and_trade_names(text)
        if found := self._of_name(legal):
            return found
        for other in trade:
            if found := self._of_name(other, infer=False):
                return _as("trade_name", found)
        for other in stated_initials(legal):
            if len(squash(other)) > 3 and (found := self._of_name(other, infer=False)):
                return _as("initials", found)
        parts = DIVIDER.split(legal)
        for at, part in enumerate(parts[:4] if len(parts) > 1 else []):  # a slogan, division or town beside the name
            name = read_name(part)
            if name and self.brands.strength(name.core) > (1 if at else 0) and (found := self._of_name(part, not at)):
                return _as("brand", found)
        first, name = legal.partition(" ")[0], read_name(legal)
        if len(first) > 3 and first.isupper() and name and name.is_institution:  # its initials, then a translation
            return [match for match in self._of_name(first, infer=False) if match[1] == "initials"]
        return []

    def _of_name(self, text: str, infer: bool = True) -> list[SponsorHit]:
        if not (name := read_name(text)):
            return []
        equal = self._forms(self.index.by_key.get(name.key, ()))
        equal = [form for form in equal if not self._is_namesake(name, text, form)]
        equal.sort(key=lambda form: self._rank_of_equal(form, text))
        continuing = self._ranked(self.brands.continuing(name, name.core))
        continuing = [each for each in continuing if each[2] or not self._is_namesake(name, text, each[1])]
        group = [form for _, form, rest in continuing if NEUTRAL.issuperset(rest)]
        found = [(self._sponsor(form), METHOD_OF[form.kind]) for form in equal]
        found += [(self._sponsor(form), self._method(name, form, "group")) for form in group]
        found.sort(key=lambda match: METHODS.index(match[1]))
        if not any(method == "name" for _, method in found):
            found = self._with_larger(name, [*equal, *group], continuing, found)
        if not any(method in ("name", "group") for _, method in found):
            found = self._known(name) + found
        if found:
            return found
        if same_words := self._same_words(name):
            return [(self._sponsor(form), self._method(name, form, "translation")) for form in same_words]
        if not infer:
            return []
        if not continuing and (rest := without_openers(name.core)) != name.core:
            continuing = self._ranked(self.brands.continuing(name, rest))
        if brand := continuing or self._ranked(self.brands.beginning(name)):
            return [(self._sponsor(form), self._method(name, form, "brand")) for _, form, _ in brand]
        return self._by_initials(name, text)

    def _with_larger(
        self, name: Name, forms: list[Form], continuing: list[Scored], found: list[SponsorHit]
    ) -> list[SponsorHit]:
        """Put larger firms of the same brand first, so that its owner precedes a franchisee or a small namesake."""
        largest = max((self.brands.standing(form) for form in forms), default=None)
        larger = [form for _, form, _ in continuing if largest is not None and self.brands.standing(form) > largest]
        return [(self._sponsor(form), self._method(name, form, "brand")) for form in larger] + found

    def _is_namesake(self, name: Name, text: str, form: Form) -> bool:
        """Return True if an equal name is likely chance: a pub's sign, or a few letters that begin many entries."""
        entry = self._sponsor(form).name
        if len(name.words) > 1 or (form.kind == LEGAL and "(" not in entry) or squash(entry) == squash(text):
            return False
        if form.kind == TRADE and len(name.key) < 4 and not self.brands.standing(form):
            return True
        family = self.brands.family(name.words[0])
        if form.kind == INITIALS:
            return len(name.key) < 4 and len({each.sponsor for each, _ in family.members}) > 1
        if form.kind == LEGAL and all(NEUTRAL.issuperset(_words(aside)) for aside in ASIDE.findall(entry)):
            return False
        return bool(family.crowd) and not self.brands.standing(form) and self.brands.strength(name.words) < 2

    def _known(self, name: Name) -> list[SponsorHit]:
        forms: list[Form] = []
        for legal in filter(None, map(read_name, self.known.get("".join(name.core), ()))):
            forms += self._forms(self.index.by_key.get(legal.key, ()))
            forms += [form for _, form, _ in self._ranked(self.brands.continuing(legal, legal.core))]
        return [(self._sponsor(form), "known_name") for form in forms]

    def _same_words(self, name: Name) -> list[Form]:
        if prefix := LEGAL_PREFIXES.get(name.words[-1]):
            return self._forms(self.index.by_key.get(prefix + name.key.removesuffix(name.words[-1]), ()))
        if self.order_matters or not name.is_institution:
            return []
        return self._forms(self.index.by_word_set.get(word_set(name), ()))

    def _by_initials(self, name: Name, text: str) -> list[SponsorHit]:
        """Match by initials. Three letters often fit by chance, so they match only a university, if no firm does."""
        letters = "".join(name.core)
        if len(name.core) > 1 or len(letters) < 3 or sum(map(str.isupper, text.split()[0])) < 2:
            return []
        forms = self._forms(self.index.by_initials.get(letters, ()))
        if len({form.words for form in forms}) != 1 or self.brands.strength(name.core) < 1:
            return []
        if len(letters) == 3 and ("university" not in forms[0].words or self.brands.family(letters).members):
            return []
        return [(self._sponsor(form), "initials") for form in forms]

    def _method(self, name: Name, form: Form, otherwise: str) -> str:
        if form.kind in (TRADE, INITIALS):
            return METHOD_OF[form.kind]
        entry = read_name(self._sponsor(form).name)
        differing = [REWRITES[phrase] for phrase in name.rewritten ^ entry.rewritten] if entry else []
        tables = {table for words, table in differing if words[0] in name.core}
        if "initials" in tables:
            return "initials"
        return "translation" if "translations" in tables else "brand" if form.kind == PART else otherwise

    def _ranked(self, scored: Iterable[Scored]) -> list[Scored]:
        def rank(each: Scored) -> tuple[object, ...]:
            points, form, rest = each
            return form.kind == TRADE, -self._sponsor(form).approved, -points, len(rest), form.words

        return sorted(scored, key=rank)

    def _rank_of_equal(self, form: Form, text: str) -> tuple[object, ...]:
        """Rank entries with the same key by their legal forms and brackets, which the key ignores."""
        sponsor = self._sponsor(form)
        return squash(sponsor.name) != squash(text), -sponsor.approved, len(sponsor.name), sponsor.name

    def _forms(self, numbers: Iterable[int]) -> list[Form]:
        return [self.index.forms[number] for number in numbers]

    def _sponsor(self, form: Form) -> Sponsor:
        return self.index.sponsors[form.sponsor]


def _as(method: str, matches: list[SponsorHit]) -> list[SponsorHit]:
    return [(sponsor, method) for sponsor, _ in matches]


def _words(text: str) -> tuple[str, ...]:
    return name.words if (name := read_name(text)) else ()
