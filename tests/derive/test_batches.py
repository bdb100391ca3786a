from jobextract.derive import derive
from jobextract.derive.stage import derive_rows
from jobextract.derive.steps import STEPS
from jobextract.schema import Evidence, Row
from jobextract.util.accounts import Accounts, Ledger

TEXT = "You build pipelines in Python and keep our PostgreSQL databases healthy. " * 4


def derived(*rows):
    return list(derive_rows(rows, Ledger(accounts=Accounts())))


def test_a_repeated_text_is_derived_with_each_rows_own_columns():
    own = Evidence("city", "Ely", "Ely", "rule")
    first, again, other = derived(
        Row(title="Senior Data Engineer", description=TEXT),
        Row(title="Senior Data Engineer", description=TEXT, city="Ely", evidence=[own]),
        Row(title="Junior Data Engineer", description=TEXT, flags=["cut_off_capture"], salary_min=1, salary_max=90),
    )
    assert (again.city, again.skills, again.evidence) == ("Ely", first.skills, [own, *first.evidence])
    assert (first.seniority, first.flags) == ("senior", [])
    assert (other.seniority, other.flags) == ("junior", ["cut_off_capture", "implausible_pay"])


def test_an_ad_gets_the_same_values_alone_and_in_a_batch():
    texts = [TEXT, "", "Ihr Profil:\n- Javakenntnisse\n- Docker ist ein Plus", "Опыт работы с Python и SQL"]
    together = derived(*(Row(title="Clerk", company="Batch", description=text) for text in texts))
    for text, row in zip(texts, together, strict=True):
        derive(alone := Row(title="Clerk", company="Alone", description=text))
        assert (alone.skills, alone.skills_optional, alone.evidence) == (row.skills, row.skills_optional, row.evidence)
    assert [bool(row.skills) for row in together] == [True, False, True, True]


def test_changing_a_row_does_not_change_its_repeat():
    first, again = Row(title="Analyst", description=TEXT), Row(title="Analyst", description=TEXT)
    derive(first)
    first.skills.clear()
    first.evidence.clear()
    derive(again)
    assert "Python" in again.skills
    assert again.evidence


def test_a_failing_rule_flags_only_its_own_ad(monkeypatch):
    def fill_badly(row, _):
        if row.title == "Unlucky":
            raise ValueError(row.title)

    monkeypatch.setattr(STEPS[1], "fill", fill_badly)
    rows = derived(*(Row(title=title, description=TEXT) for title in ("Before", "Unlucky", "After")))
    assert [row.flags for row in rows] == [[], ["derive_failed"], []]
    assert [row.skills.count("Python") for row in rows] == [1, 0, 1]
