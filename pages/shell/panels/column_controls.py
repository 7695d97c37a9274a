"""A table's columns in bulk: their roles, weights, types and directions, and the scores of answers in words."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mds_core.data import outline
from mds_core.data.dataset import Dataset
from mds_core.data.shape import ROLES, Role, Scores
from mds_core.support.wording import count, listing
from pages.shell.session.outlines import as_read, outlined, shape
from pages.shell.session.state import change_shape, session
from pages.shell.widgets.controls import bound, button
from pages.shell.widgets.handlers import handler
from pages.shell.widgets.messages import literal
from pages.shell.widgets.tables import abridged, fitting_letters, height_for, key_for

IN_VIEW, MOST_SHOWN = 10, 5000


def columns(data: Dataset | None) -> None:
    """`data` is `None` while the choices leave no objects."""
    st.markdown("#### Columns")
    st.caption("A variable enters the distance. An annotation only colours, groups and filters.")
    table = _table(data)
    if len(table) > 2 * IN_VIEW:
        wanted = st.text_input("Find columns", key="find_columns", placeholder="Part of a name", type="search")
        table = table[table.index.str.contains(wanted, case=False, regex=False)]
    shown = table.iloc[:MOST_SHOWN]
    unused = [name for name, usual in (("weight", 1), ("scale", ""), ("gaps", 0)) if (shown[name] == usual).all()]
    ticks = st.dataframe(
        abridged(shown.drop(columns=unused).reset_index(names="column"), ["column"], fitting_letters(40)),
        key=key_for("columns", shown.index.tolist()),
        on_select="rerun",
        selection_mode="multi-row",
        hide_index=True,
        height=height_for(min(len(shown), IN_VIEW)),
    )
    if len(shown) < len(table):
        st.caption(f"The first {len(shown):,} of {len(table):,} columns.")
    if rows := ticks.selection.rows:
        _actions(shown.iloc[rows])
    else:
        st.caption("Tick columns to change their role, weight, type or direction.")


def _table(data: Dataset | None) -> pd.DataFrame:
    table: pd.DataFrame = outlined(outline.columns).copy()
    chosen = shape()
    if data is not None:
        table.loc[list(data.set_aside), "role"] = "set aside"
        if chosen.dots.per == "header":
            made = {
                "role": list(map(data.role, data.frame.columns)),
                "holds": "pooled",
                "gaps": data.frame.isna().sum(),
            }
            table = pd.concat([pd.DataFrame(made), table.drop(data.frame.columns, errors="ignore")])
    weights = pd.Series({**as_read().weights, **dict(chosen.weights)}, dtype=float).reindex(table.index, fill_value=1.0)
    table = table.assign(weight=weights, scale=np.where(table.index.isin(chosen.reversed), "reversed", ""))
    return table[["role", "holds", "weight", "scale", "gaps"]]


def _actions(ticked: pd.DataFrame) -> None:
    """Each shows what the ticked columns have in common, and only if it applies to all of them."""
    names, holds, per = list(ticked.index), set(ticked["holds"]), shape().dots.per
    roles, weights = set(ticked["role"]), set(ticked["weight"])
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            bound(
                st.segmented_control,
                f"Role of {count(len(names), 'column')}",
                "role",
                roles.pop() if len(roles) == 1 and roles <= set(ROLES) else None,
                partial(set_role, names),
                required=True,
                options=ROLES,
                format_func=str.capitalize,
            )
            if per in ("row", "value") or holds == {"pooled"}:
                bound(
                    st.number_input,
                    "Weight",
                    "weight",
                    float(weights.pop()) if len(weights) == 1 else None,
                    partial(_weigh, names),
                    value=None,
                    min_value=0.0,
                    step=0.5,
                    format="%g",
                    width=130,
                    help="A column of weight 2 counts as if it were there twice.",
                )
        with st.container(horizontal=True):
            if holds <= {"number", "score", "category"}:
                turn, name = partial(_list, "reversed", names), partial(_list, "categories", names)
                bound(st.toggle, "Reverse the scale", "reversed", set(ticked["scale"]) == {"reversed"}, turn)
                bound(st.toggle, "Numbers are categories", "categories", holds == {"category"}, name)
            if holds == {"text"}:
                button("Give the answers scores", partial(_score, names), icon=":material/format_list_numbered:")


def set_role(names: Collection[str], role: Role) -> None:
    change_shape(roles={**dict(session().inputs.shape.roles), **dict.fromkeys(names, role)})


def _weigh(names: list[str], weight: float | None) -> None:
    others = {name: each for name, each in session().inputs.shape.weights if name not in names}
    usual = as_read().weights
    change_shape(weights=others | {name: weight for name in names if weight not in (None, usual.get(name, 1))})


def _list(choice: str, names: list[str], is_on: bool) -> None:
    others = [name for name in getattr(session().inputs.shape, choice) if name not in names]
    change_shape(**{choice: [*others, *names] if is_on else others})


def _score(names: list[str]) -> None:
    change_shape(scores={**dict(session().inputs.shape.scores), **outline.scores_to_start_from(as_read(), names)})
    set_role(names, "variable")


def scores() -> None:
    """An editor for each scale, which all the columns on it share."""
    scales: defaultdict[Scores, list[str]] = defaultdict(list)
    for name, scale in shape().scores:
        scales[scale].append(name)
    if not scales:
        return
    st.markdown("#### Scores")
    st.caption("For answers in words. Double-click a score to correct it, or empty it to make the answer a gap.")
    for place, (scale, names) in enumerate(scales.items()):
        title = literal(listing(names, 2))
        with st.expander(title, expanded=place == 0, key=f"scale_{names[0]}", on_change="rerun") as details:
            if details.open:
                _scale_editor(scale, names, place)


def _scale_editor(scale: Scores, names: list[str], place: int) -> None:
    key = key_for(f"scores_{place}", (scale, len(session().history.past)))

    def edited() -> None:
        edits = st.session_state[key]["edited_rows"]
        corrected = [(answer, edits.get(row, {}).get("score", score)) for row, (answer, score) in enumerate(scale)]
        change_shape(scores={**dict(session().inputs.shape.scores), **dict.fromkeys(names, corrected)})

    table = pd.DataFrame(scale, columns=["answer", "score"]).astype({"score": float})
    st.data_editor(
        table,
        key=key,
        on_change=handler(key, edited),
        hide_index=True,
        disabled=["answer"],
        placeholder="gap",
        # A long answer would push its score out of sight.
        column_order=["score", "answer"],
        width="content",
    )
    button("Keep them as words", partial(_unscore, names), f"unscore_{place}")


def _unscore(names: list[str]) -> None:
    change_shape(scores=[pair for pair in session().inputs.shape.scores if pair[0] not in names])
    _list("reversed", names, False)
    _list("categories", names, False)
