import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobextract.extract.model_ads import verified_ads
from jobextract.extract.quotes import Quotable
from jobextract.llm.enrich.verify import MOST, Verifier
from jobextract.schema import Row

TEXT = """We restore church organs in Ghent.
- You’ll voice reed pipes with Tonewright and JavaScript.
- You know k8s, and show teamwork.
We give free choir lessons, but no company car.
We don't arrange a work permit. You must hold a valid visa. Later we handle your residence permit."""
ROW = Row(title="Organ Voicer", description=TEXT, company="Pipewell", language="en")
OPENING = "We restore church organs"


def outcome(field, value, quote, row=ROW, asked_about="", **more):
    verdict = Verifier().verify({field: {"value": value, "quote": quote, "confidence": 0.9} | more}, row, asked_about)
    return [claim.value for claim in verdict.claims] + [reason for _, reason in verdict.dropped]


@pytest.mark.parametrize(
    ("field", "value", "quote", "expected"),
    [
        ("skills", "tonewright", "you'll  voice reed pipes with Tonewright.", "Tonewright"),
        ("skills", "k8s", "You know k8s", "Kubernetes"),
        ("skills", "Rust", "You know Rust", "quote_not_in_ad"),
        ("skills", "Rust", "You know k8s", "not_in_quote"),
        ("skills", "Java", "Tonewright and JavaScript", "not_in_quote"),
        ("skills", "Java", "Tonewright and Java", "quote_not_in_ad"),
        ("skills", "Tonewright", "voice ... Tonewright", "quote_not_in_ad"),
        ("skills", "Tonewright", "", "no_quote"),
        ("skills", "teamwork", "show teamwork", "no_skill"),
        ("skills", ["Tonewright"], "Tonewright", "malformed"),
        ("benefits", "choir lessons", "free choir lessons", "choir lessons"),
        ("benefits", "Organ Voicer", "Organ Voicer", "no_benefit"),
        ("benefits", "company car", "company car", "denied"),
        ("tasks", "Rule the world", "- voice reed pipes", "voice reed pipes"),
        ("tasks", None, "Organ Voicer", "quote_is_title"),
        ("role", "trades", "Organ Voicer", "trades"),
        ("role", "wizardry", "Organ Voicer", "not_in_list"),
        ("role", "trades", "in", "quote_too_short"),
        ("title_en", "Organ Voicer", "Organ Voicer", "Organ Voicer"),
        ("title_en", "Chief Organ Voicer", "Organ Voicer", "words_not_in_ad"),
        ("title_en", "Organ Voicer", OPENING, "quote_not_in_title"),
        (
            "summary",
            "Voicing reed pipes of church organs in Ghent.",
            OPENING,
            "Voicing reed pipes of church organs in Ghent.",
        ),
        ("summary", "Restore church organs for 90,000 a year.", OPENING, "number_not_in_ad"),
        ("summary", "Restore church organs and reed pipes in Paris.", OPENING, "name_not_in_ad"),
        ("summary", "Enjoy unlimited holidays aboard a yacht.", OPENING, "words_not_in_ad"),
        ("summary", "Restore church organs, see https://x.example", OPENING, "malformed"),
        ("visa_sponsorship", "not_offered", "arrange a work permit", "not_offered"),
        ("visa_sponsorship", "offered", "arrange a work permit", "sentence_disagrees"),
        ("visa_sponsorship", "offered", "a valid visa", "sentence_disagrees"),
        ("visa_sponsorship", "not_offered", "a valid visa", "sentence_disagrees"),
        ("visa_sponsorship", "offered", "we handle your residence permit", "offered"),
        ("visa_sponsorship", "offered", "free choir lessons", "not_about_visas"),
    ],
)
def test_claim(field, value, quote, expected):
    assert outcome(field, value, quote) == [expected]


@pytest.mark.parametrize("confidence", [0.4, 7, None, "high", True])
def test_visa_wording_needs_confidence(confidence):
    assert outcome("visa_sponsorship", "offered", "your residence permit", confidence=confidence) == ["low_confidence"]


def test_a_translated_title_names_the_same_job():
    row = Row(title="Pflegefachkraft (m/w/d)", description="Wir pflegen.", language="de")
    assert outcome("title_en", "Registered Nurse", "Pflegefachkraft", row) == ["Registered Nurse"]
    assert outcome("title_en", "Data Engineer", "Pflegefachkraft", row) == ["another_job"]


def test_a_summary_keeps_nothing_that_only_another_copy_says():
    summary = "Restore church organs and voice reed pipes at night."
    assert outcome("summary", summary, OPENING) == [summary]
    assert outcome("summary", summary, OPENING, asked_about=TEXT + " Work at night.") == ["of_another_copy"]


def test_words_need_no_spaces_in_japanese():
    assert Quotable("弊社では旋盤加工の経験を求めます").quote("旋盤加工") == "旋盤加工"


def test_part_of_a_number_is_no_quote():
    assert [Quotable("Pay is 31,500 a year").quote(part) for part in ("is 31", "500 a year")] == [None, None]


passages = st.builds(lambda start, size: TEXT[start : start + size], st.integers(0, len(TEXT)), st.integers(0, 60))
anything = st.recursive(
    st.none() | st.floats() | st.text() | passages,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["value", "quote", "confidence", "title", "first_words", "last_words"]), inner
        )
    ),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from([*MOST, "ads"]), anything))
def test_whatever_the_answer_only_quoted_claims_remain(answer):
    whole = " ".join(f"{ROW.title} {TEXT}".split())
    assert all(claim.quote in whole for claim in Verifier().verify(answer, ROW).claims)
    assert all(ad["title"] in whole for ad in verified_ads(answer, TEXT)[0])
