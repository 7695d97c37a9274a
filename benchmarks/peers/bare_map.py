"""The least that a Streamlit page can do for a map: `st.plotly_chart` on ready-made points, with a ring and a heading.

The points are those of the file that the query's `size` names, in the folder that MDS_BENCHMARK_MAPS names.
"""

import os
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def load(size: int) -> pd.DataFrame:
    return pd.read_parquet(Path(os.environ["MDS_BENCHMARK_MAPS"], f"{size}.parquet"))


dots = load(int(st.query_params["size"]))
is_3d = st.segmented_control("View", ["2D", "3D"], default="2D", key="view_three_d") == "3D"
color = st.selectbox("Colour by", ["region", "tier"], key="view_color")
clicked = [point["customdata"] for point in st.session_state.get("map", {}).get("selection", {}).get("points", [])]
if clicked:
    st.session_state["chosen"] = clicked[0]


def trace(rows: pd.DataFrame, name: str, **marker: object) -> object:
    places = {axis: rows[axis].to_numpy() for axis in ("xyz" if is_3d else "xy")}
    kind = go.Scatter3d if is_3d else go.Scattergl if len(dots) > 4000 else go.Scatter
    labels = {"customdata": rows.index.to_numpy(), "hovertemplate": "%{customdata}"}
    return kind(**places, **labels, name=name, mode="markers", marker=marker)


traces = [trace(rows, str(name), size=2 if is_3d else 4) for name, rows in dots.groupby(color)]
if chosen := st.session_state.get("chosen"):
    traces.append(trace(dots.loc[[chosen]], "Selected", size=17, symbol="circle-open"))
st.plotly_chart(go.Figure(traces), height=520, key="map", on_select="rerun", selection_mode="points")
if chosen:
    st.subheader(chosen)
