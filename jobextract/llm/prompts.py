"""Builds the prompts that the model is sent."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import msgspec

from jobextract.normalise.contacts import without_contacts
from jobextract.source import Json

TEXT: Json = {"type": "string"}


class Prompt(msgspec.Struct, frozen=True):
    """A prompt and its answer's schema. `key` hashes only the template, so adding a role asks nothing again."""

    key: str
    instructions: str
    schema: Json

    @classmethod
    def read(cls, path: Path, schema: Json, **lists: str) -> "Prompt":
        template = path.read_text("utf-8")
        key = hashlib.sha256(template.encode()).hexdigest()[:12]
        for name, value in lists.items():
            template = template.replace(f"<{name}>", value)
        return cls(key, template, schema)

    def messages(self, data: Mapping[str, str]) -> list[Json]:
        """Return the chat messages. The data has no contact details, and goes as JSON in a message of its own."""
        content = json.dumps({name: without_contacts(text) for name, text in data.items()}, ensure_ascii=False)
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": content}]


def record(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def optional(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def several(schema: Json, most: int) -> Json:
    return {"type": "array", "items": schema, "maxItems": most}
