"""Sends questions to the model, a few at a time, and saves each answer as it arrives."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime

from jobextract.download.threads import run_all
from jobextract.extract.quotes import json_object
from jobextract.llm.budget import CapReached
from jobextract.llm.endpoint import CallFailed, Endpoint, EndpointDown
from jobextract.llm.enrich.work import Question, Work
from jobextract.util.progress import progress_bar
from jobextract.workspace.answers import Answer, AnswerWriter

FAILURES_IN_A_ROW = 10


class CallRunner:
    """Makes one run's calls and counts their results. `stopped` tells why it left questions unasked."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.settings = endpoint, endpoint.settings
        self.calls = 0
        self.stopped: str | None = None
        self.problem: str | None = None
        self.failed: Counter[str] = Counter()  # by cause
        self.verified: Counter[str] = Counter()  # claims, by field
        self.dropped: Counter[tuple[str, str]] = Counter()
        self._started = self._in_a_row = 0
        self._lock = threading.Lock()

    def work_through(self, work: Work) -> None:
        questions = work.questions()
        with closing(AnswerWriter(work.store, work.kind)) as writer, progress_bar(work.kind, None, "call") as advance:
            workers = self.settings.concurrency
            run_all(lambda _: self._work(work, questions, writer, advance), range(workers), workers)
        for _ in questions:  # exhausting them completes the counts
            pass

    def _work(
        self, work: Work, questions: Iterator[Question], writer: AnswerWriter, advance: Callable[[int], object]
    ) -> None:
        while question := self._next(questions):
            try:
                answer = self._ask(work, question)
                writer.save(answer)
            except CapReached:
                self.stopped = self.stopped or "max_cost"
            except EndpointDown as error:
                self.stopped, self.problem = "endpoint", self.problem or str(error)
            except BaseException:  # such as a full disk: pay for no more answers that cannot be kept
                self.stopped = "error"
                raise
            else:
                with self._lock:
                    self._count(work, question, answer)
                    advance(1)

    def _next(self, questions: Iterator[Question]) -> Question | None:
        with self._lock:
            question = None if self.stopped else next(questions, None)
            if question and self._started == self.settings.limit:
                self.stopped = "limit"
                return None
            self._started += bool(question)
            return question

    def _ask(self, work: Work, question: Question) -> Answer:
        answer = Answer(
            key=question.key,
            prompt=work.prompt.key,
            model=self.settings.model,
            family=question.family,
            at=datetime.now(UTC),
            text=question.text,
            url=question.url,
            fetched_at=question.fetched_at,
        )
        try:
            reply = self.endpoint.complete(work.prompt.messages(question.data), work.prompt.schema)
        except CallFailed as error:
            answer.error = str(error)
            return answer
        answer.content, answer.input_tokens, answer.output_tokens = (
            reply.content,
            reply.tokens.input,
            reply.tokens.output,
        )
        if not (json_object(reply.content) or {}).keys() & work.prompt.schema["properties"].keys():
            cut_off = "The answer was cut off. Raise `max_tokens`, or turn the model's thinking off."
            answer.error = cut_off if reply.cut_off else "The answer is not the JSON that was asked for."
        return answer

    def _count(self, work: Work, question: Question, answer: Answer) -> None:
        self.calls += 1
        if answer.error:
            work.failures[answer.key] += 1
            self.failed[answer.error] += 1
            self._in_a_row += 1
            if self._in_a_row == FAILURES_IN_A_ROW:
                self.stopped, self.problem = "endpoint", f"{FAILURES_IN_A_ROW} calls in a row failed. {answer.error}"
            return
        self._in_a_row = 0
        work.answered.add(answer.key)
        fields, dropped = work.check(question, json_object(answer.content) or {})
        self.verified.update(fields)
        self.dropped += dropped
