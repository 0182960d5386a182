"""Sample sheets, the comparison of treatments, and their page."""

import re
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scenes import as_xy
from scipy import stats

from swarmcy.errors import UserError
from swarmcy.measures.analyze import analyze
from swarmcy.measures.descriptors import Method
from swarmcy.plotting.summary import FIGURES
from swarmcy.studies.recordings import jobs
from swarmcy.studies.recordings.comparison import comparable_sightings, compare, equalize
from swarmcy.studies.recordings.jobs import analyze_sample, report_samples
from swarmcy.studies.recordings.plan import REPORT_FILES, SAMPLE_FILES
from swarmcy.studies.recordings.sample_sheet import read_samples
from swarmcy.swarm.simulate import simulate
from swarmcy.tracks.sources import read_tracks

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def rng():
    return np.random.default_rng(3)


@pytest.fixture
def school(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    read_tracks(shoal(rng)).to_csv("school.csv", index=False)


def shoal(rng, spread=1.5, lost=0.0, frames=40):
    """Twelve fish whose headings scatter about one direction, by an amount that varies between shoals."""
    headings = rng.uniform(0, 7) + rng.normal(0, spread * rng.uniform(0.95, 1.05), (frames, 12))
    positions = as_xy(rng.normal(0, 5, (12, 2)) @ [1, 1j] + 0.3 * np.exp(1j * headings).cumsum(axis=0))
    return np.where(rng.random((frames, 12, 1)) < lost, np.nan, positions)


def measured(shoals, **options):
    """The values as recorded, and at equal numbers."""
    analyses = [analyze(each, only="polarization,speed", **options) for each in shoals]
    recordings = [(comparable_sightings(each), Method(None, 6)) for each in analyses]
    return pd.DataFrame(each.summary for each in analyses), equalize([lambda each=each: each for each in recordings])[0]


def test_losing_a_third_of_the_positions_makes_no_effect(rng):
    treatments = pd.Series(["whole", "lossy"] * 100)
    raw, equal = measured(shoal(rng, lost=(name == "lossy") / 3) for name in treatments)
    studies = np.arange(200).reshape(-1, 10)

    def found(values):
        return np.mean([compare(values.loc[rows], treatments[rows]).p < 0.05 for rows in studies], axis=0)

    assert found(raw[["polarization"]]) > 0.8
    assert found(equal).mean() < 0.07
    assert found(equal).max() <= stats.binom.ppf(0.999, len(studies), 0.05) / len(studies)
    assert compare(equal, treatments).p_holm.min() > 0.01  # nor is there a slight one, which 200 recordings would show


@pytest.mark.parametrize("options", [{"fill_gaps": 3}, {"smooth": 3}])
def test_filling_and_smoothing_do_not_turn_losses_into_an_effect(rng, options):
    treatments = pd.Series(["whole", "lossy"] * 20)
    raw, equal = measured((shoal(rng, lost=(name == "lossy") / 5) for name in treatments), **options)
    assert compare(raw[["speed"]], treatments).p[0] < 1e-6
    assert compare(equal, treatments).p_holm.min() > 0.01


def test_runs_are_compared_by_their_own_values():
    analyses = [analyze(simulate(agents=20, steps=60, seed=seed)) for seed in (1, 2)]
    methods = [Method(each.run.settings.box, each.run.settings.kappa) for each in analyses]
    recordings = zip(map(comparable_sightings, analyses), methods, strict=True)
    values, _ = equalize([lambda each=each: each for each in recordings])
    assert values.to_numpy() == pytest.approx(
        pd.DataFrame(each.summary for each in analyses)[values.columns].to_numpy()
    )


def test_the_comparison_is_welchs(rng):
    values = pd.DataFrame({"a": rng.normal(size=12) * np.arange(12), "constant": 1.0})
    values.loc[0, "a"] = np.nan
    table = compare(values, pd.Series([*"zzzzzzzyyyyx"])).set_index(["quantity", "treatment", "reference"])
    theirs, ours = stats.ttest_ind(values.a[7:11], values.a[1:7], equal_var=False), table.loc["a", "y", "z"]
    assert [ours.low, ours.high, ours.p] == pytest.approx([*theirs.confidence_interval(), theirs.pvalue])
    assert (ours.n, ours.reference_n, table.p.count()) == (4, 6, 1)  # one recording, or no spread, allows no test
    assert table.difference["a", "x", "y"] == pytest.approx(values.a[11] - values.a[7:11].mean())


def report(sheet):
    Path("sheet.csv").write_text(sheet)
    samples = {f"é-{number}": sample for number, sample in enumerate(read_samples(Path("sheet.csv")))}
    for folder, sample in samples.items():
        analyze_sample([Path("out", folder, file) for file in SAMPLE_FILES], sample.model_dump())
    fields = {folder: sample.model_dump() for folder, sample in samples.items()}
    report_samples([Path("out", file) for file in REPORT_FILES], [], fields)
    assert {path.name for path in Path("out/é-0").iterdir()} == set(SAMPLE_FILES)
    assert {path.name for path in Path("out").glob("*.*")} == set(REPORT_FILES)
    return Path("out/report.html").read_text(encoding="utf-8")


def test_a_planted_effect_is_found_despite_losses(rng, school, monkeypatch):
    def blank_figures(analysis, name, prefix):
        for ending in FIGURES:
            Image.new("RGB", (1, 1)).save(prefix + ending, "png")

    monkeypatch.setattr(jobs, "save_figures", blank_figures)  # they take most of the time, and the next test has them
    for number in range(3):
        np.save(f"fed{number}.npy", shoal(rng, lost=1 / 3, frames=150))
        np.save(f"hungry{number}.npy", shoal(rng, spread=0.8, frames=150))
    page = report("files,treatment,fps\nfed*.npy,fed,25\nhungry*.npy,hungry,")
    table = pd.read_csv("out/comparisons.csv", index_col="quantity")
    assert table.p_holm.polarization < 0.05
    assert 0 < table.low.polarization < table.difference.polarization < table.high.polarization
    assert "Polarization is higher in <b>hungry</b>" in page
    assert (
        "speed" not in table.index and "not compared: speed" in page
    )  # it is per second in one, per frame in the other
    links = {unquote(link) for link in re.findall(r'href="(?!#|data:)([^"]*)"', page)}
    assert all(Path("out", link).is_file() for link in links)
    assert links >= {name for name in REPORT_FILES if name.endswith((".csv", ".pdf"))}


def test_a_lone_animal_is_reported_and_text_stays_text(rng, school):
    np.save("alone.npy", shoal(rng)[:, :1])
    page = report("name,files,treatment\n../<i>$(a)$,school.csv,=1+1\nalone,alone.npy,<i>")
    row, _ = pd.read_csv("out/recordings.csv").itertuples()
    assert (row.treatment, row.polarization) == ("'=1+1", pytest.approx(analyze("school.csv").summary["polarization"]))
    assert "&lt;i&gt;$(a)$" in page
    assert "No difference could be tested" in page
    assert not re.search("<i>|https?://", page)


def test_a_refusal_says_how_a_sheet_gives_its_option(rng, school):
    np.save("deep.npy", rng.normal(size=(20, 3, 3)).cumsum(axis=0))
    with pytest.raises(UserError, match=r"sample 'deep'.*--plane xy.*is a column"):
        report("files\ndeep.npy")


def test_a_sample_sheet_as_excel_saves_it(school):
    Path("sheet.csv").write_bytes(
        "Étude;;\r\n\r\nFile;Frame rate;Condition;Tank;Leave out;smooth\r\n"
        ".\\sch*.csv;29,97; témoin ;NA;3,7;NA\r\n;;;;\r\n".encode("cp1252")
    )
    (sample,) = read_samples(Path("sheet.csv"))
    assert (sample.name, sample.files, sample.options) == (
        "school",
        ["school.csv"],
        {"fps": "29.97", "leave_out": "3,7"},
    )
    assert sample.labels == {"treatment": "témoin", "Tank": "NA"}


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("name,fps\na,3", "no column is called 'files'"),
        ("files,arnea\nschool.csv,", "did you mean 'arena'"),
        ("files,fps\nschool.csv,3\nshoal.csv,3", "line 3: there is no file shoal.csv"),
        ("files,fps\nschool.csv,fast", "line 2: fps = 'fast'"),
        ("files;fps\nschool.csv;1,000", "thousands or decimals"),
        ("files;box\nschool.csv;20,30", "write 20.30 or 20.0,30.0"),
        ("files,treatment\nschool.csv,10 mM\nschool.csv,10mM", "or spacing"),
        ("files,treatment\nschool.csv,Fed\nschool.csv,fed", "only in letter case"),
        ("files,arena\nschool.csv,circle:0,0,9", "put quotes"),
    ],
)
def test_a_bad_sample_sheet_is_refused(school, sheet, message):
    Path("sheet.csv").write_text(sheet)
    with pytest.raises(UserError, match=message):
        read_samples(Path("sheet.csv"))
