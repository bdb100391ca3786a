import pytest

from jobextract.derive import derive, find_optional_skills, find_skills, skill_categories, skill_category
from jobextract.schema import Evidence, Row

FILLER = "We have been mending boats on this quay for a long while and mean to go on doing so. " * 4


def skills(text, company=None):
    return [found.value for found in find_skills(text, company)]


def optional(text):
    return [found.value for found in find_optional_skills(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use ReactJS, k8s and MS-SQL.", ["React", "Kubernetes", "SQL Server"]),
        ("Drivers in C/C++, tools in C#/.NET", ["C", "C++", "C#", ".NET"]),
        ("ASP.NET Core and Spring Boot", ["ASP.NET", "Spring Boot"]),
        ("The daemon runs in Go.", ["Go"]),
        ("We plan in monday.com. See www.monday.com.", ["monday.com"]),
        ("python, go, java", ["Python", "Go", "Java"]),
        ("Models are fitted in R or Stata.", ["R", "Stata"]),
        ("Word, Excel and Outlook", ["Word", "Excel", "Outlook"]),
        ("You book SWIFT messages.", ["SWIFT payments"]),
        ("- Swift\n- Kotlin", ["Swift", "Kotlin"]),
        ("A degree in finance or economics", ["Finance", "Economics"]),
        ("Solide Python-Kenntnisse und Excelkenntnisse", ["Python", "Excel"]),
        ("You speak fluent Dutch.", ["Dutch"]),
        ("Ervaring met projectmanagement", ["Project management"]),
        ("Maîtrise de la comptabilite", ["Accounting"]),
    ],
)
def test_named_skills(text, expected):
    assert skills(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Go the extra mile, spark ideas and excel under a swift boss.",
        "Excel at all you do. React quickly.",
        "You brief the C-level on plan C.",
        "The rest of the spring is quiet.",
        "Your profile\n- Glad to liaise with Finance and Sales",
        "Our finance office has a view.",
        "See https://example.com/python/jobs.php or mail java@example.com",
        "Our site is boats.example.net, in a Dutch harbour.",
        "We are a leader in renewable energy.",
        "Een glas sap en een net pak.",
        "A scalable, trustworthy excellence.",
    ],
)
def test_ordinary_words_are_no_skills(text):
    assert skills(text) == []


def test_a_verb_after_a_skill_is_no_list_item():
    assert skills("You write Python and design better kettles.") == ["Python"]


def test_the_employer_is_no_skill_unless_asked_for():
    assert skills("Databricks is growing. You write Scala.", "Databricks Inc.") == ["Scala"]
    assert skills("You have experience with Databricks.", "Databricks Inc.") == ["Databricks"]
    assert skills("Life at Oracle is calm.") == []


def test_the_employers_trade_and_perks_are_no_skills_but_its_tools_are():
    text = "About us\n\nWe sell wind turbines and run on Django.\n\nWhat we offer\n\n- A first aid course"
    assert skills(text) == ["Django"]


def test_glued_lines_are_read_apart_and_names_kept_whole():
    text = FILLER + "You know JavaScriptGood grasp of SQLSome PowerShell and ASP.Net too"
    assert [found.text for found in find_skills(text)] == ["JavaScript", "SQL", "PowerShell", "ASP.Net"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You know Java, and experience with Kafka is a plus.", ["Kafka"]),
        ("Java is required, Kafka a plus.", ["Kafka"]),
        ("You know SQL (ideally PostgreSQL) and Linux.", ["PostgreSQL"]),
        ("Java, Kafka (preferred), Linux", ["Kafka"]),
        ("Du kannst Java. Von Vorteil sind Docker und Ansible.", ["Docker", "Ansible"]),
        ("Je kent Java. Kennis van Docker is een pré.", ["Docker"]),
        ("Vous pratiquez Java. Docker serait un plus.", ["Docker"]),
        ("Requirements\n\n- Java\n\nNice to have\n\n- Docker\n- Java\n\nYou will also meet Linux.", ["Docker"]),
        ("Desirable: Docker\nYou must know Java.", ["Docker"]),
        ("Your tasks\n\n- Run Kafka\n\nYour profile\n\n- Kafka is a plus", ["Kafka"]),
        ("You build useful tools in Java.", []),
    ],
)
def test_optional_skills(text, expected):
    assert optional(text) == expected


def test_a_row_takes_skills_from_its_label_title_and_text():
    row = Row(title="Java Developer", skills_raw="go, docker", description="Java or k8s would be a plus.")
    derive(row)
    assert (row.skills, row.skills_optional) == (["Go", "Docker", "Java", "Kubernetes"], ["Kubernetes"])
    assert Evidence("skills", "Go", "go", "structured") in row.evidence
    assert Evidence("skills", "Kubernetes", "k8s", "rule") in row.evidence


def test_every_skill_has_a_category():
    categories = skill_categories()
    assert len({name.casefold() for name in categories}) >= 3000
    assert "Other" not in categories.values()
    assert skill_category("no such skill") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We are a leading provider of machine learning for logistics. You know Python.", ["Python"]),
        ("We are looking for someone with machine learning experience.", ["Machine learning"]),
        ("Our mission is better data quality. You bring data modelling.", ["Data modelling"]),
        ("Speech recognition is changing call centres.\n\nYour tasks\n\n- Write Kotlin", ["Kotlin"]),
        ("You join our Data Science team at the Bureau of Statistics and use SQL.", ["SQL"]),
        ("You use Kotlin. Customers include Databricks and Salesforce.", ["Kotlin"]),
        ("You keep our Linux hosts running day and night. Other jobs you may like Java Developer Leeds", ["Linux"]),
        ("Check the selenium in the feed and trim the cypress.", []),
        ("tests in selenium, run by Docker", ["Selenium", "Docker"]),
        ("Sichere Excel- und SAP-Kenntnisse", ["Excel", "SAP"]),
        ("Experience with security reviews and monitoring setups", ["Security audits", "System monitoring"]),
    ],
)
def test_a_skill_is_asked_of_the_applicant(text, expected):
    assert skills(text) == expected


def test_a_sentence_that_names_the_employer_is_about_its_trade():
    assert not find_skills("Brindle makes speech recognition affordable.", "Brindle Ltd")
    assert find_skills("Brindle needs your speech recognition skills.", "Brindle Ltd")


@pytest.mark.parametrize(
    "text",
    [
        "Deep knowledge of Python NICE TO HAVE Some Docker",
        "Deep knowledge of Python Experience with Docker is a plus",
        "Idealerweise kennst du dich mit Docker aus Sehr gute Kenntnisse in Python",
    ],
)
def test_a_cue_stays_in_its_item_where_line_breaks_are_lost(text):
    assert [found.value for found in find_optional_skills(text)] == ["Docker"]


def test_an_initial_or_a_legal_notice_names_no_skill():
    assert skills("You use Python, C. elegans and mice.") == ["Python"]
    assert skills("We promote equality in talent management for this role.") == []


@pytest.mark.parametrize(
    "text",
    [
        "You meet clients across industries like Healthcare, Logistics and Banking.",
        "You act as the bridge between Marketing, Procurement and Payroll.",
        "Du stehst im Austausch mit Produktmanagement und Controlling.",
        "You advise the quality assurance team, reporting to the owner in a timely fashion.",
        "You write the high-level design.",
    ],
)
def test_neighbours_and_turns_of_phrase_are_no_skills(text):
    assert skills(text) == []


def test_a_computing_word_needs_some_sign_of_technology():
    asked = "\nRequirements\n- Experience in networking\n"
    assert skills(FILLER * 2 + asked) == []
    assert "Computer networking" in skills(FILLER * 2 + asked + "- Linux\n")


def test_perks_and_vendors_that_share_a_skills_name():
    assert skills("Wir zahlen VWL und Urlaubsgeld. You get liability insurance and pension.") == []
    assert skills("Jesteśmy partnerem marek, takich jak NetApp i VMware.") == []
    assert skills("You run switches on Cisco IOS and NX-OS.") == ["Cisco"]
