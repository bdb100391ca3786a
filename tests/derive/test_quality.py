import pytest

from jobextract.derive import find_description_quality

AD = "You plan the routes of twelve vans and keep their drivers informed. "


@pytest.mark.parametrize(
    ("text", "quality"),
    [
        (AD * 20, "clean"),
        ("You know JavaScript, TypeScript, PowerPoint, LinkedIn and GitHub. " * 9, "clean"),
        (AD * 8 + "We use cookies on this site.", "clean"),
        ("Cook wanted for weekends", "clean"),
        (AD + "We offer lunch and much more...", "clean"),
        (AD + "You know vans, lorries, trailers…", "clean"),
        (AD + "Visit our site to read more.", "clean"),
        (("- Plan the routes\n" * 40)[:499] + "x", "clean"),
        (None, "missing"),
        (float("nan"), "missing"),
        ("n/a", "missing"),
        ("No description available for this job.", "missing"),
        (AD + "You will also...", "truncated"),
        (AD + "Read more", "truncated"),
        ((AD * 20)[:499] + "x", "truncated"),
        ("Your dutiesPlan the routesCall the drivers.Keep the recordsOrder fuel", "glued"),
        ("We use cookies to improve this site. Accept all cookies", "wall"),
        ("Sign in to view this job. Forgot password?", "wall"),
        ("Bitte aktivieren Sie JavaScript, um fortzufahren.", "wall"),
    ],
)
def test_quality(text, quality):
    assert find_description_quality(text).value == quality
