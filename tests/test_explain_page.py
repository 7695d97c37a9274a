"""What the Explain and Fit pages say, without a browser."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
from headless import change, choose, go_to, key_of, press, ran, session_of, upload

from mds_core.data.design import Design

RNG = np.random.default_rng(0)
MICE = pd.DataFrame(
    (RNG.normal(size=(12, 4)).repeat(4, axis=0) + RNG.normal(size=(48, 4)) / 3).round(2),
    [f"sample {number}" for number in range(48)],
    list("wxyz"),
).assign(
    mouse=np.repeat([f"m{number}" for number in range(12)], 4),
    diet=np.repeat(["lean", "plain", "rich"], 16),
    week=[1, 2, 3, 4] * 12,
)


def said(app):
    return " ".join(element.value for kind in (app.info, app.warning, app.caption) for element in kind)


def explaining(app, column):
    upload(app, MICE.to_csv())
    state = session_of(app)
    inputs = state.recipe.inputs
    shape = inputs.shape.changed(roles={"week": "annotation"})
    state.history = state.history.then(replace(state.recipe, inputs=replace(inputs, shape=shape)))
    return choose(go_to(app, "explain"), "view_color", column)


def test_no_p_is_shown_until_the_question_on_a_nested_column_is_answered(app):
    assert "'mouse'" in explaining(app, "diet").warning[0].value
    assert "p =" not in said(app)
    assert "shuffling 12 whole units of 'mouse'" in said(press(app, "No, shuffle them together"))
    assert "centroid" in said(app)
    ran(app.toggle(key=key_of(app, "design_pairs")).set_value(True))
    assert len(app.dataframe[0].value["adjusted p"]) == 3
    change(app, design=Design())
    assert "declared independent" in said(press(ran(app), "Yes, they are independent"))


def test_numbers_can_be_switched_between_groups_and_a_trend(app):
    assert "4 groups" in said(explaining(app, "week"))
    ran(app.segmented_control(key=key_of(app, "view_color_as")).set_value("trend"))
    assert "trend with 'week'" in said(app)
    change(app, arrows=["w", "week"])
    assert ran(app).dataframe[0].value["p"].dropna().index.tolist() == ["week"]


def test_clusters_are_not_described_over_a_map_of_misfit(app):
    go_to(app, "explain")
    change(app, clusters=3, misfit=True)
    assert "Ward" not in said(ran(app))
    assert "Ward" in said(press(app, "Show the groups again"))


def test_fit_owns_up_to_rescaling_and_to_hidden_axes(app):
    choose(app, "sample", "penguins")
    assert "rescaled" in said(go_to(app, "fit"))
    assert "on screen" not in said(app)
    ran(app.slider(key=key_of(app, "dimensions")).set_value(3))
    assert "2 are on screen" in said(app)


def test_the_tick_follows_the_selection_when_the_rows_change(app):
    choose(app, "sample", "colours")
    worst = go_to(app, "fit").dataframe[0].value["object"][0]
    change(app, selection=[str(worst)])
    seen = {ran(app).dataframe[0].proto.id}
    for method in ("ordinal", "ratio"):
        table = choose(app, "method", method).dataframe[0]
        ticked = json.loads(table.proto.selection_default)["selection"]["rows"]
        assert ticked == np.flatnonzero(table.value["object"] == worst).tolist()
        assert table.proto.id not in seen
        seen.add(table.proto.id)
