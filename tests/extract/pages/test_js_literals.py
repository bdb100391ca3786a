import pytest

from jobextract.extract.pages.loose_json import js_value


@pytest.mark.parametrize(
    ("script", "value"),
    [
        ("{a: 1, 'b': [2.5, -3e2,], $c: {},}; next()", {"a": 1, "b": [2.5, -300], "$c": {}}),
        ("""{a: 'it\\'s "so"', b: `x`, c: "\\x41\\u00e9"}""", {"a": 'it\'s "so"', "b": "x", "c": "Aé"}),
        ("{a: undefined, b: !0, c: !1, d: null, 7: true}", {"a": None, "b": True, "c": False, "d": None, "7": True}),
        ("{ // it's a job\n url: 'https://a.example/', /* } */ id: 7}", {"url": "https://a.example/", "id": 7}),
        ("{on: function(a, b) { return [a, '}'] }, id: 7}", {"on": "function(a,b){return[a,'}']}", "id": 7}),
        ("{a: x ? 1 : 2, b: [[], {c: []}]}", {"a": "x?1:2", "b": [[], {"c": []}]}),
        ("{title: 'Baker', text: 'cut", None),
        ("{a: 1]", None),
        ("no literal", None),
        ("[" * 100_000 + "a", None),
    ],
    ids=range(10),
)
def test_javascript_literals(script, value):
    assert js_value(script) == value
