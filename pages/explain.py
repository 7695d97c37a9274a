"""What the axes mean, and whether groups differ."""

import streamlit as st

from mds_core.errors import InputError
from mds_core.figures.marks import grouping
from mds_core.insight.clusters import CLUSTER_NAME, clusters_from, tree
from mds_core.insight.groups import permanova, why_circular
from mds_core.insight.vectors import axis_correlations, fit_vectors, numeric_columns
from mds_core.view import OUTLINES
from pages.shell.compute import results
from pages.shell.frame import navigation
from pages.shell.frame.header import header
from pages.shell.panels import map_controls
from pages.shell.session import screen
from pages.shell.session.state import change_view
from pages.shell.widgets.controls import bound, view_control
from pages.shell.widgets.messages import literal
from pages.shell.widgets.tables import bar, decimals, download_table, preview

FIRST_ARROWS = 6

navigation.frame()
header("Explain")
project = screen.project()
result, view = project.analysis, project.view
numeric = numeric_columns(result.space.dataset.attributes)
vectors = (
    results.cached(fit_vectors, result, None, view.geometry)["r2"].dropna().sort_values(ascending=False, kind="stable")
)

with st.container(horizontal=True, vertical_alignment="bottom"):
    map_controls.dimension_switch(project)
    map_controls.color_choice(project, "Groups", with_misfit=False)
    if (view.grouped_by or view.clusters) and len(view.shown_axes(len(result.axes))) == 2:
        view_control(st.segmented_control, "Outline", "outline", options=OUTLINES, format_func=str.title, required=True)
    if len(vectors):
        bound(
            st.toggle,
            "Variable arrows",
            "show_arrows",
            bool(view.arrows),
            lambda on: change_view(arrows=list(vectors.index[: FIRST_ARROWS * on])),
        )

with st.container():
    if view.arrows:
        bound(
            st.multiselect,
            "Arrows",
            "view_arrows",
            list(view.arrows),
            lambda names: change_view(arrows=names),
            options=numeric,
            label_visibility="collapsed",
        )
    findings = st.empty()
    if not (view.grouped_by or view.clusters):
        findings.caption("Under 'Groups', choose a column to test whether its groups differ, or clusters to find some.")
map_controls.draw(project)

if view.clusters:
    merges = results.cached(tree, result)
    sampled = " They are clusters of landmarks, and each object joins its nearest." * merges.is_sampled
    findings.info(
        f"Ward's hierarchical clusters of the original distances.{sampled} {why_circular(result, CLUSTER_NAME)}"
    )
    download_table(
        "Download the clusters", "clusters.csv", result, lambda: clusters_from(result, merges, view.clusters).to_frame()
    )
elif name := view.grouped_by:
    try:
        test = results.derived(
            "permanova",
            name,
            result,
            lambda progress: permanova(result, grouping(result, str(name)), progress=progress),
        )
        method = f"Both tests use the original distances, not the map, and {test.permutations} permutations."
        findings.info(literal(" ".join([test.sentence, method, *test.notes])))
    except InputError as refusal:
        findings.info(literal(str(refusal)))

if len(vectors):
    st.markdown("#### What the axes correlate with")
    st.caption(
        "Pearson's r with each axis. R² is the share of the variable that the axes on screen explain; "
        "its arrow points where it grows."
    )
    table = results.cached(axis_correlations, result, None, view.geometry).loc[vectors.index].assign(**{"R²": vectors})
    preview(table, column_config={**decimals(*table.columns, form="%+.2f"), "R²": bar(form="%.2f")})
map_controls.follow_with_shares(result)
