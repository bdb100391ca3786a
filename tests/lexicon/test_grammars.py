import ast
import re
from pathlib import Path

import pytest

from jobextract.lexicon import read_words
from jobextract.normalise.mode import rules, tags
from jobextract.normalise.pay import tokens

RULES = read_words(rules.__file__, "rules.toml").data["rules"]
EXAMPLES = [(rule, *found) for rule in RULES for found in re.findall(r'^[ |]*(.*)# "(.*)"', rule["pattern"], re.M)]


@pytest.mark.parametrize(("rule", "alternative", "example"), EXAMPLES, ids=[example for _, _, example in EXAMPLES])
def test_an_example_is_decided_by_the_rule_that_it_stands_beside(rule, alternative, example):
    meant = rules.without_look_alikes(tags.tagged(example))
    assert tags.pattern(alternative).search(meant)
    assert next(each for each in RULES if tags.pattern(each["pattern"]).search(meant)) is rule


@pytest.mark.parametrize("module", [tags, tokens])
def test_the_code_names_only_tokens_that_exist(module):
    sources = [
        node.value
        for path in Path(module.__file__).parent.glob("*.py")
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "id", None) in ("codes", "pattern")
        for node in ast.walk(call)
        if isinstance(node, ast.Constant)
    ]
    assert sources
    assert all(module.pattern(source).pattern for source in sources)
