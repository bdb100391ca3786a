"""Objects in a page's scripts."""

import re
from typing import Any

from jobextract.source.reply import Reply


def script_object(reply: Reply, name: str) -> Any:
    """The object that a script assigns to `name`, or that the script with this id holds; else None."""
    import chompjs

    text = reply.text()
    found = re.search(re.escape(name) + r"""(?:["']?\]?\s*[=:]|["'][^<>]*>)\s*(?=[{\[])""", text)
    try:
        return chompjs.parse_js_object(text[found.end() :]) if found else None
    except ValueError:
        return None
