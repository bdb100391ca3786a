import pytest

from jobextract.derive import find_visa_sponsorship


@pytest.mark.parametrize(
    "text",
    [
        "Visa sponsorship is available for the right person.",
        "Perks:\n- Visa sponsorship\n- Free lunch",
        "We can sponsor your Skilled Worker visa.",
        "H-1B sponsorship available.",
        "Sponsorship available",
        "Visa sponsorship: Yes",
        "We are happy to sponsor international candidates.",
        "We help with your visa and your move.",
        "Relocation and visa support",
        "If you don't have a work permit, we will sponsor one.",
        "We sponsor visas at no cost to you.",
        "We do not pay for relocation but we do offer visa sponsorship.",
        "No degree needed and visa sponsorship is offered.",
        "We sponsor visas. However, we can't guarantee a visa for every role.",
        "We are a recognised sponsor with the IND.",
        "This role is eligible for visa sponsorship.",
        "We don't just sponsor visas, we also pay for flights.",
        "We'll take care of your work permit.",
        "Need a visa? We sponsor.",
        "Wir unterstützen dich beim Visum und beim Umzug.",
        "Wij bieden visumsponsoring.",
        "Nous proposons un parrainage de visa.",
    ],
)
def test_offers(text):
    assert find_visa_sponsorship(text).value == "offered"


@pytest.mark.parametrize(
    "text",
    [
        "No sponsorship.",
        "Sponsorship: No",
        "We can't sponsor visas.",
        "We are unable to sponsor at present.",
        "We cannot, for now, provide visa sponsorship.",
        "Sponsorship is not available for this post.",
        "Visa sponsorship unavailable",
        "Applicants who need sponsorship will not be considered.",
        "You have the right to work in Ireland without the need for sponsorship.",
        "Visa Sponsorship\nNo\nTravel\nYes",
        "Is visa sponsorship offered? No.",
        "This role is not eligible for immigration sponsorship.",
        "We do not sponsor or take over sponsorship of employment visas.",
        "We offer a pension, training and a gym, but no visa sponsorship.",
        "The firm does not hold a sponsor licence.",
        "We don't provide work permits.",
        "We are not able to assist with visas.",
        "Perks:\n- Visa support\nFor this vacancy we won't sponsor a visa.",
        "Leider können wir kein Visa-Sponsoring anbieten.",
        "Wij bieden geen visumsponsoring.",
        "Pas de parrainage de visa.",
        "You hold a valid work permit.",
        "Applicants must have full working rights.",
        "Must be a US citizen.",
        "Eine gültige Arbeitserlaubnis setzen wir voraus.",
    ],
)
def test_denials(text):
    assert find_visa_sponsorship(text).value == "not_offered"


@pytest.mark.parametrize(
    "text",
    [
        "Sell sponsorship packages for our trade fair.",
        "We will sponsor your security clearance.",
        "We are able to sponsor a security clearance for US citizens.",
        "Study sponsorship is available for the CPA.",
        "We offer sponsorship for professional qualifications.",
        "You provide reports to the trial sponsor.",
        "Employer-sponsored pension available to all residents.",
        "Will you need visa sponsorship?",
        "Tell us if you require visa sponsorship.",
        "Do you have the right to work in Ireland?",
        "We use E-Verify to confirm that you are authorized to work here.",
        "EU citizenship is a plus.",
        "Working holiday visa holders are welcome.",
        "Experience with visa sponsorship cases",
        "At Visa we offer a hybrid week.",
        "We provide payment terminals for Visa and Amex.",
        "Du får visa vad du kan.",
        None,
        float("nan"),
    ],
)
def test_says_nothing(text):
    assert find_visa_sponsorship(text) is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("We cannot consider people who need a visa.", "not_offered"),
        ("We only hire people who do not need sponsorship.", "not_offered"),
        ("Those who do not have a permit can get visa sponsorship.", "offered"),
        ("You must be eligible to work here. We can sponsor your visa.", "offered"),
        ("Nous ne parrainons aucun visa.", "not_offered"),
    ],
)
def test_whose_negation_it_is(text, answer):
    assert find_visa_sponsorship(text).value == answer
