import pytest

from jobextract.derive import find_agency, find_role, find_seniority, list_roles
from jobextract.derive.roles import Role
from jobextract.derive.title_rules import ANY_TECH, TitleRules
from jobextract.util.errors import JobextractError


def test_our_job_nouns_name_only_listed_roles():
    rules = TitleRules(None)
    for head in rules.heads.values():
        named = {
            head.role,
            head.tech_role,
            head.silent_role,
            *(head.takes or ()),
            *head.becomes,
            *head.becomes.values(),
        }
        assert named - {None, ANY_TECH} <= set(rules.families)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_file_extends_and_overrides(tmp_path, encoding):
    (tmp_path / "roles.toml").write_text(
        '[roles.beekeeping]\nnames = ["Beekeeper", "*imker"]\n'
        '[roles.retail]\nnames = "barista"\n'
        "[roles.business_analysis]\ntech = false\n"
        '[levels.senior]\nterms = "principal"\n',
        encoding,
    )
    folder = str(tmp_path)
    roles = [find_role(title, None, folder).value for title in ("Stadtimkerin", "Barista", "Cashier")]
    assert roles == ["beekeeping", "retail", "retail"]
    assert find_role("Barista").value == "hospitality"
    assert Role("beekeeping", "Beekeeping", False) in list_roles(folder)
    assert Role("business_analysis", "Business and systems analysis", False) in list_roles(folder)
    assert find_seniority("Principal Analyst", None, folder).value == "senior"


def test_a_users_nearby_words_extend_ours(tmp_path):
    (tmp_path / "nearby.toml").write_text('[company]\nagency = "Brindle"\n')
    assert find_agency("Brindle & Co") is None
    assert find_agency("Brindle & Co", None, str(tmp_path)).value == "agency"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("roles.toml", "[roles.x\n", "line 1"),
        ("roles.toml", '[roles.x]\nnmes = "a"\n', "nmes"),
        ("roles.toml", '[heads.x]\nterms = "a"\nrole = "nope"\n', "no role 'nope'"),
        ("roles.toml", '[levels.boss]\nterms = "a"\n', "no level 'boss'"),
        ("nearby.toml", '[company]\nagent = "a"\n', "company.agent"),
    ],
)
def test_a_faulty_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(JobextractError, match=f"{name}.*{cause}"):
        find_role("Buyer", None, str(tmp_path)), find_agency("Brindle", None, str(tmp_path))
