import zipfile

import pytest
from click.testing import CliRunner
from openpyxl import Workbook

from jobextract.derive.occupation_model import NO_OCCUPATION, OccupationModel, load_model
from training import occupations

GROUPS = {"5": "Service", "51": "Personal", "512": "Cooks", "5120": "Cooks", "513": "Waiters", "5131": "Waiters"}


def test_the_written_titles_cover_every_unit_group_with_known_codes():
    codes, names = {code for _, codes, _ in occupations.written_titles() for code in codes}, load_model().names
    assert codes <= set(names)
    assert {code for code in names if code.isdigit() and len(code) == 4} <= {code[:4] for code in codes}


@pytest.mark.slow
def test_the_command_turns_publishers_files_into_a_model_that_loads(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "esco.zip", "w") as download:
        groups = "".join(f"isco/C{code},{code},{name}\n" for code, name in GROUPS.items())
        download.writestr("ISCOGroups_en.csv", "conceptUri,code,preferredLabel\n" + groups)
        header = "conceptUri,iscoGroup,preferredLabel,altLabels,code\n"
        download.writestr(
            "occupations_en.csv", header + 'a,5120,cook,"grill hand\nfryer",5120.1\nb,5131,waiter,,5131.1'
        )
        download.writestr("occupations_de.csv", header + "a,5120,Koch/Köchin,,5120.1\nb,5131,Kellner,,5131.1")
    arguments = [str(tmp_path), "--out", str(tmp_path / "model")]
    assert "Occupation Data.xlsx" in CliRunner().invoke(occupations.main, arguments).output

    book = Workbook()
    for row in (["O*NET-SOC Code", "Title"], ["35-2014.00", "Cooks"], ["35-3031.00", "Waiters"]):
        book.active.append(row)
    book.save(tmp_path / "Occupation Data.xlsx")
    written = [("厨师", ("5120.1", "35-2014"), "zh"), ("急招", (NO_OCCUPATION,), "zh")]
    monkeypatch.setattr(occupations, "written_titles", lambda: written)
    monkeypatch.setattr(occupations, "BITS", 12)
    assert CliRunner().invoke(occupations.main, arguments, catch_exceptions=False).exit_code == 0
    model = OccupationModel(tmp_path / "model")
    assert [found[0][0] for found in model.rank(["Köchin", "Kellner", "厨师"], "isco")] == ["5120", "5131", "5120"]
    assert next(model.rank(["厨师"], "soc"))[0][0] == "35-2014"
