"""Multidimensional scaling, from a spreadsheet to a map: `analyze(read("firms.xlsx"))`."""

from typing import TYPE_CHECKING

from mds_core.support.lazy import lazy_names

if TYPE_CHECKING:
    from mds_core import export, figures, samples
    from mds_core.analysis import Analysis, analyze
    from mds_core.data.dataset import Dataset
    from mds_core.errors import InputError
    from mds_core.insight.clusters import clusters
    from mds_core.insight.comparison import compare
    from mds_core.insight.contrast import contrast, contributions
    from mds_core.insight.dimensions import stress_by_dimensions
    from mds_core.insight.fit import misfit
    from mds_core.insight.groups import permanova
    from mds_core.insight.neighbours import neighbourhoods, neighbours_of
    from mds_core.insight.new_rows import place
    from mds_core.insight.noise import verdict
    from mds_core.insight.orientation import align, flip, oriented, point, rotate
    from mds_core.insight.vectors import axis_correlations, fit_vectors
    from mds_core.project import Project
    from mds_core.reading import read, read_annotations
    from mds_core.settings import Settings
    from mds_core.sharing.files import load, load_project, save
    from mds_core.sharing.trimming import trim
    from mds_core.view import View
    from mds_core.warming import warm_up

# Each name is imported when first used, so that a script pays for SciPy, Plotly or numba only if it needs them.
_MODULES: dict[str, tuple[str, ...]] = {
    "analysis": ("Analysis", "analyze"),
    "dataset": ("Dataset",),
    "errors": ("InputError",),
    "export": (),
    "figures": (),
    "insight.clusters": ("clusters",),
    "insight.comparison": ("compare",),
    "insight.contrast": ("contrast", "contributions"),
    "insight.dimensions": ("stress_by_dimensions",),
    "insight.fit": ("misfit",),
    "insight.groups": ("permanova",),
    "insight.neighbours": ("neighbourhoods", "neighbours_of"),
    "insight.new_rows": ("place",),
    "insight.noise": ("verdict",),
    "insight.orientation": ("align", "flip", "oriented", "point", "rotate"),
    "insight.vectors": ("axis_correlations", "fit_vectors"),
    "project": ("Project",),
    "reading": ("read", "read_annotations"),
    "samples": (),
    "settings": ("Settings",),
    "sharing.files": ("load", "load_project", "save"),
    "sharing.trimming": ("trim",),
    "view": ("View",),
    "warming": ("warm_up",),
}
__getattr__ = lazy_names(__name__, _MODULES)
__all__ = [
    "Analysis",
    "Dataset",
    "InputError",
    "Project",
    "Settings",
    "View",
    "align",
    "analyze",
    "axis_correlations",
    "clusters",
    "compare",
    "contrast",
    "contributions",
    "export",
    "figures",
    "fit_vectors",
    "flip",
    "load",
    "load_project",
    "misfit",
    "neighbourhoods",
    "neighbours_of",
    "oriented",
    "permanova",
    "place",
    "point",
    "read",
    "read_annotations",
    "rotate",
    "samples",
    "save",
    "stress_by_dimensions",
    "trim",
    "verdict",
    "warm_up",
]


def __dir__() -> list[str]:
    return list(__all__)
