"""What the model is told."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import msgspec

from jobextract.normalise.contacts import without_contacts
from jobextract.source import Json

TEXT: Json = {"type": "string"}


class Prompt(msgspec.Struct, frozen=True):
    """`key` leaves out what is filled into the template, so that a new role in the list asks nothing again."""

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
        """The data goes as JSON strings, which it cannot end, in a message of its own, without contact details."""
        content = json.dumps({name: without_contacts(text) for name, text in data.items()}, ensure_ascii=False)
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": content}]


def record(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def optional(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def several(schema: Json, most: int) -> Json:
    return {"type": "array", "items": schema, "maxItems": most}
