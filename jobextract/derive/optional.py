"""Works out how far a cue such as "ideally" or "is a plus" reaches."""

import re
from collections.abc import Sequence

from jobextract.derive.layout import Layout
from jobextract.derive.vocabulary import Hit
from jobextract.lexicon import read_words

_WORDS = read_words(__file__, "rule_words.toml").table("optional")
_OPENS = _WORDS.regex(r"\s*:|\s+{opens}\b", re.I)
_NEXT = _WORDS.regex(r" (?<=[\w)] )(?=(?-i:{item_start}|{you} ))")
_CLAUSE_START = _WORDS.regex(
    r"(?s:.*)(?:;|\s[-–]\s|\b{but}\b(?! {not})|,\s+(?:{and} )?(?=(?:\w+ )?{knowledge})|" + _NEXT.pattern + ")", re.I
)
_CLAUSE_END = _WORDS.regex(r";|\b{as_well_as}\b|\band (?:\w+ )?(?:experience|knowledge)\b")
_REACH = 170  # in text that has lost its full stops
_FEW_WORDS = 12  # characters: "(is a plus)" names nothing itself


def optional_spans(layout: Layout, cues: Sequence[Hit]) -> list[tuple[int, int]]:
    text, spans, required_end = layout.text, [], 0
    for cue in cues:
        if cue.value == "required":
            required_end = cue.end
            continue
        start, end = layout.sentence(cue.start)
        opened = text.rfind("(", start, cue.start)
        in_brackets = opened > text.rfind(")", start, cue.start)
        if in_brackets and (closed := text.find(")", cue.end, end)) > 0:
            end = closed
        is_last = not text[cue.end : end].strip(" .;!*")
        if cue.doubtful and not (is_last or text[cue.end] in ",;"):
            continue
        if not is_last and (
            cue.value == "before"
            or cue.start - start < 4
            or text[cue.start : cue.end].isupper()
            or _OPENS.match(text, cue.end)
        ):
            stop = _CLAUSE_END.search(text, cue.end, end)
            if cue.value == "before":
                end = item.start() if (item := _NEXT.search(text, cue.end + _FEW_WORDS, end)) else end
                stop = stop if stop and stop.start() < end else None
            spans.append((cue.start, stop.start() if stop else min(end, cue.end + _REACH)))
        elif in_brackets and cue.start - opened > _FEW_WORDS:
            spans.append((opened, cue.end))
        else:
            if in_brackets:
                start = max(start, text.rfind(",", start, opened))
            clause = _CLAUSE_START.match(text, start, max(start, cue.start - 4))
            spans.append((max(clause.end() if clause else start, required_end, cue.start - _REACH), cue.end))
    return spans
