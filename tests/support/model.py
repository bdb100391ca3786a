"""A chat endpoint on loopback that says what a test tells it to."""

import json
from contextlib import contextmanager

from tests.support.server import Answer, Server

ROUTE = "/v1/chat/completions"


def completion(content, usage=(900, 100), finish_reason="stop", wait=0):
    message = {"role": "assistant", "content": content if isinstance(content, str) else json.dumps(content)}
    body = {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return Answer(body, wait=wait)


def sent(request):
    """The data of a request's user message."""
    return json.loads(request.json()["messages"][-1]["content"])


class Model(Server):
    def says(self, *answers):
        self.on(ROUTE, *answers)

    def set_up(self, workspace, more="", **settings):
        settings = {"base_url": f"{self.url}/v1", "model": "tiny"} | settings
        table = "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
        workspace.store.write("jobextract.toml", f"[enrich]\n{table}{more}".encode())


@contextmanager
def model_for(workspace):
    with Model() as model:
        model.set_up(workspace)
        yield model
