"""Decides what to ask: one question for each group of similar texts that has no answer yet."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from msgspec import Struct

from jobextract.llm.enrich.copies import NearCopies, SavedAnswers, family_of, sample_of, text_key, text_of
from jobextract.llm.enrich.filling import READ
from jobextract.llm.enrich.verify import MOST, Verifier
from jobextract.llm.prompts import TEXT, Prompt, optional, record, several
from jobextract.llm.settings import ModelSettings
from jobextract.query.facts import facts
from jobextract.query.selection import condition, filter_errors, read_filters
from jobextract.query.views import open_tables
from jobextract.schema import Row
from jobextract.schema.arrow import from_arrow
from jobextract.source import Json
from jobextract.workspace.answers import Kind, headings
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_folder

ATTEMPTS = 3
BATCH = 512


class Question(Struct, kw_only=True):
    key: str
    text: str  # as it is saved with the answer
    data: dict[str, str]  # as it is sent
    family: str = ""
    row: Row | None = None
    url: str | None = None
    fetched_at: datetime | None = None


class Work:
    """Holds the questions of one kind, and counts the jobs or pages behind them."""

    kind: ClassVar[Kind]

    def __init__(self, store: Store, settings: ModelSettings, prompt: Prompt, retry: bool) -> None:
        self.store, self.settings, self.prompt = store, settings, prompt
        self.answered: set[str] = set()  # the keys, also from this run
        self.failures: Counter[str] = Counter()
        for heading, _ in headings(store, self.kind):
            if (heading.prompt, heading.model) == (prompt.key, settings.model):
                if not heading.error:
                    self.answered.add(heading.key)
                elif not retry:
                    self.failures[heading.key] += 1
        self.members: Counter[str] = Counter()  # by the key of the question that stands for them
        self.answered_before = self.without_text = 0

    def questions(self) -> Iterator[Question]:
        """Yield the open questions. Those that have failed come last, so that they hold up no others."""
        again = []
        for question in self._unanswered():
            if not self.failures[question.key]:
                yield question
            elif self.failures[question.key] < ATTEMPTS:
                again.append(question)
        yield from again

    def accounts(self) -> dict[str, int]:
        """Return the counts, once `questions` is exhausted. The first is the sum of the others."""
        counts = {"without_text": self.without_text, "answered_before": self.answered_before}
        counts |= {"answered": 0, "given_up": 0, "waiting": 0}
        for key, members in self.members.items():
            fate = "answered" if key in self.answered else "given_up" if self.failures[key] >= ATTEMPTS else "waiting"
            counts[fate] += members
        return {"chosen": sum(counts.values()), **counts}

    def check(self, question: Question, answer: Json) -> tuple[list[str], Counter[tuple[str, str]]]:
        """Return the field of each claim that holds, and a count of the other claims by field and reason."""
        raise NotImplementedError

    def _unanswered(self) -> Iterator[Question]:
        raise NotImplementedError


class AdWork(Work):
    kind = "ads"

    def __init__(self, store: Store, settings: ModelSettings, retry: bool) -> None:
        self.verifier = Verifier(vocabulary_folder(store))
        super().__init__(store, settings, _prompt(list(self.verifier.roles)), retry)

    def check(self, question: Question, answer: Json) -> tuple[list[str], Counter[tuple[str, str]]]:
        verdict = self.verifier.verify(answer, question.row or Row())
        return [claim.field for claim in verdict.claims], verdict.dropped

    def _unanswered(self) -> Iterator[Question]:
        saved = SavedAnswers(self.store, only=(self.prompt.key, self.settings.model))
        asked: NearCopies[str] = NearCopies()
        for row in self._jobs():
            text, family = text_of(row), family_of(row.title_clean or row.title)
            if not row.description or row.description_quality in ("wall", "missing"):
                self.without_text += 1
            elif saved.find(family, text):
                self.answered_before += 1
            else:
                sample = sample_of(text)
                key = asked.find(family, sample) or text_key(text)
                self.members[key] += 1
                if self.members[key] == 1:
                    asked.add(family, sample, key)
                    data = {"title": row.title or "", "text": row.description[: self.settings.max_chars]}
                    yield Question(key=key, text=text, data=data, family=family, row=row)

    def _jobs(self) -> Iterator[Row]:
        """Yield the chosen jobs, live and recent ones first, since a cap may end the run."""
        with closing(open_tables(self.store)) as database, filter_errors():
            jobs = facts(database.view("jobs"))
            chosen = jobs.filter(condition(read_filters(self.store, jobs, self.settings.filters)))
            ordered = chosen.order("live DESC NULLS LAST, coalesce(posted_at, first_seen::DATE) DESC NULLS LAST, id")
            for batch in ordered.select(*READ, "description_quality").to_arrow_reader(BATCH):
                yield from from_arrow(batch, Row)


def _prompt(roles: list[str]) -> Prompt:
    quoted = record(value=TEXT, quote=TEXT)
    visa = record(
        value={"type": "string", "enum": ["offered", "not_offered"]}, quote=TEXT, confidence={"type": "number"}
    )
    schema = record(
        title_en=optional(quoted),
        role=optional(record(value={"type": "string", "enum": roles}, quote=TEXT)),
        summary=optional(quoted),
        tasks=several(record(quote=TEXT), MOST["tasks"]),
        skills=several(quoted, MOST["skills"]),
        benefits=several(quoted, MOST["benefits"]),
        visa_sponsorship=optional(visa),
    )
    return Prompt.read(Path(__file__).with_name("ad_prompt.txt"), schema, roles=", ".join(roles))
