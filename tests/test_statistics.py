"""Correlations, intervals, counts and verdicts, against other libraries and planted truths."""

import dataclasses

import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats

import swarmcy
from swarmcy.stats import bootstrap
from swarmcy.stats.claims import INCONCLUSIVE, NOT_REPRODUCED, REPRODUCED, Claim
from swarmcy.stats.correlations import partial_correlation
from swarmcy.stats.student import mean
from swarmcy.studies.swarm_paper.correlations import (
    ALL_AXES,
    CLASSES,
    LARGE_CLASSES,
    OTHERS,
    add_intervals,
    correlate,
    look_up,
    ordered_runs,
)
from swarmcy.studies.swarm_paper.phase_field import interpolate, label_field
from swarmcy.studies.swarm_paper.summary import BY_KAPPA, statistic, summarise
from swarmcy.studies.sweep.captions import axis_roles
from swarmcy.studies.sweep.details import run_details
from swarmcy.studies.sweep.names import DESCRIPTORS, NL, PAIR, PSI, A, C, S
from swarmcy.studies.sweep.patterns import count_patterns, label_repeats, usual_regimes

AXES = ["kappa", "noise"]


def claim(paper=None, sign=None):
    return Claim(id="", text="", source="", paper=paper, sign=sign)


def planted(seed=0, replicates=1):
    """NL and S follow κ, though not monotonically, and nothing else; C and ψ share a cause of their own."""
    rng = np.random.default_rng(seed)
    runs = pd.MultiIndex.from_product([range(replicates), range(1, 10), np.arange(40) / 40], names=["replicate", *AXES])
    runs = runs.to_frame(index=False).assign(condition=np.tile(np.arange(360), replicates))
    wave, cause, noise = np.sin(runs.kappa), rng.normal(size=len(runs)), rng.normal(size=(8, len(runs)))
    return runs.assign(
        **dict.fromkeys([*BY_KAPPA, "fitness_change", "shared_fitness_change"], 0.0)
        | {f"{NL}_mean": -3 * wave + noise[0], S: (3 * wave + noise[1]).round(1), f"{C}_mean": cause + noise[2]}
        | {PSI: cause + noise[3], A: noise[4], PAIR: noise[5], f"{NL}_each": noise[6], f"{C}_each": noise[7]},
        regime=rng.choice([*"abcdefghijkl", "rare", "uniform unpolarized"], len(runs), p=[*[0.07] * 12, 0.01, 0.15]),
    )


@pytest.fixture(scope="module")
def runs():
    runs = planted()
    runs.loc[:4, PSI] = np.nan
    return runs


@pytest.fixture(scope="module")
def table(runs):
    return add_intervals(correlate(runs, AXES), runs, AXES, 3000)


@pytest.mark.parametrize("method", ["spearman", "pearson"])
def test_correlations_agree_with_pandas_and_pingouin(runs, table, method):
    rows = runs[runs.regime != "uniform unpolarized"].dropna().rename(columns={f"{NL}_mean": NL, f"{C}_mean": C})
    for ours in table.query("estimator == 'mean' and method == @method and sample == 'runs'").itertuples():
        others = [name for name in DESCRIPTORS if name not in (ours.x, ours.y)]
        if ours.given == "nothing":
            assert ours.value == pytest.approx(rows[ours.x].corr(rows[ours.y], method))
        elif ours.given in (OTHERS, *others):
            given = others if ours.given == OTHERS else [ours.given]
            assert ours.value == pytest.approx(
                pingouin.partial_corr(rows, ours.x, ours.y, given, method=method).r.iloc[0]
            )
        assert (ours.n, ours.left_out) == (len(rows), 360 - len(rows))
    groups = rows.groupby("regime")
    means = groups[[NL, S]].mean()
    for sample, chosen in ((CLASSES, means), (LARGE_CLASSES, means[groups.size() >= 5])):
        assert look_up(table, NL, S, "mean", sample=sample, method=method).value == pytest.approx(
            chosen.corr(method).iloc[0, 1]
        )
    within = rows[rows.kappa == 4]
    assert look_up(table, C, PSI, "mean", sample="kappa=4").value == pytest.approx(
        within[C].corr(within[PSI], "spearman")
    )


def test_holding_the_axes_fixed_removes_a_confound_and_keeps_a_real_effect(table):
    assert look_up(table, NL, S, "mean").high < -0.7
    for given in ("kappa", ALL_AXES):
        confounded, real = look_up(table, NL, S, "mean", given=given), look_up(table, C, PSI, "mean", given=given)
        assert confounded.low < 0 < confounded.high
        assert abs(confounded.value) < 0.12
        assert 0.25 < real.low < real.value < real.high


def test_each_resample_is_ranked_afresh():
    rng = np.random.default_rng(1)
    values, levels = rng.normal(size=(70, 4)), rng.integers(4, size=(70, 2))
    values[:, ::2] = values[:, ::2].round(1)  # two variables with ties and two without
    counts = next(bootstrap.resample_counts(np.arange(70), 20))
    plain, held = bootstrap.Ranks(values, [levels]).covariances(counts)
    pearson = bootstrap.Moments(values).covariances(counts)
    for b, column in enumerate(counts.T):
        rows = np.repeat(np.arange(70), column.astype(int))
        sample = pd.DataFrame(values[rows], columns=[*"wxyz"])
        with_levels = sample.rank().join(
            pd.get_dummies(pd.DataFrame(levels[rows].astype(str)), drop_first=True, dtype=float)
        )
        for ours, expected in [
            (bootstrap.correlations_from(plain, 0, 1), stats.spearmanr(sample.w, sample.x).statistic),
            (bootstrap.correlations_from(plain, 0, 1, [2, 3]), sample.rank().pcorr().loc["w", "x"]),
            (bootstrap.correlations_from(pearson, 0, 1, [2, 3]), sample.pcorr().loc["w", "x"]),
            (bootstrap.correlations_from(held, 0, 1), with_levels.drop(columns=["y", "z"]).pcorr().loc["w", "x"]),
        ]:
            assert ours[b] == pytest.approx(expected, abs=1e-5)
        for ours, values_, covariates, factors in [
            (bootstrap.correlations_from(pearson, 0, 1, [2]), sample, ["y"], levels[rows, :0]),
            (bootstrap.correlations_from(plain, 0, 1, [2, 3]), sample.rank(), ["y", "z"], levels[rows, :0]),
            (bootstrap.correlations_from(held, 0, 1, [3]), sample.rank(), ["z"], levels[rows]),
        ]:
            by_statsmodels, _ = partial_correlation(values_, "w", "x", covariates, factors)
            assert ours[b] == pytest.approx(by_statsmodels, abs=1e-5)


def test_a_variable_that_the_given_ones_decide_has_no_partial_correlation():
    levels = np.arange(40)[:, None] % 4
    values = pd.DataFrame({"x": levels[:, 0] ** 2.0, "y": np.random.default_rng(0).normal(size=40)})
    for pair in ("xy", "yx"):
        value, reason = partial_correlation(values, *pair, [], np.hstack([levels, levels]))
        assert (np.isnan(value), reason) == (True, "x does not vary with the rest held fixed")


def test_ranks_do_not_overflow_in_a_long_table():
    values = np.random.default_rng(1).normal(size=(20_000, 2)).cumsum(axis=1)
    counts = next(bootstrap.resample_counts(np.arange(len(values)), 1))
    expected = stats.spearmanr(np.repeat(values, counts[:, 0], axis=0)).statistic
    [covariances] = bootstrap.Ranks(values).covariances(counts)
    assert bootstrap.correlations_from(covariances, 0, 1) == pytest.approx(expected, abs=1e-4)


def test_intervals_agree_with_scipy(runs, table):
    rows = ordered_runs(runs, "mean")

    def spearman(x, y, axis):
        return stats.pearsonr(stats.rankdata(x, axis=axis), stats.rankdata(y, axis=axis), axis=axis).statistic

    theirs = stats.bootstrap((rows[C], rows[PSI]), spearman, paired=True, method="percentile", n_resamples=3000, rng=1)
    ours = look_up(table, C, PSI, "mean")
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.008)


def test_intervals_cover_the_truth_when_replicates_are_alike():
    rng, covered, trials = np.random.default_rng(2), np.zeros(2), 400
    units = np.tile(np.arange(120), 3)
    truth = 6 / np.pi * np.arcsin(0.5 / 2)  # Spearman's ρ of a normal pair with r = 0.5
    for _ in range(trials):
        values = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], 120)[units]
        draws = bootstrap.Ranks(values).covariances(next(bootstrap.resample_counts(units, 400)))[0]
        low, high = bootstrap.percentile_interval(bootstrap.correlations_from(draws, 0, 1))
        _, mean_low, mean_high = bootstrap.means_with_intervals(pd.DataFrame(values), pd.Series(units), 400).iloc[0]
        covered += [low < truth < high, mean_low < 0 < mean_high]
    assert covered / trials == pytest.approx([0.95, 0.95], abs=0.03)


def test_copies_of_a_run_do_not_narrow_its_intervals(runs, table):
    copies = pd.concat([runs.assign(replicate=i) for i in range(4)], ignore_index=True)
    ours, single = (look_up(t, C, PSI, "mean") for t in (add_intervals(correlate(copies, []), copies, [], 2000), table))
    assert (ours.low, ours.high) == pytest.approx((single.low, single.high), abs=0.012)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda runs: runs[:1], "needs 4 rows"),
        (lambda runs: runs.assign(regime="uniform unpolarized"), "has 0"),
        (lambda runs: runs.assign(**{S: 1.0}), "local_nematic does not vary"),
        (lambda runs: runs.assign(**{S: np.nan}), "local_nematic is undefined"),
        (lambda runs: runs[10:19].assign(regime="a"), "too few rows for an interval"),
    ],
)
def test_what_cannot_be_supported_is_missing_with_its_reason(runs, change, reason):
    small = change(runs)
    answer = look_up(add_intervals(correlate(small, []), small, [], 100), NL, S, "mean")
    assert np.isnan(answer.low)
    assert reason in answer.reason


def test_counts_are_per_replicate():
    runs = pd.DataFrame({"replicate": [0, 0, 1, 1, 2, 2], "condition": [0, 1] * 3, "kappa": 2, "regime": [*"abbcbd"]})
    assert count_patterns(runs, ["kappa"]).patterns.tolist() == [2, 2, 2]
    assert label_repeats(runs).tolist() == [1 / 3, 0]
    assert usual_regimes(runs).regime.tolist() == ["b", "b"]


@pytest.mark.parametrize(("peak", "expected"), [(6, REPRODUCED), (3, NOT_REPRODUCED), (None, NOT_REPRODUCED)])
def test_a_planted_peak_in_the_pattern_counts_is_found(peak, expected):
    runs = planted(replicates=3)
    runs["regime"] = np.where(runs.kappa == peak, runs.regime, runs.regime.where(runs.regime.isin(["a", "rare"]), "b"))
    summary = summarise(runs, ["kappa"], 500).set_index(["statistic", "within"])
    assert claim(sign=1).verdict(*summary.loc["peak_kappa", "all"][["low", "high"]]) == expected
    counts = runs[runs.kappa == 6].groupby("replicate").regime.nunique()
    assert summary.loc["patterns", "kappa=6"].value == counts.mean()


@pytest.mark.parametrize(
    ("axis", "counts", "lead"),
    [
        ("noise", {0: 5, 0.05: 3, 0.1: 4, 0.2: 2}, -1),
        ("noise", {0: 1, 0.1: 4, 0.2: 2}, 2),
        ("fov", {1: 5, 2: 1, 3: 2, 4: 3}, 2.5),
    ],
)
def test_a_peak_is_the_lead_of_the_levels_that_the_paper_names(axis, counts, lead):
    levels, regimes = zip(*((level, str(i)) for level, count in counts.items() for i in range(count)), strict=True)
    runs = planted()[: len(levels)].assign(**{axis: levels}, regime=regimes)
    assert summarise(runs, [axis], 100).set_index("statistic").value[f"peak_{axis}"] == lead


def test_a_rising_fitness_curve_has_a_positive_change():
    curves = {"fitness_curve": np.repeat([1.0, 2, 3, 4], 5), "shared_fitness_curve": np.ones(20)}
    summary = run_details(dataclasses.replace(swarmcy.simulate(steps=10), **curves))
    assert (summary["fitness_change"], summary["shared_fitness_change"]) == (0.25, 0)
    assert (summary["curve_steps"][-1], summary["fitness_curve"][-1]) == (6000, 4)


def test_summary_counts_disorder_classes_and_named_regimes():
    labels = ["uniform unpolarized", "uniform polarized", "single round unpolarized stationary", "uniform unpolarized"]
    runs = planted()[:4].assign(regime=labels, local_nematic=0.6, local_nematic_chance=0.5)
    summary = summarise(runs, [], 100).query("within == 'all'").set_index("statistic").value
    assert summary[["disordered_runs", "classes", "figure2_regimes", "figure3_regimes"]].tolist() == [2, 2, 2, 4]
    assert summary.local_nematic_excess == pytest.approx(0.1)


@pytest.mark.parametrize("replicates", [1, 3])
def test_the_count_of_disordered_runs_varies_by_the_seed_and_not_by_the_grid(replicates):
    chances, rng, runs = (
        np.tile(stats.norm.cdf(np.arange(40), 25, 3), 9),
        np.random.default_rng(0),
        planted(0, replicates),
    )
    ours = []
    for _ in range(40):
        runs["regime"] = np.where(rng.random(len(runs)) < chances[runs.condition], "uniform unpolarized", "a")
        ours.append(statistic(summarise(runs.assign(kappa=1), [], 100), "disordered_runs"))
    ours = pd.DataFrame(ours)
    assert ((ours.low < chances.sum()) & (chances.sum() < ours.high)).mean() >= 0.9
    assert (ours.high - ours.low).mean() < 1.3 * 2 * 1.96 * np.sqrt((chances * (1 - chances)).sum() / replicates)


@pytest.mark.parametrize(
    ("paper", "sign", "interval", "verdict", "sign_holds"),
    [
        (-0.8, -1, (-0.9, -0.7), REPRODUCED, "yes"),
        (-0.8, -1, (-0.75, -0.69), INCONCLUSIVE, "yes"),
        (-0.8, -1, (-1, -0.55), INCONCLUSIVE, "yes"),
        (-0.8, -1, (-0.03, -0.01), NOT_REPRODUCED, "yes"),
        (-0.8, -1, (-0.9, 0.2), INCONCLUSIVE, "unclear"),
        (-0.8, -1, (0.1, 0.3), NOT_REPRODUCED, "no"),
        (-0.8, -1, (np.nan, np.nan), INCONCLUSIVE, "unclear"),
        (None, 1, (0.01, 0.2), REPRODUCED, "yes"),
        (None, 1, (-0.1, 0.2), INCONCLUSIVE, "unclear"),
        (None, -1, (0.01, 0.2), NOT_REPRODUCED, "no"),
        (None, 0, (0, 0.1), REPRODUCED, ""),
        (None, 0, (-0.093, 0.245), INCONCLUSIVE, ""),
        (None, 0, (0.4, 0.6), NOT_REPRODUCED, ""),
        (762, None, (740, 830), REPRODUCED, ""),
        (762, None, (860, 904), NOT_REPRODUCED, ""),
    ],
)
def test_verdicts_follow_the_written_rules(paper, sign, interval, verdict, sign_holds):
    row = claim(paper, sign).judged(np.mean(interval), *interval)
    assert (row["verdict"], row["sign_holds"]) == (verdict, sign_holds)


@pytest.mark.parametrize("spread", [0.02, 0.1, 0.5])
def test_a_claim_that_is_just_false_is_reproduced_at_most_once_in_twenty(spread):
    rng = np.random.default_rng(0)
    trials = pd.Series(rng.normal(0, spread, 20_000)).groupby(np.arange(20_000) // 20)
    _, lows, highs = mean(trials)

    def reproduced(paper, sign, truth):
        verdicts = map(claim(paper, sign).verdict, lows + truth, highs + truth)
        return np.mean([verdict == REPRODUCED for verdict in verdicts])

    assert max(reproduced(0.6, 1, 0.701), reproduced(None, 0, -0.101), reproduced(None, 1, -0.001)) <= 0.05
    assert (reproduced(0.6, 1, 0.6) > 0.9) == (spread <= 0.1)


def test_a_correlation_that_is_just_false_is_reproduced_at_most_once_in_twenty():
    rng, units, verdicts = np.random.default_rng(3), np.arange(500), []
    false = claim(6 / np.pi * np.arcsin(0.5 / 2) + 0.101, 1)
    for _ in range(100):
        ranks = bootstrap.Ranks(rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], len(units)))
        draws = bootstrap.correlations_from(ranks.covariances(next(bootstrap.resample_counts(units, 300)))[0], 0, 1)
        verdicts.append(false.verdict(*bootstrap.percentile_interval(draws)))
    assert verdicts.count(REPRODUCED) <= 5


def test_the_phase_field_keeps_each_points_label_and_passes_through_related_ones():
    observed = ["single round polarized", "multiple round nematic", "single elongated nematic", "single round nematic"]
    labels = np.array([observed[:2], [observed[2], observed[2]]], object)
    field = label_field(labels, observed, 22, 22)
    assert field[5::11, 5::11].tolist() == [[0, 1], [2, 2]]
    assert field[9, 10] == 3  # no point has it, but most of its words are near
    np.testing.assert_allclose(interpolate(np.array([[[0.0], [4.0]]]), 1, 4).ravel(), [0, 1, 3, 4])


def test_axes_take_their_places_on_the_phase_map():
    paper = {"y": "noise", "x": "fov", "columns": "omega", "rows": "kappa"}
    assert axis_roles({"kappa": 9, "fov": 4, "omega": 4, "noise": 21, "agents": 2}) == paper
    assert axis_roles({"agents": 2, "kappa": 3, "mutation_rate": 5}) == {
        "y": "mutation_rate",
        "x": "agents",
        "columns": "kappa",
    }
    assert axis_roles({}) == {}
