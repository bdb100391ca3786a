"""Builds the questions about pages that the rules set aside."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from jobextract.extract.model_ads import FACTS, MAX_ADS, verified_ads
from jobextract.extract.pages import Page
from jobextract.extract.stage import raw_records, split
from jobextract.llm.enrich.copies import text_key
from jobextract.llm.enrich.work import Question, Work
from jobextract.llm.prompts import TEXT, Prompt, optional, record, several
from jobextract.llm.settings import ModelSettings
from jobextract.normalise.contacts import without_contacts
from jobextract.normalise.text import html_to_text
from jobextract.pipeline.config import Config
from jobextract.pipeline.status import set_aside
from jobextract.source import Json, Reply, Source
from jobextract.workspace.raw import RawStore, raw_sources

SOURCE = "model_pages"
SHORTEST_PAGE = 100
NO_TEXT = ["script", "style", "noscript", "template", "svg", "nav", "select"]


class PageWork(Work):
    kind = "pages"

    def __init__(self, config: Config, settings: ModelSettings, retry: bool) -> None:
        ad = record(title=TEXT, first_words=TEXT, last_words=TEXT, **dict.fromkeys(FACTS, optional(TEXT)))
        prompt = Prompt.read(Path(__file__).with_name("page_prompt.txt"), record(ads=several(ad, MAX_ADS)))
        super().__init__(config.store, settings, prompt, retry)
        self.config = config

    def check(self, question: Question, answer: Json) -> tuple[list[str], Counter[tuple[str, str]]]:
        ads, dropped = verified_ads(answer, question.text)
        return ["ad"] * len(ads), dropped

    def _unanswered(self) -> Iterator[Question]:
        for reply in self._pages():
            page = Page(reply)
            text = _visible_text(page)[: self.settings.max_chars]
            key = text_key(text)
            if len(text) < SHORTEST_PAGE:
                self.without_text += 1
            elif key in self.answered and key not in self.members:
                self.answered_before += 1
            else:
                self.members[key] += 1
                if self.members[key] == 1:
                    url = page.url or reply.url
                    yield Question(key=key, text=text, data={"text": text}, url=url, fetched_at=reply.fetched_at)

    def _pages(self) -> Iterator[Reply]:
        for name in raw_sources(self.store):
            positions: dict[str, set[int]] = defaultdict(set)  # by raw file
            for found in set_aside(self.store, name):
                if found["reason"] in ("unreadable_page", "possible_ad"):
                    positions[found["raw_file"]].add(found["position"])
            for file, wanted in positions.items():
                yield from _records_at(self.config.source(name), RawStore(self.store, name), file, wanted)


def _records_at(source: Source, raw: RawStore, file: str, positions: set[int]) -> Iterator[Reply]:
    """Yield the records at these positions, reading each piece of the file at most once."""
    pieces = split(source, raw.piece(raw.file(file)))
    starts = [piece.start for piece in pieces]
    last_wanted = {bisect(starts, position) - 1: position for position in sorted(positions)}
    for number, last in last_wanted.items():
        for position, reply in raw_records(source, pieces[number]):
            if position in positions and isinstance(reply, Reply):
                yield reply
            if position >= last:
                break


def _visible_text(page: Page) -> str:
    page.tree.strip_tags(NO_TEXT)
    body = page.tree.body
    return without_contacts(f"{page.title}\n\n{html_to_text(body.html if body else None) or ''}").strip()
