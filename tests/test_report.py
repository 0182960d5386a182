"""One small study of the swarm paper on a modeller's axes, from its config to its page in real browsers."""

import re
import shlex
import shutil
import subprocess
import sys
import time
from urllib.parse import parse_qsl, unquote, urlsplit

import numpy as np
import pytest
from browsers import BROWSERS, browser
from click.testing import CliRunner
from matplotlib.collections import Collection
from selenium.webdriver import ActionChains, Keys
from workflows import Project, wait_until

import swarmcy
from swarmcy.cli import main
from swarmcy.plotting.page import picture_of
from swarmcy.plotting.regime_style import regime_key, regime_look
from swarmcy.studies.swarm_paper import evolution, figures
from swarmcy.studies.swarm_paper.claims import read_claims
from swarmcy.studies.swarm_paper.phase_figure import phase_figure
from swarmcy.studies.sweep.results import Tables

pytestmark = pytest.mark.xdist_group("report")
NAME = "<i>x</script>&"
CHOSEN = "#panels [aria-pressed=true]"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    grid = {"kappa": [2, 3], "agents": [30, 40], "hidden": [[4], [6]], "noise": [0, 0.02, 0.05]}
    without_order = {"reading": "literal", "kappa": 3, "agents": 100, "hidden": [4], "grid": {"noise": [0.9, 1]}}
    project = Project(
        tmp_path_factory.mktemp("a study"),
        paper=True,
        grid=grid,
        sweeps={NAME: {}, "=off": {"evolution": False}, "bare": without_order},
    )
    (project.folder / "more.yaml").write_text("replicates: 2")
    project.run("--configfile", "more.yaml", "--config", "measures={probes: box}", "steps=3000")
    return project


@pytest.fixture(scope="module", params=BROWSERS)
def window(request):
    with browser(request.param, reduced_motion=True) as tab:
        yield tab


@pytest.fixture
def tab(window, study):
    yield window.open(study.results / "report.html")
    assert not window.errors


def tables_of(study):
    inputs = {name: study.results / f"tables/{name}.csv" for name in ("runs", "summary", "bootstrap")}
    return inputs | {"study": study.results / "study.json"}


def addressed(study, tab):
    """The row of runs.csv that the page's address names."""
    runs = study.table().replace({"sweep": {"'=off": "=off"}})
    for name, value in parse_qsl(urlsplit(tab.driver.current_url).query):
        if name != "colour":
            runs = runs[runs[name] == (value if name == "sweep" else float(value))]
    [row] = runs.itertuples()
    return row


def assert_shows_only(study, tab, row):
    """The menus, the map, the words, the values and the film, which must be standing at its last frame."""
    name = f"κ = {row.kappa}, agents = {row.agents}, hidden = {row.hidden}, noise λ = {row.noise:g}"
    assert tab.each("#menus select", "e.value")[:2] == [row.sweep, str(row.kappa)]
    assert tab.each(CHOSEN, "e.title.replaceAll('\\u00a0', ' ').split(':')[0]") == [name]
    assert tab.text("#name") == f"{name}, replicate {row.replicate}"
    assert tab.text("#regime").startswith(row.regime)
    assert tab.each("#values dd")[:2] == [f"{row.fitness:.3g}", f"{row.polarization:.3g}"]

    run = swarmcy.run_of(row._asdict(), study.results)
    turns = np.exp(2j * np.pi * run.positions[-1] / run.settings.box)
    places = (np.angle(turns / turns.mean(axis=0)) / (2 * np.pi) + 0.5) * 640
    inked = """const pen = document.getElementById('swarm').getContext('2d');
        return arguments[0].map(([x, y]) => pen.getImageData(x - 4, 636 - y, 9, 9).data.some(Boolean))"""
    assert all(tab.run(inked, places.tolist()))
    assert not all(tab.run(inked, places[:, ::-1].tolist()))


def test_the_scorecard_has_every_claim_and_finds_controls_by_their_settings(study):
    card = study.table("scorecard").query("study == 'swarm' and sweep == @NAME").set_index("claim")
    assert card.index.tolist() == [claim.id for claim in read_claims()]
    assert not card.paper_setup.any()
    assert card.verdict.deep_nl_s == "not run"
    assert (card.fitted.nl_s, card.fitted.deep_nl_s, float(card.paper.nl_s)) == (True, False, -0.806)
    evolved, unevolved, _ = (rows.reset_index() for _, rows in study.table().groupby("sweep", sort=False))
    assert card.ours.evolution_linearises == pytest.approx(
        (evolved.nonlinearity_each - unevolved.nonlinearity_each).mean(), abs=1e-4
    )
    for claim, runs, column in (
        ("nl_s", evolved, "nonlinearity_mean"),
        ("unevolved_nl_s", unevolved, "nonlinearity_each"),
    ):
        ordered = runs[runs.regime != "uniform unpolarized"]
        assert card.ours[claim] == pytest.approx(ordered[column].corr(ordered.local_nematic, "spearman"), abs=1e-4)
    assert unevolved.sweep[0] == "'=off"  # no formula for a spreadsheet


@pytest.mark.parametrize("width", [1280, 390])
def test_the_first_screen_has_the_picture_of_the_claims(study, window, width):
    tab = window.open(study.results / "report.html", width=width)
    assert tab.on_screen("img[alt*='main claims']")
    assert tab.run("return document.documentElement.scrollWidth") <= width
    headlines = study.table("scorecard").query("sweep == @NAME and headline")
    for verdict, count in headlines.verdict.value_counts().items():
        assert re.search(rf"main claims, [^.]*{count} (is|are) {verdict}", tab.text("#answer"))
    holding = (headlines.held_low * headlines.paper.astype(float) > 0) & (headlines.held_low * headlines.held_high > 0)
    assert f"held fixed, it holds in {holding.sum() or 'none'}" in tab.text("#answer")
    for words in ("was chosen by comparing", "Steps: 3000 (the paper has 150000)", "Agents: 30, 40", "Local order"):
        assert words in tab.text("#answer")
    tab.run("document.querySelector('[data-verdict]').closest('tr').firstChild.scrollIntoView()")
    assert tab.on_screen("[data-verdict]")


def test_names_stay_text_and_nothing_is_fetched(tab):
    assert f"Sweep “{NAME}”" in tab.text("summary")
    assert tab.each("#menu-sweep option") == [NAME, "=off", "bare"]
    assert "x" not in "".join(tab.each("i"))
    assert all(source.startswith("data:") for source in tab.each("[src], link", "e.src ?? e.href"))
    assert all(tab.each("img", "e.naturalWidth"))


def test_the_choice_survives_a_menu_a_reload_back_and_a_link(study, tab, tmp_path):
    tab.click("#cell-3-2").click("#replicate-1").select("colour", "polarization")
    first = addressed(study, tab)
    tab.select("kappa", "3").select("sweep", "=off")
    row, link = addressed(study, tab), tab.driver.current_url
    assert (row.sweep, row.kappa, row.agents, row.hidden, row.noise, row.replicate) == ("=off", 3, 40, 6, 0.05, 1)
    assert_shows_only(study, tab, row)

    (tmp_path / "other.html").write_text("<p>Another page")
    tab.click("nav [href='#scorecard']").open(tmp_path / "other.html")
    for come_back in (tab.driver.back, tab.driver.refresh, tab.driver.back):
        assert_shows_only(study, tab.navigate(come_back), row)
        assert tab.each("#menu-colour", "e.value") == ["polarization"]
    assert_shows_only(study, tab.back().back(), first)

    tab.open(shutil.copy(study.results / "report.html", tmp_path / "sent.html"), link[link.index("?") :])
    assert_shows_only(study, tab, row)
    assert tab.on_screen("#swarm")
    tab.open(tmp_path / "sent.html", "?sweep=gone&noise=7&replicate=9&colour=<b>")
    assert_shows_only(study, tab, next(study.table().itertuples()))


def test_the_mouse_on_its_way_to_the_film_changes_nothing(study, tab):
    tab.click("#cell-0-1")
    for selector in ("#cell-1-1", "#cell-3-2", "#swarm"):
        ActionChains(tab.driver, duration=0).move_to_element(tab.find(selector)).perform()
        assert_shows_only(study, tab, addressed(study, tab))


def test_the_explorer_works_by_keyboard(study, tab):
    tab.run("document.getElementById('menu-kappa').focus()")
    tab.press(Keys.DOWN, Keys.TAB, Keys.TAB, Keys.UP, Keys.RIGHT, Keys.RIGHT, Keys.TAB, Keys.TAB, Keys.ENTER)
    row = addressed(study, tab)
    assert (row.kappa, row.agents, row.hidden, row.noise, row.replicate) == (3, 30, 6, 0.02, 1)
    assert_shows_only(study, tab, row)
    assert tab.run("return document.activeElement.id") == "replicate-1"


def test_on_a_phone_a_tap_shows_its_run_on_the_same_screen(study, window):
    tab = window.open(study.results / "report.html", width=390)
    for edge in ("end", "start"):
        tab.run("document.getElementById('cell-3-0').scrollIntoView({block: arguments[0]})", edge)
        tab.click("#cell-3-0")
        assert all(map(tab.on_screen, (CHOSEN, "#swarm", "#name", "#regime")))


def test_a_cell_has_a_stripe_for_each_replicate(study, tab):
    def stripes(cell):
        return re.findall(r"rgb\(.*?\)", tab.each(cell, "getComputedStyle(e).backgroundImage")[0])

    runs = study.table().query("sweep == @NAME")
    for row, colour in ((runs.fitness.idxmin(), "rgb(68, 1, 84)"), (runs.fitness.idxmax(), "rgb(253, 231, 37)")):
        run = runs.loc[row]
        query = "&".join(f"{axis}={run[axis]}" for axis in ("kappa", "agents", "hidden", "noise"))
        tab.open(study.results / "report.html", f"?{query.removesuffix('.0')}").select("colour", "fitness")
        assert stripes(CHOSEN)[-run.replicate] == colour
        assert f"{run.fitness:.3g}" in tab.text("#key")


def test_the_page_and_figure_2_count_the_same_patterns(study, tab):
    tables = Tables(**tables_of(study))
    runs = tables.of(sweep := tables.study.sweeps[0])
    drawn = [ax.get_title("right") for ax in phase_figure(runs, sweep).axes]
    shown = [text.split(": ")[1] for kappa in "23" for text in tab.select("kappa", kappa).each("#panels caption")]
    assert shown == drawn
    counts = runs.groupby(["kappa", "hidden", "replicate"]).regime.nunique().groupby(["kappa", "hidden"]).mean()
    assert [float(text.split()[0]) for text in shown] == counts.tolist()


def test_films_stand_still_for_reduced_motion_and_play_when_asked(study, tab):
    runs = study.table().query("sweep == @NAME")
    assert sorted(tab.each("#films a")) == sorted(set(runs.regime))
    tab.click("#films a")
    assert addressed(study, tab).regime == runs.regime.mode()[0]
    assert_shows_only(study, tab, addressed(study, tab))
    for canvas in ("#films canvas", "#swarm"):
        tab.run("document.querySelector(arguments[0]).scrollIntoView()", canvas)
        before = tab.each(canvas, "e.toDataURL()")
        time.sleep(0.2)
        assert tab.each(canvas, "e.toDataURL()") == before
        tab.run("document.querySelector('.pause').click()")
        wait_until(lambda: tab.each(canvas, "e.toDataURL()") != before, 10)  # noqa: B023
        tab.run("document.querySelector('.pause').click()")


def test_the_commands_work_outside_a_clone(study, tab, tmp_path, monkeypatch):
    tab.select("sweep", "=off").click("#cell-3-2").click("#replicate-1")
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, shlex.split(tab.text("#command"))[1:]).exit_code == 0
    stored = swarmcy.run_of(addressed(study, tab)._asdict(), study.results)
    np.testing.assert_equal(swarmcy.Run.load("run.npz").arrays(), stored.arrays())

    further = [shlex.split(command) for command in tab.each("#further ~ ul code")]
    assert sorted(words[2] for words in further) == ["audit", "gathering", "readings"]
    command = [sys.executable, "-m", *next(words for words in further if "audit" in words), "--dry-run"]
    plan = subprocess.run(command, cwd=study.folder, check=True, capture_output=True, text=True).stdout
    assert set(re.findall(r"(?m)^(?:local)?rule (\w+):", plan)) == {"audit_chapter", "report_page", "audit"}


def test_figures_and_tables_have_captions_and_lead_to_their_files(study, tab):
    for parts, ending in (("figure:has(img)", ".pdf"), (".table", ".csv")):
        for links in tab.each(parts, "[...e.querySelectorAll('a')].map(a => a.getAttribute('href'))"):
            assert links[0].endswith(ending)
            assert all((study.results / unquote(link)).is_file() for link in links)
    assert len(tab.each("figure:has(img)")) == sum(
        not picture_of(path).is_empty for path in study.results.glob("figures/**/*.png")
    )
    assert min(len(text.split()) for text in tab.each("figure:has(img) figcaption")) > 20
    assert not re.findall(r"\w+[_~]\w+", tab.text("figcaption, th, td:first-child"))


def test_a_value_is_rounded_once(study, tab):
    cells = tab.each("tr", "[...e.cells].map(cell => cell.textContent)")
    claims = [claim for claim in read_claims() if claim.source == "Table 2"]
    in_scorecard = [next(row[3] for row in cells if row[0].startswith(claim.text)) for claim in claims]
    in_table = [row[4] for row in cells if row[1:2] == ["Classes"]][: len(claims)]
    exact = study.table("table2").ours[: len(claims)]
    assert in_scorecard == in_table
    assert [float(text.split()[0].replace("−", "-")) for text in in_table] == [round(value, 3) for value in exact]


def test_a_sweep_without_kappa_or_order_has_no_empty_panel(study, tab, monkeypatch, tmp_path):
    drawn, inputs = [], tables_of(study)
    monkeypatch.chdir(study.folder)
    monkeypatch.setattr(figures, "save_figure", lambda figure, stem: drawn.append(figure))
    figures.draw_sweep([tmp_path], study.results / "work/details.json", "bare", **inputs)
    runs = study.table().query("sweep == 'bare'")
    drawn.append(evolution.evolution_figure(evolution.paired(runs, runs[:0])))
    assert sum(bool(figure.axes) for figure in drawn) == 3
    for ax in (ax for figure in drawn for ax in figure.axes if ax.axison):
        marks = [line.get_ydata() for line in ax.lines if line.get_transform() is ax.transData]
        marks += [path.vertices for each in ax.findobj(Collection) for path in each.get_paths()]
        assert any(np.isfinite(np.asarray(values, float)).any() for values in marks)
    assert "It needs more runs that are not disordered" in tab.text("figure:not(:has(img))")


def test_a_short_key_tells_all_regimes_apart():
    motions = ["round stationary", "round flowing", "elongated stationary"]
    motions += [f"elongated flowing {axis}" for axis in ("major", "minor", "ambiguous")]
    orders = ["unpolarized", "nematic", "polarized", "mixed"]
    labels = [f"{count} {order} {rest}" for count in ("single", "multiple") for order in orders for rest in motions]
    labels += [f"uniform {order}" for order in orders[:3]]
    assert len(set(map(regime_look, labels))) == len(labels) == 51
    assert [len(entries) for entries in regime_key(labels).values()] == [5, 3, 5, 2]
