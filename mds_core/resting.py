"""Choices that were made for other data, or beside other choices. One that does not apply rests until it does."""

from dataclasses import replace

from mds_core.analysis import Analysis, default_method
from mds_core.data.dataset import Dataset
from mds_core.data.labels import among
from mds_core.distance.defaults import default_metric
from mds_core.distance.options import METRICS, STANDARDIZATIONS
from mds_core.distance.pairwise import from_similarities
from mds_core.distance.space import Space
from mds_core.errors import InputError
from mds_core.insight.vectors import numeric_columns
from mds_core.settings import Settings
from mds_core.solvers.methods import METHODS
from mds_core.view import COLUMN_FIELDS, View


def for_data(settings: Settings, data: Dataset) -> Settings:
    """Without the settings of the distances that these data, or the metric, rule out."""
    if data.kind == "similarity" and settings.conversion == "standard" and not has_standard_conversion(data):
        return replace(settings, conversion=None)
    if data.kind != "table":
        return settings
    metric = settings.metric if settings.metric in metrics_for(data) else None
    allowed = standardizations_for(data, metric or default_metric(data, settings.standardize))
    return replace(
        settings, metric=metric, standardize=settings.standardize if settings.standardize in allowed else None
    )


def for_space(settings: Settings, space: Space) -> Settings:
    """Without the settings of the fit that these distances, or the method, rule out."""
    method = settings.method if settings.method in methods_for(space) else None
    takes_correction = METHODS[method or default_method(space)].takes_correction
    return replace(settings, method=method, correction=settings.correction if takes_correction else "none")


def methods_for(space: Space) -> list[str]:
    return [name for name, method in METHODS.items() if method.suits(space)]


def for_map(view: View, result: Analysis) -> View:
    """Without the columns and objects that this map lacks."""
    attributes = result.space.dataset.attributes
    columns = {name: None for name in COLUMN_FIELDS if getattr(view, name) not in attributes.columns}
    numeric = set(numeric_columns(attributes)) if view.arrows else set()
    arrows = [name for name in view.arrows if name in numeric]
    selection, design = view.selection and among(result.labels, view.selection), view.design.among(attributes.columns)
    only = view.only and among(result.labels, view.only)
    return view.changed(only=only, arrows=arrows, selection=selection, design=design, **columns)


def metrics_for(data: Dataset) -> list[str]:
    return [
        name
        for name, metric in METRICS.items()
        if (data.numeric_variables or metric.takes_text)
        and len(data.variables) >= metric.fewest_variables
        and not (metric.needs_amounts and data.has_negatives)
    ]


def standardizations_for(data: Dataset, metric: str) -> list[str]:
    allowed = METRICS[metric].standardizations
    return [name for name in allowed if not (STANDARDIZATIONS[name].needs_amounts and data.has_negatives)]


def has_standard_conversion(similarities: Dataset) -> bool:
    try:
        from_similarities(similarities.included().frame.to_numpy(dtype=float), "standard")
    except InputError:
        return False
    return True
