import pytest
from jobextract.sources.files.names import squashed

from jobextract.derive import find_role, find_skills
from jobextract.lexicon import Phrases, WordLists, fold
from jobextract.merge.signature import signatures
from jobextract.normalise.company import company_id, company_key
from jobextract.normalise.place.words import name_key
from jobextract.schema import Row

PAIRS = [("Łódź", "LODZ"), ("Tromsø", "tromso"), ("Straße", "Strasse"), ("Manœuvre", "manoeuvre"), ("Satış", "satis")]
KEYS = [fold, name_key, company_key, squashed, lambda title: signatures([Row(title=title)])[0].title_words]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize(("one", "other"), PAIRS)
def test_every_key_ignores_accents_and_special_letters(key, one, other):
    assert key(one) == key(other) == other.lower()


@pytest.mark.parametrize(("term", "written"), [*PAIRS, *((plain, name) for name, plain in PAIRS[:3])])
def test_a_users_term_is_found_in_its_other_spelling(tmp_path, term, written):
    (tmp_path / "skills.txt").write_text(f"Local knowledge: {term}", encoding="utf-8")
    (tmp_path / "roles.toml").write_text(f'[roles.guide]\nnames = "{term}"', encoding="utf-8")
    assert [(found.value, found.text) for found in find_skills(f"Größe, {written}!", None, str(tmp_path))] == [
        ("Local knowledge", written)
    ]
    assert find_role(written, None, str(tmp_path)).value == "guide"


def test_swiss_spelling_finds_a_skill():
    assert [found.value for found in find_skills("Erfahrung im Strassenbau")] == ["Paving"]


def test_a_title_in_mathematical_bold_letters_is_read():
    assert find_role("𝐍𝐮𝐫𝐬𝐞").value == find_role("Nurse").value


def test_company_ids_do_not_change():
    assert company_id("Łódź Tromsø Straße Þór Đông Ħal Œuvre Sp. z o.o.") == "8760a7a8d57ac2ad"


def test_offsets_count_characters_also_where_phrases_overlap():
    phrases = Phrases([("größe", 1), ("*öße und", 2), ("在宅", 3)], overlapping=True)
    assert list(phrases.find("\ud800 größe und 完全在宅")) == [(1, 2, 7), (2, 4, 11), (3, 14, 16)]


def test_a_list_in_a_pattern_matches_literally():
    words = WordLists({"tools": "c++, kein*", "patterns": {"two": "{tools}\n,{1,2}{tools}"}})
    assert words.pattern("two").fullmatch("c++,,keine")
    assert not words.pattern("two").fullmatch("cc,keine")
