"""Converts HTML, Markdown and damaged text to clean plain text."""

from jobextract.normalise.text.characters import decode_entities, decode_escapes, fix_text
from jobextract.normalise.text.layout import with_lost_breaks, with_plain_layout
from jobextract.normalise.text.markup import is_html, sanitised, text_of, unescaped
from jobextract.normalise.words import as_text


def text_and_html(markup: object) -> tuple[str, str | None]:
    """Return the plain text, and the sanitised HTML if there was any."""
    source = unescaped(decode_escapes(as_text(markup)))
    if is_html(source):
        clean = sanitised(source)
        return with_plain_layout(text_of(clean)), clean
    return with_plain_layout(with_lost_breaks(fix_text(decode_entities(source)))), None


def html_to_text(markup: object) -> str | None:
    """Convert HTML (escaped or not), Markdown or plain text to plain text with paragraphs and list items.

    >>> html_to_text("<h2>You bring</h2><ul><li>A licence</li><li>Calm &amp; care</li></ul>")
    'You bring\\n\\n- A licence\\n- Calm & care'
    """
    return text_and_html(markup)[0] or None


def clean_line(value: object) -> str | None:
    """Return a title, name or label on one line, without tags, entities or mojibake.

    >>> clean_line(" <b>Sales &amp;amp; Service</b>\\n Lead ")
    'Sales & Service Lead'
    """
    text = as_text(value)
    if not text:
        return None
    text = decode_entities(decode_escapes(text))
    if is_html(text):
        text = text_of(sanitised(text))
    return " ".join(fix_text(text).split()) or None
