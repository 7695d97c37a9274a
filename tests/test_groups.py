"""PERMANOVA and its kin: against vegan, against exact answers, and on data in which there is nothing to find."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from scipy.stats import f_oneway, linregress

import mds_core as mds
from mds_core.insight.findings import finding_tables, nested_columns
from mds_core.insight.pairs import holm
from mds_core.insight.partition import partition
from mds_core.insight.spread import spread_test
from mds_core.insight.study import Study, sampled
from mds_core.insight.terms import Term, holds_groups
from mds_core.support.parallel import silent

COUNTS = pd.DataFrame(np.random.default_rng(0).poisson(4, (24, 5)), [f"s{i}" for i in range(24)], list("abcde"))
SITES = pd.DataFrame(
    {
        "group": list("xyz" * 7 + "xxx"),
        "depth": np.sqrt(np.arange(24) * 7 % 24),
        "block": np.repeat(list("pqrs"), 6),
        "animal": np.repeat([f"a{i}" for i in range(8)], 3),
        "sex": np.repeat(list("fm"), [9, 15]),
    },
    COUNTS.index,
)
GROUPS = SITES["group"]


@pytest.fixture(scope="module")
def sites():
    return mds.analyze(mds.read(COUNTS).with_annotations(SITES), metric="braycurtis")


def plain(values, exact_limit=None, **annotations):
    data = mds.Dataset("table", pd.DataFrame(np.c_[values].astype(float)).add_prefix("v"))
    data = data.with_annotations(pd.DataFrame(annotations)) if annotations else data
    return mds.analyze(data, standardize="none", metric="euclidean", exact_limit=exact_limit)


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def study(groups, after=None, unit=None, within=None):
    def term(values, is_groups=True):
        return None if values is None else Term.of(pd.Series(values), is_groups)

    size = len(groups)
    return Study(np.arange(size), term(groups), term(after, False), term(unit), term(within), np.ones(size), ())


@pytest.mark.parametrize(
    ("column", "design", "freedom", "f", "r2", "p"),
    [
        ("group", {}, 2, 0.8309854653, 0.07333743988, 0.5753),
        ("depth", {}, 1, 1.894456195, 0.07928434024, 0.1242),
        ("group", {"after": "depth"}, 2, 0.8355286492, 0.07099647247, 0.5766),
        ("group", {"after": "block"}, 2, 0.6429769878, 0.06000061561, 0.7274),
        ("group", {"within": "block"}, 2, 0.8309854653, 0.07333743988, 0.6068),
        ("sex", {"unit": "animal"}, 1, -0.13997475, -0.006403229108, 0.9815),
    ],
)
def test_designs_agree_with_vegan(sites, column, design, freedom, f, r2, p):
    """From vegan 2.6: adonis2(by = "margin"), with 9,999 permutations restricted by `how`."""
    test = mds.permanova(sites, column, permutations=9999, **design)
    assert_allclose([test.freedom[0], test.f, test.r2], [freedom, f, r2])
    assert test.p == pytest.approx(p, abs=0.025)


def test_spread_pairs_arrows_and_species_agree_with_vegan(sites):
    """From betadisper(type = "centroid", bias.adjust = TRUE), adonis2, envfit and wascores."""
    test = mds.permanova(sites, "group", permutations=9999)
    assert (test.dispersion_f, test.dispersion_p) == (pytest.approx(0.05002173299), pytest.approx(0.953, abs=0.02))
    pairs = mds.permanova_pairs(sites, "group")
    assert list(pairs.columns) == ["first", "second", "f", "r2", "p", "p_adjusted"]
    assert pairs.iloc[0, :4].tolist() == ["x", "y", pytest.approx(0.8170612698), pytest.approx(0.05165695801)]
    arrows = mds.vector_tests(sites, permutations=9999)
    assert arrows.loc["depth", ["r2", "p"]].tolist() == [pytest.approx(0.1592719188), pytest.approx(0.158, abs=0.02)]
    assert arrows.loc[COUNTS.columns, "p"].isna().all()
    assert_allclose(mds.variable_positions(sites).loc["b"].abs(), [0.02845788089, 0.0335243591121])


def test_on_one_variable_the_tests_are_anova_regression_and_levenes():
    values = COUNTS["a"] + np.linspace(0, 1, 24)
    result, parts = mds.analyze(values.to_frame()), [part for _, part in values.groupby(GROUPS)]
    test = mds.permanova(result, GROUPS)
    assert test.f == pytest.approx(f_oneway(*parts).statistic)
    radii = [(part - part.mean()).abs() * np.sqrt(len(part) / (len(part) - 1)) for part in parts]
    assert test.dispersion_f == pytest.approx(f_oneway(*radii).statistic)
    assert mds.permanova(result, SITES["depth"]).r2 == pytest.approx(linregress(SITES["depth"], values).rvalue ** 2)


def test_p_is_that_of_a_full_enumeration():
    values, groups = np.array([0.1, 0.9, 1.2, 1.1, 2.5, 3.0, 0.4]), np.array([0, 0, 0, 1, 1, 1, 0])
    every = [f_oneway(values[np.array(g) == 0], values[np.array(g) == 1]).statistic for g in set(permutations(groups))]
    test = mds.permanova(plain(values), groups, permutations=9999)
    assert test.p == pytest.approx(np.mean(np.array(every) >= test.f - 1e-9), abs=0.01)


def test_units_of_unequal_size_give_the_p_of_a_full_enumeration():
    units = np.repeat(range(7), [1, 2, 5, 3, 8, 2, 4])
    values = noise(7)[units] + noise(25, seed=1) / 3 + (units < 3)
    splits = (np.isin(units, chosen) for chosen in combinations(range(7), 3))
    every = np.array([f_oneway(values[side], values[~side]).statistic for side in splits])
    test = mds.permanova(plain(values), units < 3, permutations=9999, unit=units)
    assert test.p == pytest.approx(np.mean(every >= test.f - 1e-9), abs=0.015)


def null_studies(kind, rng):
    """Values with no effect of the groups, and their study."""
    if kind == "covariate":
        groups = np.repeat([0, 1], [8, 16])
        covariate = 1.5 * groups + rng.normal(size=24)
        return np.outer(covariate, 2 * rng.normal(size=5)) + rng.normal(size=(24, 5)), study(groups, covariate)
    if kind == "blocks":
        blocks = np.repeat(range(8), 4)
        return 2 * rng.normal(size=(8, 10))[blocks] + rng.normal(size=(32, 10)), study([0, 1] * 16, within=blocks)
    if isinstance(kind, tuple):
        return rng.normal(size=(sum(kind), 50)), study(np.repeat(range(len(kind)), kind))
    units = np.repeat(range(12), rng.integers(2, 8, 12))
    values, groups = rng.normal(size=(12, 20))[units] + rng.normal(size=(len(units), 20)) / 2, units < 4
    if kind == "units":
        return values, study(groups, unit=units)
    covariate = groups + rng.normal(size=12)[units] + rng.normal(size=len(units))
    return values + np.outer(covariate, rng.normal(size=20)), study(groups, covariate, units)


@pytest.mark.parametrize(
    "kind", [(10, 20), (15, 15, 1), (3,) * 10, "covariate", "blocks", "units", "units and a covariate"], ids=str
)
def test_false_alarms_are_rare(kind):
    rng, alarms = np.random.default_rng(1), []
    for _ in range(200):
        values, null = null_studies(kind, rng)
        distances = squareform(pdist(values))
        tests = (
            partition(distances, null, 39, rng, silent),
            spread_test(distances, null.term.codes, null.scheme, 39, rng),
        )
        alarms.append([test.p <= 0.05 for test in tests])
    assert (np.mean(alarms, axis=0) < 0.1).all()


@pytest.mark.parametrize("varies", ["between units", "within units"])
def test_arrows_raise_few_false_alarms_under_a_design(varies):
    rng, units = np.random.default_rng(0), np.repeat(range(12), 5)
    depth = rng.normal(size=12)[units]
    result = plain(rng.normal(size=(12, 3))[units] + noise(60, 3) / 3 + 2 * depth[:, None])
    nulls = rng.normal(size=(12, 120))[units] + depth[:, None] + (varies == "within units") * noise(60, 120, seed=1)
    found = mds.vector_tests(result, pd.DataFrame(nulls), permutations=39, unit=units, after=depth)
    assert found["p"].notna().all()
    assert (found["p"] <= 0.05).mean() < 0.11


def test_real_differences_are_found_under_each_design():
    blocks, groups = np.repeat(range(15), 2), np.tile([0, 1], 15)
    paired = plain(5 * noise(15, 3)[blocks] + noise(30, 3, seed=1) + 1.5 * groups[:, None])
    assert mds.permanova(paired, groups, within=blocks).p < 0.01 < 0.2 < mds.permanova(paired, groups).p
    wide = np.repeat([1, 3], 15)
    assert mds.permanova(plain(noise(30, 4) * wide[:, None]), wide).dispersion_p < 0.01


def test_a_lone_member_is_left_out_of_the_test_of_spread():
    values, groups = noise(21, 4), [*"ab" * 10, "c"]
    test = mds.permanova(plain(values), groups)
    assert test.dispersion_f == pytest.approx(mds.permanova(plain(values[:20]), groups[:20]).dispersion_f)
    assert "leaves out 1 group" in test.notes[0]


@pytest.mark.parametrize(
    ("values", "is_groups"),
    [
        (np.repeat(np.arange(1.0, 15), 4), True),
        (np.repeat(np.arange(101, 161), 2), True),
        ([0, 0, 1, 1, 2], True),
        (list("abc"), True),
        ([0.5, 0.5, 1.5, 1.5], False),
        (np.arange(30), False),
        (np.round(4000 + 800 * noise(340), -1), False),
        (pd.date_range("2020", periods=3).repeat(4), False),
    ],
)
def test_whole_numbers_that_repeat_are_groups(values, is_groups):
    assert holds_groups(pd.Series(values)) == is_groups


def test_numbers_are_never_cut_and_can_be_switched():
    result = plain(noise(56, 3), code=np.repeat(np.arange(1.0, 15), 4))
    assert mds.permanova(result, "code").freedom == (13, 42)
    assert "the 14 groups of code" in mds.export.methods(result, mds.View(color="code"))
    assert mds.permanova(result, "code", treat_as="trend").freedom == (1, 54)
    assert "trend with code" in mds.export.methods(result, mds.View(color="code", color_as="trend"))


def test_a_sample_keeps_a_rare_group_and_does_not_overstate_it():
    groups = np.repeat(["rare", "a", "b"], [6, 2000, 1994])
    values = noise(4000, 3) + 15 * (groups == "rare")[:, None]
    test = mds.permanova(plain(values, exact_limit=300), groups, permutations=99)
    residuals = values - pd.DataFrame(values).groupby(groups).transform("mean").to_numpy()
    assert (test.groups, test.objects, test.p) == (3, 300, 0.01)
    assert test.r2 == pytest.approx(1 - residuals.var(axis=0).sum() / values.var(axis=0).sum(), abs=0.03)


def test_a_sample_keeps_pairs_together_and_every_unit():
    rng, pairs = np.random.default_rng(0), np.arange(2000) // 2
    assert set(np.bincount(sampled(study([0, 1] * 1000, within=pairs), 100, rng).block.codes)) == {2}
    units = np.repeat(range(6), [3, 997, 250, 250, 250, 250])
    assert sampled(study(units % 2, unit=units), 100, rng).unit.codes.max() == 5


def test_groups_join_by_label_and_the_unmatched_are_listed():
    result = mds.analyze(COUNTS)
    assert mds.permanova(result, GROUPS.sort_index().rename(None)) == mds.permanova(result, list(GROUPS))
    test = mds.permanova(result, GROUPS.rename({"s5": "stray"}))
    assert test.objects == 23
    assert "'s5'" in test.notes[0]
    assert "'stray'" in test.notes[1]


def test_circular_tests_are_refused():
    data = mds.read(COUNTS.assign(group=GROUPS))
    assert mds.permanova(mds.analyze(data, metric="euclidean"), "group").groups == 3
    result = mds.analyze(data, metric="gower")
    for groups in ("group", data.frame["group"], mds.clusters(result, 3)):
        with pytest.raises(mds.InputError, match="differ"):
            mds.permanova(result, groups)


def test_a_recoded_variable_is_refused_by_name():
    codes, values = np.arange(30) % 3, noise(30, 2)
    with pytest.raises(mds.InputError, match=r"^'v2' went into"):
        mds.permanova(plain(np.c_[values, codes]), np.take(list("cab"), codes))
    with pytest.raises(mds.InputError, match="'v2' and 'v3' went into"):
        mds.permanova(plain(np.c_[values, codes == 0, codes == 1]), codes)
    fahrenheit = plain(values, heat=32 + 1.8 * values[:, 1])
    with pytest.raises(mds.InputError, match="'v1' went into"):
        mds.permanova(fahrenheit, "heat")
    assert np.isnan(mds.vector_tests(fahrenheit).loc["heat", "p"])


def test_groups_that_a_variable_parts_are_tested_and_the_sentence_says_so():
    values = noise(40, 4)
    result = plain(values, level=np.where(values[:, 2] > 0, "high", "low"))
    assert "'v2' went into the distances and parts the groups perfectly" in mds.permanova(result, "level").sentence
    assert "parted perfectly by 'v2'" in mds.export.methods(result, mds.View(color="level"))
    groups = np.arange(40) % 2
    assert mds.permanova(plain(values + 30 * groups[:, None]), groups).p == 0.001
    assert "perfectly" not in mds.permanova(result, groups).sentence


@pytest.mark.parametrize(
    ("groups", "design", "least"),
    [("aabbb", {}, 0.1), ("aaabbb", {}, 0.1), ("abababab", {"within": list("ppqqrrss")}, 0.125)],
)
def test_a_study_too_small_to_tell_says_so(groups, design, least):
    test = mds.permanova(plain(noise(len(groups), 2) + [[50 * (g == "a")] for g in groups]), list(groups), **design)
    assert test.least_p == pytest.approx(least)
    assert test.p == pytest.approx(least, abs=0.03)
    assert "too small to show a difference" in test.sentence


@pytest.mark.parametrize(
    ("column", "design", "words"),
    [
        (np.repeat(list("ab"), [3, 21]), {"unit": "animal"}, "only one 'animal' in 'a'"),
        ("group", {"unit": "animal"}, "Shuffle within 'animal'"),
        ("sex", {"within": "animal"}, "Make 'animal' the unit"),
        ("sex", {"after": "animal"}, "'animal', restates 'sex'"),
        ("sex", {"unit": "animal", "within": "group"}, "different blocks"),
        ("group", {"treat_as": "cuts"}, "cannot be treated"),
        (np.zeros(24), {"treat_as": "trend"}, "no trend"),
    ],
)
def test_a_design_that_cannot_be_tested_is_told_why(sites, column, design, words):
    with pytest.raises(mds.InputError, match=words):
        mds.permanova(sites, column, **design)


def test_a_nested_column_is_named_until_it_is_the_unit(sites):
    view = mds.View(color="sex")
    assert "'animal' should be the unit" in mds.permanova(sites, "sex").sentence
    assert "'animal' is nested in sex" in mds.export.methods(sites, view)
    assert "'animal'" in finding_tables(sites, view)["Tests"].loc["PERMANOVA", "note"]
    assert nested_columns(sites, view) == ["animal"]
    assert not mds.permanova(sites, "sex", unit="animal").nested
    assert not mds.permanova(sites, "sex", independent=["animal"]).unanswered
    assert not mds.permanova(sites, "group").nested


def test_only_columns_that_could_be_units_count_as_nested():
    animals = np.arange(96) // 4
    sex = animals < 12
    columns = {"renamed": np.where(sex, "f", "m"), "serial": np.arange(96.0), "cage": (animals // 3).astype(str)}
    result = plain(noise(96, 3), animal=animals.astype(str), age=np.maximum(animals, 1.0), **columns)
    assert mds.permanova(result, sex).nested == ("cage", "animal", "age")
    assert mds.permanova(result, sex, unit="animal").nested == ("cage",)


def test_holm_steps_down_and_passes_over_untested_pairs():
    assert_allclose(holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6])), [0.09, np.nan, 0.04, 0.09, 0.6])


def test_the_exports_hold_every_finding_with_its_reference(sites):
    design = mds.Design(within="block", after="depth", pairs=True)
    view = mds.View(color="group", design=design, arrows=["a", "depth"], species=True)
    tables = finding_tables(sites, view)
    assert list(tables) == ["Tests", "Pairs of groups", "Vectors", "Species points"]
    assert "restates" in tables["Vectors"].loc["depth", "note"]
    text = mds.export.methods(sites, view)
    for words in ("within 'block'", "net of 'depth' as a trend", "Freedman and Lane", "Holm", "weighted averages"):
        assert words in text
    assert "depth, R² = 0.16, p = " in mds.export.methods(sites, mds.View(arrows=["a", "depth"]))


def test_species_points_turn_with_the_map_and_need_amounts(sites):
    turned = mds.variable_positions(sites, mds.flip(sites, mds.View(), 1))
    assert_allclose(turned, mds.variable_positions(sites) * [-1, 1])
    for result in (plain(noise(9, 3)), mds.analyze(mds.samples.load("airports"))):
        with pytest.raises(mds.InputError, match="amounts"):
            mds.variable_positions(result)
