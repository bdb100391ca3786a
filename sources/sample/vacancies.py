"""Draws invented vacancies from the market's and the languages' templates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from random import Random
from typing import Any, TypeVar

from jobextract.lexicon import read_words
from jobextract.source import Json

T = TypeVar("T")

DAYS = 365
EMPLOYERS_A_COUNTRY = 9


@dataclass(frozen=True, kw_only=True)
class Vacancy:
    title: str
    company: str
    industry: str
    city: str
    country: str
    language: str
    posted: date
    days_open: int
    employment_type: str
    is_remote: bool
    pay: tuple[int, int, str, str] | None  # low, high, currency, period; None also where only the text has it
    opening: str
    sections: list[tuple[str, list[str]]]
    closing: list[str]


@cache
def _template(name: str) -> Json:
    return read_words(__file__, f"{name}.toml").data


def vacancies(random: Random, count: int, today: date) -> Iterator[Vacancy]:
    """Yield vacancies that differ in employer, role or level, so that every duplicate in the sample is intended."""
    market = _template("market")
    seen: set[tuple[str, str, str]] = set()
    while len(seen) < count:
        country, role = (
            _by_share(random, market["countries"]),
            random.choices(market["roles"], _shares(market["roles"]))[0],
        )
        level = "mid" if role["family"] == "care" else _by_share(random, market["levels"])
        first = list(market["countries"]).index(country) * 5
        employer = (first + _likely(random, range(EMPLOYERS_A_COUNTRY), 1)[0]) % len(market["employers"])
        if (key := (market["employers"][employer], role["title"]["en"], level)) not in seen:
            seen.add(key)
            posted = today - timedelta(days=1 + int(DAYS * random.random() ** 1.35))  # more of them are recent
            yield _Draw(random, country, role, level, employer).vacancy(posted)


def _shares(items: Any) -> list[int]:
    return [item["share"] for item in items]


def _by_share(random: Random, table: Json) -> str:
    return random.choices(list(table), _shares(table.values()))[0]


def _likely(random: Random, items: Sequence[T], count: int) -> list[T]:
    """Draw distinct items, the earlier ones more often."""
    return [items[at] for at in sorted(range(len(items)), key=lambda at: random.expovariate(1) * (at + 1.5))[:count]]


class _Draw:
    def __init__(self, random: Random, code: str, role: Json, level: str, employer: int) -> None:
        self.random, self.code, self.role, self.level, self.employer = random, code, role, level, employer
        self.market = _template("market")
        self.country = self.market["countries"][code]
        self.is_tech = role["family"] in ("data", "software")
        is_local = self._chance(self.country["local"]) or role["family"] in ("care", "finance")
        self.language = self.country["language"] if is_local else "en"
        self.words = _template(f"words/{self.language}")

    def vacancy(self, posted: date) -> Vacancy:
        random, words = self.random, self.words
        company = f"{self.market['employers'][self.employer]} {self.country['form']}"
        city = _likely(random, self.country["cities"], 1)[0]
        role = self.role["title"].get(self.language, self.role["title"]["en"])
        facts = {"staff": 40 + self.employer * 137 % 900, "founded": 1988 + self.employer * 7 % 33}
        modes = [46, 20 if self.is_tech else 6, 12, 22] if self.role["skills"] else [0, 0, 1, 1]
        mode = random.choices(["hybrid", "remote", "onsite", None], modes)[0]
        visa = random.choices(["offered", "not_offered", None], [24, 16, 60] if self.language == "en" else [5, 4, 91])[
            0
        ]
        pay = self._pay() if self._chance(self.country["states_pay"]) else None
        pay_in_text = self._pay_sentence(pay) if pay and self._chance(0.5) else None
        closing = [pay_in_text, words["modes"].get(mode), words["visa"].get(visa), words["invented"]]
        terms = random.choices(["FULL_TIME", "PART_TIME", "CONTRACTOR", "TEMPORARY"], [82, 9, 5, 4])[0]
        return Vacancy(
            title=words["titles"][self.level].format(role),
            company=company,
            industry=self.market["industries"][self.employer % len(self.market["industries"])],
            city=city,
            country=self.code,
            language=self.language,
            posted=posted,
            days_open=random.choice([30, 45, 60]),
            employment_type="INTERN" if self.level == "intern" else terms,
            is_remote=mode == "remote",
            pay=None if pay_in_text and self._chance(0.5) else pay,
            opening=random.choice(words["openings"]).format(company=company, city=city, role=role, **facts),
            sections=[
                (heading, items) for heading, items in zip(words["headings"], self._lists(), strict=True) if items
            ],
            closing=[sentence for sentence in closing if sentence],
        )

    def _lists(self) -> list[list[str]]:
        """Return the tasks, requirements, nice-to-haves and benefits."""
        random, words = self.random, self.words
        skills = _likely(random, self.role["skills"], random.randint(4, 6))
        needed, optional = skills[:3], skills[3:]
        required = [random.choice(words["skills"]).format(self._listed(needed))] if needed else []
        wished = [random.choice(words["optional"]).format(self._listed(optional))] if optional else []
        if (years := self.market["levels"][self.level]["years"]) and self._chance(0.8):
            years += random.choice([0, 0, 1])
            required.append(words["one_year"] if years == 1 else words["years"].format(years))
        if self._chance(0.65):
            degree = random.choices(words["education"], [60, 32, 8] if self.role["family"] == "data" else [75, 25, 0])
            required.append(words["training"] if self.role["family"] in ("care", "finance") else degree[0])
        local = self.country["language"]
        if local != "en":
            required.append(words["languages"][self.language])
            if self._chance(0.5 if self.language == local else 0.2):
                required.append(words["languages"]["en" if self.language == local else local])
            elif self.language == "en" and self._chance(0.5):
                wished.append(words["language_bonus"][local])
        return [
            random.sample(words["tasks"][self.role["family"]], random.randint(3, 4)),
            required + _likely(random, words["soft"], random.randint(1, 3)),
            wished,
            _likely(random, words["benefits"], random.randint(2, 5)),
        ]

    def _pay(self) -> tuple[int, int, str, str]:
        yearly = self.role["pay"] * self.country["pay"] * self.market["levels"][self.level]["pay"]
        middle = yearly * self.random.lognormvariate(0, 0.09)
        months, digits, period = (12, -2, "MONTH") if self.language == "nl" else (1, -3, "YEAR")
        low, high = (int(round(middle * factor / months, digits)) for factor in (0.9, 1.12))
        return low, high, self.country["currency"], period

    def _pay_sentence(self, pay: tuple[int, int, str, str]) -> str:
        low, high = (f"{figure:,}".replace(",", self.words["thousands"]) for figure in pay[:2])
        return str(self.words["pay"].format(low=low, high=high, currency=pay[2]))

    def _listed(self, items: list[str]) -> str:
        return f" {self.words['and']} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability
