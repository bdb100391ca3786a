"""Checks a model's answer against one ad. A claim that the ad's own words do not support is dropped and counted."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, get_args

from msgspec import Struct

from jobextract.derive import find_role, list_roles
from jobextract.derive.scanning import scan_with
from jobextract.derive.skills import IGNORED
from jobextract.derive.vocabulary import load_vocabulary
from jobextract.extract.quotes import Quotable, Span
from jobextract.lexicon import Phrases, read_words
from jobextract.normalise.contacts import REMOVED, without_contacts
from jobextract.schema import Row, VisaSponsorship
from jobextract.source import Json

MOST = {"title_en": 1, "role": 1, "summary": 1, "tasks": 10, "skills": 15, "benefits": 10, "visa_sponsorship": 1}
MIN_CONFIDENCE = 0.7
MIN_SUPPORT = 0.7  # the share of a summary's longer words that the ad has too
QUOTE_CHARS = 1000
STEM = 5

_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_\u3040-\u9fff]+")
_NAME = re.compile(r"(?<=[^.!?:] )[^\W\d_a-zà-ÿ]\w*")
_NUMBER = re.compile(r"\d+(?:[., ]\d{3})*")
_MARKUP = re.compile(r"://|www\.|[<>{}\x00-\x08\x0e-\x1f\x7f-\x9f]")


class Claim(Struct, frozen=True):
    field: str
    value: str
    quote: str  # as the ad has it
    confidence: float | None = None


class Verdict(Struct):
    claims: list[Claim]
    dropped: Counter[tuple[str, str]]  # by field and reason


class UnsupportedClaim(Exception):
    """The ad does not support a claim. The exception's argument is the reason."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise UnsupportedClaim(reason)


class Verifier:
    def __init__(self, vocabulary_folder: str | None = None) -> None:
        self.folder = vocabulary_folder
        self.vocabulary = load_vocabulary(vocabulary_folder)
        self.roles = {role.id: role for role in list_roles(vocabulary_folder)}

    def verify(self, answer: Json, row: Row, asked_about: str = "") -> Verdict:
        """Check each claim against the row. `asked_about` is the text that the model saw, if that was a near copy."""
        verdict, ad = Verdict([], Counter()), _Ad(self, row, asked_about)
        for field, most in MOST.items():
            given = answer.get(field)
            kept: dict[str, Claim] = {}
            for item in given if isinstance(given, list) else [given]:
                if not item or (isinstance(item, dict) and field != "tasks" and item.get("value") in (None, "")):
                    continue
                try:
                    require(len(kept) < most, "too_many")
                    claim = ad.claim(field, item)
                    kept.setdefault(claim.value.lower(), claim)
                except UnsupportedClaim as reason:
                    verdict.dropped[field, str(reason)] += 1
            verdict.claims += kept.values()
        return verdict


class _Ad:
    """Checks claims against one ad, with a method for each field that returns the value for the table."""

    def __init__(self, verifier: Verifier, row: Row, asked_about: str) -> None:
        self.verifier, self.row, self.asked_about = verifier, row, asked_about
        self.title = Quotable(row.title or "")
        self.ad = Quotable(f"{row.title or ''}\n{row.description or ''}")

    def claim(self, field: str, item: Any) -> Claim:
        if not isinstance(item, dict):
            item = {"quote": item} if field == "tasks" else {}
        require(item.get("quote"), "no_quote")
        span = self.ad.find(item["quote"])
        if span is None:
            raise UnsupportedClaim("quote_not_in_ad")
        value = self.ad.words(span) if field == "tasks" else item["value"]
        require(isinstance(value, str) and span[1] - span[0] <= QUOTE_CHARS, "malformed")
        require(not _MARKUP.search(value) and REMOVED not in without_contacts(value), "malformed")
        confidence = item.get("confidence") if field == "visa_sponsorship" else None
        if field == "visa_sponsorship":
            require(type(confidence) in (int, float) and MIN_CONFIDENCE <= (confidence or 0) <= 1, "low_confidence")
        check: Callable[[str, Span], str] = getattr(self, field)
        return Claim(field, check(" ".join(value.split()), span), self.ad.words(span), confidence)

    def title_en(self, value: str, span: Span) -> str:
        require(span[1] <= len(self.title.text), "quote_not_in_title")
        require(len(value) <= 40 + 2 * len(self.title.text) and value[:1].isalnum(), "malformed")
        require(_numbers(value) <= _numbers(self.title.text), "number_not_in_ad")
        if self.row.language == "en":
            require(_stems(value) <= _stems(self.title.text), "words_not_in_ad")
        own, translated = (find_role(title, None, self.verifier.folder) for title in (self.title.text, value))
        require(not (own and translated) or own.value == translated.value, "another_job")
        return value

    def role(self, value: str, span: Span) -> str:
        require(value in self.verifier.roles, "not_in_list")
        require(span[1] - span[0] >= min(5, len(self.title.text)), "quote_too_short")
        return value

    def summary(self, value: str, span: Span) -> str:
        """Accept the model's own sentence only if its figures, names and most of its words are the ad's."""
        require(20 <= len(value) <= 600, "malformed")
        require(span[1] - span[0] >= 15, "quote_too_short")
        require(_numbers(value) <= _numbers(self.ad.text), "number_not_in_ad")
        stems = _stems(value)
        longer = {stem for stem in stems if len(stem) > 3 or stem > "\u3040"}
        require(longer and len(longer & self._stems) >= MIN_SUPPORT * len(longer), "words_not_in_ad")
        names = _stems(" ".join(name for name in _NAME.findall(value) if name[0].isupper()))
        require(names <= self._stems, "name_not_in_ad")
        require(not (stems - self._stems) & _stems(self.asked_about), "of_another_copy")
        require(_has("immigration", self.ad.folded) or not _has("immigration", value.lower()), "words_not_in_ad")
        return value

    def tasks(self, value: str, span: Span) -> str:
        require(8 <= len(value) <= 400 and (" " in value or value > "\u0e00"), "malformed")
        require(span[0] > len(self.title.text), "quote_is_title")
        return value

    def skills(self, value: str, span: Span) -> str:
        name, _ = self._named(value, span)
        require(name.lower() not in (self.title.folded, (self.row.company or "").lower()), "no_skill")
        known = self._known("skills", name)
        require(known != IGNORED and (known or not self._known("soft_skills", name)), "no_skill")
        return known or name

    def benefits(self, value: str, span: Span) -> str:
        name, at = self._named(value, span)
        start, end = self.ad.sentence(at)
        before, after = self.ad.folded[start : at[0]].rpartition(",")[2], self.ad.folded[at[1] : end].partition(",")[0]
        require(not _has("denial", " ".join([*before.split()[-4:], *after.split()[:3]])), "denied")
        known = self._known("benefits", name)
        require(known or not Quotable(f"{self.title.text}\n{self.row.company or ''}").find(name), "no_benefit")
        return known or name

    def visa_sponsorship(self, value: str, span: Span) -> str:
        """Check the whole sentence, since "sponsor visas" can be quoted from "we do not sponsor visas"."""
        require(value in get_args(VisaSponsorship), "not_in_list")
        require(_has("immigration", self.ad.folded[slice(*span)]), "not_about_visas")
        sentence = self.ad.folded[slice(*self.ad.sentence(span))]
        is_refusal = _has("denial", sentence) or _has("restriction", sentence)
        is_offer = not is_refusal and not _has("demand", sentence)
        require("?" not in sentence and (is_offer if value == "offered" else is_refusal), "sentence_disagrees")
        return value

    def _named(self, value: str, span: Span) -> tuple[str, Span]:
        at = self.ad.find(value, *span)
        if at is None:
            raise UnsupportedClaim("not_in_quote")
        require(len(value) <= 60 and value.count(" ") < 6 and any(map(str.isalpha, value)), "malformed")
        return self.ad.words(at), at

    def _known(self, kind: str, name: str) -> str | None:
        """Return the vocabulary's name for a term, if one of its entries makes up most of the words."""
        hits = scan_with(name, self.verifier.vocabulary).hits[kind]
        return next((hit.value for hit in hits if 2 * (hit.end - hit.start) > len(name)), None)

    @cached_property
    def _stems(self) -> set[str]:
        return _stems(f"{self.ad.text} {self.row.company or ''}")


def _stems(text: str) -> set[str]:
    return {word[:STEM].removesuffix("s") for word in _WORD.findall(text.lower())}


def _numbers(text: str) -> set[str]:
    return {re.sub(r"\D", "", number) for number in _NUMBER.findall(text)}


def _has(kind: str, text: str) -> bool:
    return any(name == kind for name, _, _ in _cues().find(text))


@cache
def _cues() -> Phrases[str]:
    return Phrases(read_words(__file__).entries(), overlapping=True)
