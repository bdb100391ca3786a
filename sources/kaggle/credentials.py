"""Finds the user's Kaggle token or legacy key. Many public sets need neither."""

import os
from collections.abc import Mapping
from pathlib import Path

import msgspec

from jobextract.download.request import Options
from jobextract.util.errors import JobextractError

HOW = "Create a token at https://www.kaggle.com/settings (API) and set KAGGLE_API_TOKEN in the environment or in .env."


class Key(msgspec.Struct):
    secret: str = msgspec.field(name="key")
    username: str | None = None  # a legacy key has one, a token does not

    @classmethod
    def find(cls, secrets: Mapping[str, str]) -> "Key | None":
        if token := secrets.get("KAGGLE_API_TOKEN"):
            return cls(token)
        if secrets.get("KAGGLE_KEY") and secrets.get("KAGGLE_USERNAME"):
            return cls(secrets["KAGGLE_KEY"], secrets["KAGGLE_USERNAME"])
        folder = Path(os.environ.get("KAGGLE_CONFIG_DIR") or Path.home() / ".kaggle")
        for path in (folder / "access_token", folder / "access_token.txt"):  # Notepad adds the suffix
            if path.is_file() and (token := path.read_text(encoding="utf-8-sig", errors="replace").strip()):
                return cls(token)
        path = folder / "kaggle.json"
        try:
            return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=cls) if path.is_file() else None
        except ValueError:
            raise JobextractError(f"{path} holds no username and key. Remove it. {HOW}") from None

    def options(self) -> Options:
        if self.username:
            return {"auth": (self.username, self.secret)}
        return {"headers": {"Authorization": f"Bearer {self.secret}"}}


def refusal(status: int, key: Key | None) -> str:
    if key is None:
        return f"Kaggle answered {status}: check the name; if it is right, the set needs a key. {HOW}"
    if status == 401:
        return f"Kaggle refused the key. {HOW}"
    return f"Kaggle answered {status}: check the name, and that your account may open the set."
