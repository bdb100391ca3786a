"""Reads word files, folds text and finds phrases in it. The word files themselves stay beside the code that uses them.

There are two kinds of word file, and users can write both: TOML lists (`word_lists.py`) and named entries such as
skills (`entry_files.py`).
"""

from jobextract.lexicon.digits import digits_as_zeros
from jobextract.lexicon.folding import (
    fold,
    fold_aligned,
    has_other_script,
    lowered,
    lowered_utf8,
    non_ascii,
    plain_digits,
    spellings,
    squash,
)
from jobextract.lexicon.grammar import Grammar
from jobextract.lexicon.phrases import Phrases, is_unspaced
from jobextract.lexicon.word_lists import WordLists, read_user_words, read_words, split_list

__all__ = [
    "Grammar",
    "Phrases",
    "WordLists",
    "digits_as_zeros",
    "fold",
    "fold_aligned",
    "has_other_script",
    "is_unspaced",
    "lowered",
    "lowered_utf8",
    "non_ascii",
    "plain_digits",
    "read_user_words",
    "read_words",
    "spellings",
    "split_list",
    "squash",
]
