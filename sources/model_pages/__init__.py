"""Makes ads of the pages that the rules set aside and a model read. Its saved answers are the raw data."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from jobextract.extract.model_ads import verified_ads
from jobextract.extract.quotes import json_object
from jobextract.source import Fields, Json, Piece, Posting, Reply, Settings, Source
from jobextract.util.errors import Dropped, SetAside, Skip
from jobextract.workspace.answers import Answer, answer_files
from jobextract.workspace.store import decoded

if TYPE_CHECKING:
    from jobextract.workspace.raw import DownloadReport, RawStore


class ModelPages(Source):
    """Messy pages that a language model read in `enrich --pages`; every value is a passage of the page."""

    name = "model_pages"
    settings_type = Settings
    default_targets = ("answers",)
    min_fill = {"title": 1, "description": 1}

    def plan(self, raw: "RawStore", targets: Sequence[str]) -> list[str]:
        return ["take in the saved answers; only `enrich --pages` asks the model"]

    def fetch(self, raw: "RawStore", targets: Sequence[str]) -> "DownloadReport":
        from jobextract.workspace.raw import DownloadReport

        for name in raw.unsealed():
            raw.discard(name)
        have = {file.origin for file in raw.files()}
        report = DownloadReport(unchanged=len(have))
        for path in answer_files(raw.store, "pages"):
            if path not in have:
                name = raw.new_name(".jsonl")
                raw.store.write(raw.path(name), raw.store.read(path) or b"")
                report.size += raw.seal(name, path).size
                report.raw_files.append(name)
                report.fetched += 1
        return report

    def read(self, piece: Piece) -> Iterator[Reply | Dropped]:
        with piece.open() as file:
            for line in file:
                answer = decoded(line, Answer)
                if answer is None or answer.error:
                    yield Skip("failed_call")
                else:
                    url = answer.url or piece.origin
                    yield Reply(url=url, body=line, content_type="application/json", fetched_at=answer.fetched_at)

    def extract(self, reply: Reply) -> Iterator[Json | Dropped]:
        saved = reply.json()
        ads, dropped = verified_ads(json_object(saved["content"]) or {}, saved["text"])
        for ad in ads:
            yield {**ad, "model": saved["model"], "alone": len(ads) == 1}
        for field, reason in dropped.elements():
            if field == "ad":
                yield SetAside(reason, "The model named an ad that the page does not bear out.")

    def is_partial(self, reply: Reply) -> bool:
        return True

    def normalise(self, ad: Fields) -> Posting:
        title, location, alone = ad.require("title"), ad.get("location"), ad.get("alone")
        return Posting(
            title=title,
            identity=ad.fetched_from if alone else f"{ad.fetched_from}\n{title}\n{location or ''}",
            url=ad.fetched_from if alone and "://" in ad.fetched_from else None,  # a shared one would join the ads
            description=ad.get("description"),
            company=ad.get("company"),
            location=location,
            salary=ad.get("salary"),
            employment_type=ad.get("employment_type"),
            posted=ad.get("posted"),
            expires=ad.get("expires"),
            tier=f"model {ad.get('model')}",
            by_model=True,
            flags=["read_by_model"],
        )
