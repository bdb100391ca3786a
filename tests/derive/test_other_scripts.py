import pytest

from jobextract.derive import find_education, find_skills


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("任职要求：本科及以上学历，硕士优先。", "bachelor"),
        ("大专以上学历", "associate"),
        ("不断提高中国市场的份额。", None),
        ("负责高中数学的教学。", None),
        ("応募資格：高卒以上", "secondary"),
        ("학력: 초대졸 이상", "associate"),
        ("Требования: высшее техническое образование.", "bachelor"),
        ("Образование среднее специальное или высшее.", "vocational"),
        ("Среднее время ответа — две минуты.", None),
        ("Вимоги: вища освіта.", "bachelor"),
        ("حاصل على درجة البكالوريوس في المحاسبة", "bachelor"),
        ("วุฒิปริญญาตรีขึ้นไป", "bachelor"),
        ("En az ön lisans mezunu", "associate"),
        ("Pendidikan minimal SMA/SMK", "secondary"),
        ("Experience with S3 and D3 is required.", None),
        ("Tốt nghiệp cao đẳng trở lên.", "associate"),
        ("Ensino médio completo.", "secondary"),
        ("Laurea magistrale in economia.", "master"),
    ],
)
def test_education(text, level):
    found = find_education(text)
    assert (found and found.value) == level


@pytest.mark.parametrize(("label", "level"), [("高中", "secondary"), ("대졸↑", "bachelor"), ("S1", "bachelor")])
def test_education_labels(label, level):
    assert find_education(None, label).value == level


@pytest.mark.parametrize(
    "text",
    [
        "ĐIỀU KIỆN, có hoài bão, không ngại mưa, sắp xếp hồ sơ, v.v. và v…v. Dùng Python.",
        "Cоздание отчётов на Python",  # the first letter is Latin
        "Pendidikan minimal D3, mau bekerja keras, menguasai Python.",
        "熟悉Python开发",
    ],
)
def test_no_skill_is_found_inside_a_word_of_another_language(text):
    assert [found.value for found in find_skills(text)] == ["Python"]


def test_a_users_terms_may_be_in_any_script(tmp_path):
    (tmp_path / "skills.txt").write_text("Welding: сварк*, 焊接\n", "utf-8")
    for text in ("Опыт работы: СВАРКА труб", "熟悉焊接工艺"):
        assert [found.value for found in find_skills(text, vocabulary_folder=str(tmp_path))] == ["Welding"]
