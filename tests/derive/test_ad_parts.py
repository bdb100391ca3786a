"""Sections, and the fields that lean on them: soft skills, benefits and tasks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobextract.derive import derive, find_benefits, find_optional_skills, find_skills, find_soft_skills, find_tasks
from jobextract.derive.scanning import scan
from jobextract.derive.vocabulary import load_vocabulary
from jobextract.schema import Row

LINES = [
    "We are a creative and independent ferry line with six boats, two harbours and a very long history",
    "Your responsibilities",
    "- Keep the pension records of the crews",
    "- Order fuel for the boats",
    "What you bring",
    "- You are curious and a team player",
    "- You have worked near the sea for some time",
    "What we offer",
    "- A laptop and training",
    "- Twenty-eight vacation days",
]


def values(found):
    return [each.value for each in found]


@pytest.mark.parametrize("text", ["\n".join(LINES), "".join(line.removeprefix("- ") for line in LINES)])
def test_an_ad_reads_the_same_with_its_lines_glued(text):
    row = Row(title="Purser", description=text)
    derive(row)
    assert row.tasks == ["Keep the pension records of the crews", "Order fuel for the boats"]
    assert (row.soft_skills, row.soft_skill_categories) == (["Curiosity", "Teamwork"], ["Thinking", "Teamwork"])
    assert row.benefits == ["Laptop", "Training", "Paid leave"]
    assert row.benefit_categories == ["Equipment and discounts", "Learning", "Time off"]


@pytest.mark.parametrize(
    ("heading", "section"),
    [
        ("**Deine Aufgaben:**", "duties"),
        ("Wat ga je doen?", "duties"),
        ("PROFIL RECHERCHÉ", "requirements"),
        ("Preferred qualifications", "optional"),
        ("In this role you will:", "duties"),
        ("- Benefits administration", ""),
        ("We explain the benefits of our boats to many people.", ""),
    ],
)
def test_headings(heading, section):
    text = f"Hello.\n\n{heading}\n\n- the last line"
    assert scan(text).section_at(len(text) - 1) == section


def test_tasks_stop_at_ten_and_before_requirements():
    assert len(find_tasks("Duties\n" + "".join(f"- Paint hull {n}\n" for n in range(15)))) == 10
    assert find_tasks("Duties\n- Paint the hulls\n- 3 years of experience\n- Own boots") == ["Paint the hulls"]


def test_tasks_from_prose_and_none_without_a_heading():
    assert find_tasks("Missions\n\nVous rangez le quai. Vous guidez les passagers.") == [
        "Vous rangez le quai",
        "Vous guidez les passagers",
    ]
    assert find_tasks("- Paint the hulls\n- Scrub the decks") == []


@pytest.mark.parametrize(
    "text", ["We do not offer relocation assistance.", "Homeoffice ist nicht möglich.", "You serve lunch and snacks."]
)
def test_what_is_not_offered_is_no_benefit(text):
    assert find_benefits(text) == []


def test_a_word_that_describes_a_thing_is_no_soft_skill():
    assert values(find_soft_skills("Requirements\n- You know analytical tools\n- Je bent leergierig")) == [
        "Willingness to learn"
    ]


def test_category_counts():
    groups = load_vocabulary(None).groups
    assert (len(set(groups["soft_skills"].values())), len(set(groups["benefits"].values()))) == (8, 11)


@pytest.mark.parametrize("find", [find_skills, find_optional_skills, find_soft_skills, find_benefits, find_tasks])
@pytest.mark.parametrize("blank", [None, float("nan"), ""])
def test_blanks(find, blank):
    assert find(blank) == []


PIECES = ["C", "++", ".NET", "Go", "SQL", "Tasks", "a plus", "ideally", "Pension", "Desirable", "kenntnisse", "x" * 90]


@given(st.lists(st.sampled_from([*PIECES, *" \n:(),.-İ😀\ud800", "- ", "\n\n"]), max_size=40).map("".join))
def test_evidence_is_always_the_ads_own_words(text):
    for found in find_skills(text) + find_optional_skills(text) + find_benefits(text) + find_soft_skills(text):
        assert found.text
        assert found.text in text
    assert all(task in text for task in find_tasks(text))


def test_a_hard_wrapped_task_is_whole_and_requirements_end_the_tasks():
    first = "Plan the weekly routes of all twelve vans together with the depot in"
    assert find_tasks(f"Your tasks\n- {first}\nLeeds\n- Brief the drivers") == [f"{first} Leeds", "Brief the drivers"]
    assert find_tasks("Vos missions :\nLivrer les colis.\nVous avez le permis.") == ["Livrer les colis"]
