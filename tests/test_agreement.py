"""Who fits a pooled map worst, and which way respondents' likings point."""

import numpy as np
import pandas as pd
import panels
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from scipy.stats import rankdata

import mds_core as mds
from mds_core.insight.respondents.agreement import without_raters
from mds_core.insight.respondents.rankings import rankings_of

POINTS = panels.truth(np.random.default_rng(0))
BRANDS = panels.names("o", 10)


def drawn(draw, raters=20):
    return draw(np.random.default_rng(1), POINTS, raters)


def test_a_sorters_r_is_the_correlation_over_their_own_pairs():
    data = drawn(panels.sorts).excluding(["o05"])
    result, piles = mds.analyze(data), data.judgements.values.pivot(index="rater", columns="object", values="pile")
    parted = [pdist(own[:, None]) > 0 for own in piles.drop(columns=5).to_numpy()]
    expected = [np.corrcoef(own, pdist(result.points))[0, 1] if own.any() else 0 for own in parted]
    assert_allclose(mds.agreement(result).raters["r"].sort_index(), expected, atol=1e-9)


@pytest.mark.parametrize("method", ["ratio", "indscal"])
def test_a_matrixs_r_is_the_correlation_over_its_known_pairs(method):
    data = drawn(panels.some_pairs)
    result = mds.analyze(data, method=method)
    found = mds.agreement(result).raters.sort_index()
    for rater, own in data.judgements.values.groupby("rater"):
        points = result.points * (1 if method == "ratio" else result.rater_weights.iloc[rater].to_numpy())
        distances = np.linalg.norm(points[own["first"]] - points[own["second"]], axis=1)
        assert found["r"].iloc[rater] == pytest.approx(np.corrcoef(distances, own["value"])[0, 1])
        assert found["values"].iloc[rater] == len(own)


def spoilt_ratings():
    rows = drawn(panels.ratings).as_read.frame.copy()
    rows.loc[rows["rater"] == "r07", "v0":"v7"] *= -1
    return mds.Dataset("table", rows).one_per("brand", rater="rater")


def spoilt_grid():
    wide = spoilt_ratings().as_read.frame.pivot(index="rater", columns="brand")
    return mds.Dataset("table", wide.set_axis(["_".join(parts) for parts in wide.columns], axis=1)).one_per_header()


def spoilt_answers():
    rng = np.random.default_rng(0)
    answers = rng.normal(size=(20, 2)) @ POINTS.T + rng.normal(size=(20, 10)) * 0.3
    answers[7] = 1
    return mds.Dataset("table", pd.DataFrame(answers, panels.names("r", 20), BRANDS)).one_per_column()


def spoilt_matrices():
    data = drawn(panels.matrices)
    entries = data.judgements.values
    entries.loc[entries["rater"] == 7, "value"] = np.random.default_rng(0).random(45) * 5
    return data


@pytest.mark.parametrize("spoilt", [spoilt_ratings, spoilt_grid, spoilt_answers, spoilt_matrices])
def test_the_odd_respondent_leads_and_can_be_left_out(spoilt):
    data = spoilt()
    found = mds.agreement(mds.analyze(data))
    assert found.raters.index[0] == "r07" and found.raters["stand_out"].iloc[0]
    assert "'r07'" in found.sentence
    without = data.with_shape(data.shape.changed(filters=[without_raters(data, ["r07"])]))
    assert list(without.raters) == [name for name in data.raters if name != "r07"]


def tastes(as_ranks):
    """Ten respondents like the first axis, and ten its opposite."""
    rows = drawn(panels.ratings).as_read.frame
    liking = np.repeat([1, -1], 10)[:, None] * POINTS[:, 0] + np.random.default_rng(0).normal(size=(20, 10)) * 0.2
    liking = rankdata(-liking, axis=1) if as_ranks else liking
    rows = rows.assign(overall=liking.ravel().astype(float), camp=np.repeat(["for", "against"], 100))
    return mds.Dataset("table", rows).one_per("brand", rater="rater")


@pytest.mark.parametrize("change", [lambda data: data, lambda data: data.where("brand", "o04", keep=False, on="rows")])
@pytest.mark.parametrize("as_ranks", [False, True])
def test_an_arrow_points_at_what_is_liked(as_ranks, change):
    result = mds.analyze(change(tastes(as_ranks)), standardize="none")
    liked = pd.Series(POINTS[:, 0], BRANDS)[result.labels]
    each, camps = mds.preferences(result, "overall"), mds.preferences(result, "overall", by="camp")
    along = [np.corrcoef(result.points @ arrow, liked)[0, 1] for arrow in each[result.axes].to_numpy()]
    assert min(along[:10]) > 0.8 and max(along[10:]) < -0.8
    assert np.corrcoef(result.points @ camps.loc["for", result.axes], liked)[0, 1] > 0.9
    assert camps["respondents"].tolist() == [10, 10]


def test_rankings_in_rows_point_at_the_favourite_whether_or_not_they_were_reversed():
    ranks = rankdata(-np.random.default_rng(0).normal(size=(30, 2)) @ POINTS[1:].T, axis=1)
    data = mds.Dataset("table", pd.DataFrame(ranks.astype(float), panels.names("r", 30), BRANDS[1:]))
    for each in (data, data.with_reversed(BRANDS[1:])):
        result = mds.analyze(each.one_per_column())
        along = mds.preferences(result)[result.axes].to_numpy() @ result.points.T
        assert all(np.corrcoef(one, other)[0, 1] < 0 for one, other in zip(along, ranks, strict=True))


def with_columns(**columns):
    table = pd.DataFrame(POINTS[1:], BRANDS[1:], ["x", "y"]).assign(**columns).astype(float)
    return mds.Dataset("table", table, dict.fromkeys(columns, "annotation"))


RANKS = rankdata(-POINTS[1:, 0])


@pytest.mark.parametrize(
    ("columns", "rankings"),
    [
        ({"Rank": RANKS}, ("Rank",)),
        ({"Rank": [1, 2, 2, 4, 5, 6, 7, 8, 9]}, ("Rank",)),
        ({"top choices": [1, 3, 2, *[np.nan] * 6]}, ("top choices",)),
        ({"north": RANKS, "south": RANKS[::-1]}, ("north", "south")),
        ({"id": range(1, 10), "serving order": RANKS}, ()),
        ({"preference": [1, 5, 3, 3, 2, 5, 4, 1, 3]}, ()),
        ({"range": RANKS}, ()),
    ],
)
def test_what_is_taken_for_a_ranking(columns, rankings):
    assert rankings_of(mds.analyze(with_columns(**columns))) == rankings


def test_a_rankings_arrow_points_at_rank_one():
    data = with_columns(Rank=RANKS)

    def follows_liking(result, variables, view=None):
        arrow = mds.fit_vectors(result, variables, view).iloc[0, :2].to_numpy()
        return np.corrcoef(result.points @ arrow, result.column("x"))[0, 1] > 0

    for each in (data, data.with_reversed("Rank"), data.excluding(["o03"]), data.where("y", high=1)):
        assert follows_liking(mds.analyze(each), ["Rank"])
    result = mds.analyze(data)
    assert follows_liking(result, data.frame[["Rank"]])
    assert not follows_liking(result, ["Rank"], mds.View(rankings=()))
    assert "towards rank 1" in str(mds.figures.map(result, arrows=["Rank"]).layout.annotations)


def test_preferences_say_what_they_need():
    result = mds.analyze(tastes(False))
    for arguments, reason in (((), "Choose from 'v0'"), (("overall", "age"), "a fact about the respondents")):
        with pytest.raises(mds.InputError, match=reason):
            mds.preferences(result, *arguments)
    with pytest.raises(mds.InputError, match="hold no liking"):
        mds.preferences(mds.analyze(drawn(panels.sorts)))


def test_a_grids_liking_is_that_of_the_same_ratings_in_rows():
    rows, grid = (mds.analyze(each()) for each in (spoilt_ratings, spoilt_grid))
    assert_allclose(mds.preferences(grid, "v3"), mds.preferences(rows, "v3"), atol=1e-9)
