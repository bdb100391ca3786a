"""Takes contact details out of a URL. Rows and sightings share this, since the merge joins them by URL."""

import re
from urllib.parse import unquote

REMOVED = "[removed]"
EMAIL = re.compile(r"[^\W_]@(?!\dx\b)\w[\w-]*\.[^\W\d_]{2}")  # not "logo@2x.png" or "/@account"
PHONE_PARAMETER = re.compile(r"\w*?(?:phone|tel|mobile|whatsapp)(?:_?(?:no|number))?=[+ (]*\d(?:[+ ()-]*\d){6}", re.I)
SUSPECT = re.compile(r"@|%(?:25)*40|=[\d+%(]")
LOGIN = re.compile(r"(?<=//)[^/?#]*@")
PARAMETER = re.compile(r"[?&#][^?&#]*")
PATH_STEP = re.compile(r"[^/\\]+")


def address_without_contacts(address: str) -> str:
    """Drop a login and the parameters that hold an e-mail address or phone number, and blank one in the path.

    >>> address_without_contacts("https://example.com/job?from=anna%40example.com&id=7&tel=02079460123")
    'https://example.com/job?id=7'
    """
    if not SUSPECT.search(address):
        return address
    path, *_ = PARAMETER.split(address, 1)
    parameters = PARAMETER.findall(address)
    kept = "".join(part for part in parameters if not (has_email(part) or PHONE_PARAMETER.match(unquote(part), 1)))
    if kept.startswith("&") and parameters[0].startswith("?"):
        kept = "?" + kept[1:]
    return PATH_STEP.sub(lambda step: REMOVED if has_email(step[0]) else step[0], LOGIN.sub("", path, 1)) + kept


def has_email(encoded: str) -> bool:
    plain = unquote(unquote(encoded)) if "%" in encoded else encoded
    return "@" in plain and EMAIL.search(plain) is not None
