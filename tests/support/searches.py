"""Invented jobs, and queries as people type them, each with the jobs that it must find."""

import random
from datetime import date, timedelta

from jobextract.schema.values import SponsorMatch
from tests.support.market import job, paid

TITLES = {
    "Data Engineer": ["Python", "SQL"],
    "Engineer, Data Centre Cooling": [],
    "Machine Learning Engineer": ["Machine learning", "Python"],
    "Platform Engineer": ["Kubernetes", "Go"],
    "Java Developer": ["Java", "SQL"],
    "JavaScript Developer": ["JavaScript", "Node.js"],
    "C++ Developer": ["C++"],
    "C# Developer": ["C#", ".NET"],
    "Front End Developer": ["React"],
    "Softwareentwicklerin (m/w/d)": ["Rust"],
    "Entwickler Steuerungen": [],
    "Software Engineer": [],
    "Area Manager": [],
    "Store Manager": [],
    "Stage Manager": [],
    "Remote Sensing Analyst": [],
    "Statistician": ["R", "Power BI"],
    "Legal Secretary": [],
    "Mobile Crane Operator": [],
    "Nurse": [],
    "软件工程师": [],
}
EMPLOYERS = ["Müller Logistik", "Zorvanta", "Vale & Sons", "Datax"]
PLACES = [
    ("Amsterdam", "North Holland", "NL", "EUR"),
    ("The Hague", "South Holland", "NL", "EUR"),
    ("Munich", "Bavaria", "DE", "EUR"),
    ("Cologne", "North Rhine-Westphalia", "DE", "EUR"),
    ("London", "England", "GB", "GBP"),
    ("New York City", "New York", "US", "USD"),
]
TEXTS = ["We pay for your relocation.", "Our canteen serves lunch.", "You will work with a constructor."]


def _job(number, dice):
    title, (city, region, country, currency) = dice.choice(list(TITLES)), dice.choice(PLACES)
    company, status, pay = dice.choice(EMPLOYERS), dice.choice(["open", "unknown", "closed"]), dice.randrange(30, 90)
    return job(
        number,
        title=title,
        skills=TITLES[title],
        company=company,
        description=dice.choice(TEXTS),
        city=city,
        region=region,
        country=country,
        language=dice.choice(["en", "nl", "de"]),
        seniority=dice.choice(["intern", "junior", "senior", None]),
        work_mode=dice.choice(["remote", "hybrid", None]),
        employment_types=[dice.choice(["full_time", "part_time"])],
        sponsor_matches=[SponsorMatch("nl-ind", "Zorvanta B.V.", "01234567", "name")] * (company == "Zorvanta"),
        flags=["agency"] * (company == "Datax"),
        status=status,
        live=status == "open",
        posted_at=date(2026, 6, 30) - timedelta(dice.randrange(60)) if number % 9 else None,
        **(paid(pay * 1000, pay * 1100, currency) | {"salary_annual_eur_max": pay * 1100} if number % 3 else {}),
    )


_DICE = random.Random(3)
JOBS = [_job(number, _DICE) for number in range(900)]


def _in(*cities):
    return lambda job: job.city in cities


def _titled(*titles):
    return lambda job: job.title in titles


def _with(*skills):
    return lambda job: bool(set(skills) & set(job.skills))


def _is(column, *values):
    return lambda job: getattr(job, column) in values


def _not(test):
    return lambda job: not test(job)


_DATA_ENGINEERS = _titled("Data Engineer", "Engineer, Data Centre Cooling")
_DEVELOPERS = _titled(*(title for title in TITLES if "Developer" in title))
QUERIES = {
    "python, amsterdam": [_with("Python"), _in("Amsterdam")],
    "Python jobs in Amsterdam": [_with("Python"), _in("Amsterdam")],
    '"data engineer"': [_titled("Data Engineer")],
    "“Data Engineer” london": [_titled("Data Engineer"), _in("London")],
    '"data engineer': [_titled("Data Engineer")],
    "data engineers": [_DATA_ENGINEERS],
    "DATA  ENGINEER!": [_DATA_ENGINEERS],
    "data enginer": [_DATA_ENGINEERS],
    "Mueller": [_is("company", "Müller Logistik")],
    "müller logistik": [_is("company", "Müller Logistik")],
    "Vale & Sons": [_is("company", "Vale & Sons")],
    "datax": [_is("company", "Datax")],
    "machine learning remote": [_with("Machine learning"), _is("work_mode", "remote")],
    "ML engineer, work from home": [_with("Machine learning"), _is("work_mode", "remote")],
    "machne learning": [_with("Machine learning")],
    "München": [_in("Munich")],
    "muenchen": [_in("Munich")],
    "Köln oder München": [_in("Cologne", "Munich")],
    "den haag": [_in("The Hague")],
    "nurse new york": [_titled("Nurse"), _in("New York City")],
    "nurses uk": [_titled("Nurse"), _in("London")],
    "nurse in the Netherlands": [_titled("Nurse"), _is("country", "NL")],
    "Bayern": [_in("Munich")],
    "greater london bay area": [_in("London")],
    "nurse im Großraum München": [_titled("Nurse"), _in("Munich")],
    "area manager": [_titled("Area Manager")],
    "stage manager": [_titled("Stage Manager")],
    "junior stage managers": [_titled("Stage Manager"), _is("seniority", "junior")],
    "stage nurse": [_is("seniority", "intern"), _titled("Nurse")],
    "remote sensing": [_titled("Remote Sensing Analyst")],
    "senior level swe": [_titled("Software Engineer"), _is("seniority", "senior")],
    "nurse, no experience needed": [_titled("Nurse"), _is("seniority", "intern", "junior")],
    "I need a work visa": [_is("company", "Zorvanta")],
    "IND sponsor, don't speak Dutch": [_is("company", "Zorvanta"), _not(_is("language", "nl"))],
    "nurse without Dutch language requirement": [_titled("Nurse"), _not(_is("language", "nl"))],
    "amsterdm": [_in("Amsterdam")],
    "k8s": [_with("Kubernetes")],
    "kubernets": [_with("Kubernetes")],
    "golang": [_with("Go")],
    "go or rust": [_with("Go", "Rust")],
    "java": [_with("Java")],
    "javascript": [_with("JavaScript")],
    "nodejs": [_with("Node.js")],
    "c++": [_with("C++")],
    "C#/.NET": [_with("C#")],
    "R": [_with("R")],
    "powerbi": [_with("Power BI")],
    "pyhton sql": [_titled("Data Engineer")],
    "pyth": [_with("Python")],
    "frontend dev": [_titled("Front End Developer")],
    "Entwickler": [_titled("Softwareentwicklerin (m/w/d)", "Entwickler Steuerungen")],
    "legal secretaries": [_titled("Legal Secretary")],
    "sr. java developer": [_with("Java"), _is("seniority", "senior")],
    "entry-level developer hybrid": [_DEVELOPERS, _is("seniority", "junior"), _is("work_mode", "hybrid")],
    "internships köln": [_is("seniority", "intern"), _in("Cologne")],
    "part-time nurse": [_titled("Nurse"), _is("employment_types", ["part_time"])],
    "developer -senior": [_DEVELOPERS, _not(_is("seniority", "senior"))],
    "developer not java or c++": [_DEVELOPERS, _not(_with("Java", "C++"))],
    "visa sponsorship, no Dutch": [_is("company", "Zorvanta"), _not(_is("language", "nl"))],
    "english speaking jobs in germany": [_is("language", "en"), _is("country", "DE")],
    "nurse with relocation": [_titled("Nurse"), _is("description", TEXTS[0])],
    '"canteen serves"': [_is("description", TEXTS[1])],
    "nurse €60k+": [_titled("Nurse"), lambda job: (job.salary_max or 0) >= 60_000],
    "lunch or nurse in title": [_titled("Nurse")],
    "constructor": [_is("description", TEXTS[2])],
    "软件": [_titled("软件工程师")],
}


def expected(query):
    """Return the ids of the jobs that one of `QUERIES` must find."""
    return {job.id for job in JOBS if all(test(job) for test in QUERIES[query])}
