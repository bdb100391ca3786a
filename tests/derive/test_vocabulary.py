import pytest

from jobextract.derive import derive, find_benefits, find_skills, skill_category
from jobextract.schema import Row
from jobextract.util.errors import JobextractError


def skills(text, folder):
    return [found.value for found in find_skills(text, vocabulary_folder=str(folder))]


def test_a_users_file_adds_extends_overrides_and_forgets(tmp_path):
    lines = ["[Boats]", "Sail repair, sailmaking", "python, snake code", "Postgres family: postgres", "!Perl"]
    (tmp_path / "skills.txt").write_text("\r\n".join(lines), "utf-8-sig")
    assert skills("sailmaking; snake code; postgres; Perl", tmp_path) == ["Sail repair", "Python", "Postgres family"]
    assert skill_category("Python", str(tmp_path)) == "Boats"
    assert [found.value for found in find_skills("sailmaking; Perl")] == ["Perl"]


def test_files_in_a_kinds_folder_are_read_and_notes_are_not(tmp_path):
    (tmp_path / "benefits").mkdir()
    (tmp_path / "benefits" / "ours.txt").write_text("Free crossings")
    (tmp_path / "README.txt").write_text("Notes; for people")
    assert find_benefits("You get free crossings.", str(tmp_path))[0].value == "Free crossings"


def test_an_edit_is_seen_in_the_same_process(tmp_path):
    (tmp_path / "skills.txt").write_text("Knots")
    assert skills("knots and splicing", tmp_path) == ["Knots"]
    (tmp_path / "skills.txt").write_text("Splicing")
    assert skills("knots and splicing", tmp_path) == ["Splicing"]


@pytest.mark.parametrize("line", [b"[Boats", b"Knots:", b"Knots\thitches", b"Kn\xf6pfe", b"Knots, ++", b"!Knotz"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "skills.txt").write_bytes(b"# Ours\n" + line)
    with pytest.raises(JobextractError, match=r"skills\.txt, line 2: "):
        skills("text", tmp_path)


def test_a_misnamed_file_or_missing_folder_is_refused(tmp_path):
    (tmp_path / "skils.txt").write_text("Knots")
    with pytest.raises(JobextractError, match=r"skils\.txt.*skills\.txt"):
        skills("text", tmp_path)
    with pytest.raises(JobextractError, match="cannot read this vocabulary folder"):
        skills("text", tmp_path / "absent")


def test_an_edit_to_any_kind_of_file_is_seen_in_the_same_process(tmp_path):
    def read():
        row = Row(title="Zymurgist", company="Brindle & Co", description="You know wort boiling.")
        derive(row, str(tmp_path))
        return row.role, row.skills, row.flags

    assert read() == (None, [], [])
    (tmp_path / "roles.toml").write_text('[roles.brewing]\nnames = "zymurgist"')
    assert read() == ("brewing", [], [])
    (tmp_path / "nearby.toml").write_text('[company]\nagency = "Brindle"')
    assert read() == ("brewing", [], ["agency"])
    (tmp_path / "skills.txt").write_text("Wort boiling")
    assert read() == ("brewing", ["Wort boiling"], ["agency"])
