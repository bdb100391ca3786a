import pytest

from jobextract.derive import find_education


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("High school diploma or GED. A bachelor's degree is preferred.", "secondary"),
        ("Associate's degree in nursing", "associate"),
        ("BS/MS in Computer Science", "bachelor"),
        ("A degree in law", "bachelor"),
        ("Master's or PhD degree in chemistry", "master"),
        ("A PhD is preferred.", "doctorate"),
        ("Certificate III in Individual Support", "vocational"),
        ("Abgeschlossene kaufmännische Ausbildung oder Studium", "vocational"),
        ("Abgeschlossenes Informatikstudium oder eine vergleichbare Ausbildung", "bachelor"),
        ("Abgeschlossenes Hochschulstudium (Master) der Physik", "master"),
        ("HBO of WO werk- en denkniveau", "bachelor"),
        ("Een afgeronde mbo-opleiding", "vocational"),
        ("Titulaire d'un Bac+5 en finance", "master"),
        ("De formation BTS ou licence professionnelle", "associate"),
        ("A high degree of accuracy with MS Excel and master data", None),
        ("You work with the Scrum Master in Boston, MA.", None),
        ("We offer tuition help towards a master's degree.", None),
        ("No degree required.", None),
        ("With academic honours, such as a PhD, a higher salary applies.", None),
        (None, None),
        (float("nan"), None),
    ],
)
def test_reads_the_lowest_accepted(text, level):
    found = find_education(text)
    assert (found and found.value) == level


@pytest.mark.parametrize(
    ("label", "level"),
    [
        ("Masters Degree", "master"),
        ("High School", "secondary"),
        ("Diploma", "associate"),
        ("Unspecified", "doctorate"),
    ],
)
def test_the_sources_field_ranks_first_where_it_names_a_level(label, level):
    assert find_education("You hold a PhD.", label).value == level


@pytest.mark.parametrize("plus", ["+", " +", " + "])
@pytest.mark.parametrize(("years", "level"), [(2, "associate"), (3, "bachelor"), (5, "master")])
def test_years_after_the_french_baccalaureate(plus, years, level):
    assert find_education(f"Un diplôme de niveau Bac{plus}{years} est demandé.").value == level


def test_a_label_is_no_qualification():
    assert find_education("Ausbildung: abgeschlossenes Studium der Physik").value == "bachelor"


@pytest.mark.parametrize(
    ("label", "level"),
    [("Educación secundaria", "secondary"), ("FP de grado medio", "vocational"), ("Grado universitario", "bachelor")],
)
def test_spanish_labels_of_education(label, level):
    assert find_education(None, label).value == level
