"""Answers a question in plain words: the model writes SQL, and a locked database runs it."""

from pathlib import Path
from typing import Any

from jobextract.llm.ask.limits import Limits
from jobextract.schema.settings import checked
from jobextract.util.errors import JobextractError, UsageError
from jobextract.util.progress import log
from jobextract.workspace.lock import check_format
from jobextract.workspace.store import Store

TRIES = 2


def ask(store: Store, question: str, caps: dict[str, float], options: dict[str, Any]) -> dict[str, Any]:
    """Answer a question with a model's query. `caps` are the fields of `Limits`, and `options` override `[enrich]`."""
    from jobextract.llm.ask.query import InvalidQuery, run_guarded
    from jobextract.llm.ask.reference import query_in, sql_prompt
    from jobextract.llm.endpoint import Endpoint
    from jobextract.llm.settings import model_key, model_settings
    from jobextract.pipeline.config import Config
    from jobextract.workspace.tables import require_tables

    if not question.strip():
        raise UsageError('The question is empty. Try: jobextract ask "which employers have most open jobs?"')
    limits = checked(caps, Limits, "ask")
    config = Config(store)
    settings = model_settings(config, options)
    check_format(store)
    require_tables(store)
    prompt = sql_prompt(store, Path(__file__).with_name("prompt.txt"))
    data = {"question": question}
    with Endpoint(settings, model_key(config, settings)) as endpoint:
        for tries in range(1, TRIES + 1):
            sql = query_in(endpoint.complete(prompt.messages(data), prompt.schema).content)
            try:
                result = run_guarded(store, sql, limits)
                break
            except JobextractError as error:
                if not isinstance(error, InvalidQuery) or tries == TRIES:
                    raise JobextractError(f"{error}. Ask in other words. The query was: {ascii(sql)[:2000]}") from None
                data |= {"your_last_query": sql, "its_error": str(error)}
    if result["cut"]:
        log.warning("These are the first %s rows. `jobextract sql` gives them all.", f"{limits.max_rows:,}")
    return {"question": question, "sql": sql, **result, "model": settings.model, "cost": endpoint.budget.spent}
