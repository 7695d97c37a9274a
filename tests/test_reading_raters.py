"""Sorts, and a matrix for each respondent."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reading_help import CITIES, MILES, noted, question, read_back, xlsx

from mds_core.data.reading_facts import PairsAveraged, SortsPooled
from mds_core.errors import InputError
from mds_core.reading import read

RATERS = ["Ann", "Bo", "Cy", "Di"]
NOISE = np.triu(np.random.default_rng(0).integers(0, 60, (4, 4, 4)), 1)
OWN = MILES + NOISE + NOISE.transpose(0, 2, 1)
FRAMES = {name: pd.DataFrame(own, CITIES, CITIES) for name, own in zip(RATERS, OWN, strict=True)}
PAIRS = list(itertools.combinations(CITIES, 2))
STACKED = pd.concat(FRAMES, names=["subject", "city"])
LONG = pd.DataFrame(
    [(name, len(name), a, b, frame.loc[a, b]) for name, frame in FRAMES.items() for a, b in PAIRS],
    columns=["who", "age", "a", "b", "distance"],
)
WIDE = pd.DataFrame({f"{a} vs {b}": [frame.loc[a, b] for frame in FRAMES.values()] for a, b in PAIRS}, RATERS)
BELOW = np.tri(4, dtype=bool)


def sheets(frames):
    return xlsx({name: [[None, *frame], *frame.reset_index().to_numpy().tolist()] for name, frame in frames.items()})


LAYOUTS = {
    "stacked": STACKED.to_csv(),
    "stacked triangles": STACKED.where(np.tile(BELOW, (4, 1))).to_csv(),
    "stacked opposite zeros": STACKED.where(np.tile(BELOW, (4, 1)), 0).to_csv(),
    "stacked without respondents": STACKED.droplevel(0).to_csv(),
    "stacked without labels": STACKED.to_csv(index=False),
    "stacked under titles": "".join(f"{name}\n{frame.to_csv()}\n" for name, frame in FRAMES.items()),
    "sheets": sheets(FRAMES),
    "sheets in other orders": sheets({**FRAMES, "Bo": FRAMES["Bo"].iloc[::-1, ::-1]}),
    "pair list": LONG.to_csv(index=False),
    "a column for each pair": WIDE.to_csv(),
    "pairs under a question": WIDE.add_prefix("Q2: how far apart are ").to_csv(),
    "pairs with dashes": WIDE.rename(columns=lambda name: name.replace(" vs ", "-")).to_csv(),
    "a row for each pair": WIDE.T.to_csv(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_keeps_each_respondents_matrix(layout):
    data = read_back(LAYOUTS[layout], kind="dissimilarity")
    assert list(data.labels) == CITIES
    assert_allclose(data.frame, OWN.mean(axis=0))
    assert_allclose([data.judgements.of_raters([rater]).pooled() for rater in range(4)], OWN)
    assert data.facts == (PairsAveraged(4, 4, 4),)
    try:
        assert read_back(LAYOUTS[layout]).kind == "dissimilarity"
    except InputError as asked:
        assert "far or near" in str(asked)


def test_a_pair_list_may_have_a_column_for_each_respondent():
    text = LONG.pivot_table("distance", ["a", "b"], "who", sort=False).to_csv()
    options = question(text).answers[-2].options
    assert "far or near" in str(question(text, **options))
    data = read_back(text, kind="dissimilarity", **options)
    assert list(data.judgements.raters.index) == RATERS
    assert_allclose(data.frame, OWN.mean(axis=0))


def test_what_describes_a_respondent_is_kept():
    raters = read_back(LAYOUTS["pair list"]).judgements.raters
    assert raters["age"].to_dict() == {"Ann": 3, "Bo": 2, "Cy": 2, "Di": 2}


def test_a_respondent_who_repeats_a_pair_counts_once():
    data = read_back(pd.concat([LONG, LONG[:1], LONG[:1]]).rename(columns={"who": "rater"}).to_csv(index=False))
    assert_allclose(data.frame, OWN.mean(axis=0))


def test_judgements_pool_any_weighting_and_any_objects():
    judgements, weights = read_back(LAYOUTS["stacked"]).judgements, np.array([2, 0, 1, 1])
    assert_allclose(judgements.pooled(weights), np.average(OWN, axis=0, weights=weights))
    assert_allclose(judgements.of_objects([3, 0, 2]).pooled(), OWN.mean(axis=0)[np.ix_([3, 0, 2], [3, 0, 2])])
    assert judgements.of_raters(weights > 0).fact == PairsAveraged(3, 3, 3)


def test_two_sheets_of_the_same_objects_are_asked_about():
    book = sheets({name: FRAMES[name] for name in RATERS[:2]})
    both, first, _ = (read_back(book, **answer.options) for answer in question(book).answers)
    assert_allclose(both.frame, OWN[:2].mean(axis=0))
    assert_allclose(first.frame, OWN[0])


def test_one_matrix_of_a_stack_can_be_read_alone():
    assert_allclose(read_back(LAYOUTS["stacked"], level="Cy").frame, OWN[2])


def test_a_table_for_each_respondent_gives_their_rows():
    ticks = np.random.default_rng(0).integers(0, 2, (4, 3, 5))
    tables = [pd.DataFrame(own, ["ale", "pils", "stout"], list("vwxyz")) for own in ticks]
    data = read_back("\n".join(table.to_csv(index_label=name) for name, table in zip(RATERS, tables, strict=True)))
    assert data.labels[-1] == "Di stout"
    assert_allclose(data.one_per("object", how="mean").frame.loc[tables[0].index, list("vwxyz")], ticks.mean(axis=0))


CARDS = ["fork", "spoon", "rake", "spade", "pen", "ink"]
PILES = pd.DataFrame(
    {
        "P1": [1, 1, 2, 2, 3, 3],
        "P2": [1, 1, 2, 3, 4, 4],
        "P3": [1, 1, 1, 1, 2, 2],
        "P4": [1, 2, 3, 3, 4, 5],
        "P5": [1, 1, 2, 2, 3, 1],
    },
    pd.Index(CARDS, name="card"),
)
PARTED = (PILES.to_numpy()[:, None] != PILES.to_numpy()).mean(axis=2)
DEALT = PILES.rename_axis(columns="participant").unstack().rename("pile").reset_index()
SORTS = {
    "wide": PILES.to_csv(),
    "wide, in words": PILES.apply(lambda piles: piles.map(f"{piles.name}'s {{}}".format)).to_csv(),
    "a row for each respondent": PILES.T.to_csv(),
    "long": DEALT.to_csv(index=False),
    "long, in another order": DEALT[["pile", "card", "participant"]].to_csv(index=False),
    "long, in words": DEALT.assign(pile=DEALT["pile"].map("heap {}".format)).to_csv(index=False),
    "long, with no telling header": DEALT.set_axis(["wer", "was", "wo"], axis=1).to_csv(index=False),
}


@pytest.mark.parametrize("layout", SORTS)
def test_a_sort_is_asked_about_and_gives_the_share_who_parted_each_pair(layout):
    data = read_back(SORTS[layout], **question(SORTS[layout]).answers[0].options)
    assert (data.kind, list(data.labels), list(data.judgements.raters.index)) == ("dissimilarity", CARDS, list(PILES))
    assert_allclose(data.frame, PARTED)
    assert data.facts == (SortsPooled(5),)


def test_pile_numbers_are_only_names():
    renumbered = PILES * [7, 100, 3, 11, 2] % 13
    for source in (renumbered.to_csv().encode(), renumbered, DEALT):
        assert_allclose(read(source, kind="sorting").frame, PARTED)


def test_an_unsorted_card_counts_for_neither_side():
    data = read_back(DEALT.drop(index=19).to_csv(index=False), kind="sorting")
    assert (data.frame.loc["fork", "spoon"], data.frame.loc["spoon", "ink"]) == (0, 0.75)
    assert_array_equal(data.judgements.pooled(np.array([0, 0, 0, 1, 0]))[1, :2], [np.nan, 0])


def test_a_card_in_two_piles_is_noted():
    text = pd.concat([DEALT, DEALT[:1].assign(pile=3)]).to_csv(index=False)
    data = read_back(text, kind="sorting")
    assert noted(data, "several piles")
    assert_allclose(data.frame, PARTED)


@pytest.mark.parametrize("shape", [(12, 8), (30, 20), (8, 40), (200, 6)])
def test_ratings_are_not_taken_for_piles(shape):
    rng = np.random.default_rng(0)
    for top in (3, 5, 7, 9):
        frame = pd.DataFrame(rng.integers(1, top + 1, shape)).add_prefix("q").rename(index="r{}".format)
        assert read(frame.to_csv().encode()).kind == "table"


@pytest.mark.parametrize("options", [{"value_column": "nope"}, {"label_column": "nope"}, {"diagonal": True}])
@pytest.mark.parametrize("layout", [STACKED.to_csv(), WIDE.to_csv(), sheets(FRAMES)], ids=["stack", "wide", "sheets"])
def test_an_override_that_cannot_apply_to_respondents_is_an_error(layout, options):
    with pytest.raises(InputError, match=r"nope|does not apply|neither"):
        read_back(layout, kind="dissimilarity", **options)


@pytest.mark.parametrize("layout", SORTS)
def test_a_sort_has_no_negatives_to_replace(layout):
    with pytest.raises(InputError, match="does not apply"):
        read_back(SORTS[layout], **question(SORTS[layout]).answers[0].options, negatives="gap")
