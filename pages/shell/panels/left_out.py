"""Everything that any step left out, each with its way back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from mds_core.data import outline
from mds_core.data.dataset import Dataset
from mds_core.data.pooling import FREE_TEXT, set_aside_notes
from mds_core.data.shaping_facts import Filtered, steps_in
from mds_core.distance.omissions import Omission
from mds_core.errors import InputError
from mds_core.support.wording import count, listing
from pages.shell.compute import results
from pages.shell.panels.column_controls import set_role
from pages.shell.session.outlines import as_read, outlined, shape
from pages.shell.session.state import change_settings, change_shape, receive, session
from pages.shell.widgets.controls import button
from pages.shell.widgets.messages import literal

MOST_ONE_BY_ONE = 6
Ways = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class Item:
    words: str
    ways: Ways = field(default_factory=dict)
    """Back, by the words on each button."""


def listed(data: Dataset | None) -> None:
    """`data` is `None` while the choices leave no objects."""
    st.markdown("#### Left out")
    items = [*_by_the_reader(), *_by_the_shape(data), *(_by_measuring(data) if data else ())]
    if not items:
        st.caption("Nothing: the whole file is in the map.")
    for place, item in enumerate(items):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", border=True):
            st.markdown(literal(item.words), width="content")
            for at, (words, act) in enumerate(item.ways.items()):
                button(literal(words), act, f"bring_back_{place}_{at}", type="tertiary", icon=":material/undo:")


def other_notes(data: Dataset) -> list[str]:
    """The dataset's notes, but for those that this list or the line on the dots already shows."""
    shown = {*(each.words for each in data.source.left_out), *set_aside_notes(data.set_aside), *data.source.advice}
    return [note for note in data.notes if note not in shown]


def _by_the_reader() -> Iterator[Item]:
    file = session().inputs.data
    for each in as_read().source.left_out:
        can_reread = each.restore is not None and not file.part
        yield Item(
            each.words, {each.action: partial(receive, file.read_with(**each.restore or {}))} if can_reread else {}
        )


def _by_the_shape(data: Dataset | None) -> Iterator[Item]:
    chosen = shape()
    if earlier := steps_in(as_read().facts):
        yield Item(f"The rows behind this map were not shared with it. {earlier}")
    if chosen.filters:
        facts = [fact for fact in data.facts if isinstance(fact, Filtered)] if data else []
        facts = [fact for fact in facts if fact not in as_read().facts]
        lost = " and ".join(f"{fact.of - fact.kept:,} of {count(fact.of, fact.unit)}" for fact in facts)
        yield Item(f"Filtered out: {lost or 'too much'}.", {"Remove the filters": partial(change_shape, filters=())})
    if chosen.excluded:
        words = f"Excluded: {listing(chosen.excluded)}."
        yield Item(words, _one_by_one(chosen.excluded, _include))
    if as_read().kind != "table":
        return
    table = outlined(outline.columns)
    is_key = table.index.isin([chosen.dots.column, chosen.dots.rater, data.raters.name if data else None])
    is_out = (table["role"] == "ignored") | ((table["role"] == "annotation") & table["holds"].isin(["number", "score"]))
    as_variables = partial(set_role, role="variable")
    made = [name for name, role in chosen.roles if role != "variable" and name not in table.index]
    if names := [*table.index[is_out & ~is_key], *(name for name in made if data and name in data.frame.columns)]:
        yield Item(f"Not in the distance: {listing(names)}.", _one_by_one(names, as_variables))
    for words, names in set_aside_notes(data.set_aside if data else {}).items():
        can_return = data and chosen.dots.per == "value" and data.set_aside[names[0]] != FREE_TEXT
        yield Item(words, _one_by_one(names, as_variables) if can_return else {})


def _by_measuring(data: Dataset) -> Iterator[Item]:
    with suppress(InputError):  # The map's page says why there are no distances.
        space = results.space(session().inputs)
        yield from (Item(each.note, _ways_back(each)) for each in space.omissions if each.reason != "excluded")
        named = {name for each in space.omissions if not each.is_rows for name in each.names}
        used = {*(space.table.columns if space.table else ()), *named}
        if text := [name for name in data.variables if name not in used]:
            words = f"Categories, which this metric cannot measure: {listing(text)}."
            yield Item(words, {"Use Gower's distance": partial(change_settings, metric="gower")})


def _ways_back(omission: Omission) -> Ways:
    if omission.reason == "gaps":
        return {"Bring back": partial(change_settings, gaps="keep")}
    return _one_by_one(list(omission.names), _unweigh) if omission.reason == "no weight" else {}


def _one_by_one(names: Sequence[str], bring_back: Callable[[Sequence[str]], object]) -> Ways:
    if len(names) == 1:
        return {"Bring back": partial(bring_back, names)}
    each = {name: partial(bring_back, [name]) for name in names} if len(names) <= MOST_ONE_BY_ONE else {}
    return {**each, f"Bring back all {len(names):,}": partial(bring_back, names)}


def _include(labels: Sequence[str]) -> None:
    returning = set(labels)
    change_shape(excluded=[label for label in session().inputs.shape.excluded if label not in returning])


def _unweigh(names: Sequence[str]) -> None:
    change_shape(weights=[pair for pair in session().inputs.shape.weights if pair[0] not in names])
