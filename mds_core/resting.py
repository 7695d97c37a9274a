"""Choices that were made for other data, or beside other choices. One that does not apply rests until it does."""

from dataclasses import replace

from mds_core.analysis import default_method
from mds_core.data.dataset import Dataset
from mds_core.distance.options import METRICS, STANDARDIZATIONS
from mds_core.distance.pairwise import from_similarities
from mds_core.distance.space import Space, default_metric
from mds_core.errors import InputError
from mds_core.settings import Settings


def for_data(settings: Settings, data: Dataset) -> Settings:
    """Without the settings of the distances that these data, or the metric, rule out."""
    if data.kind == "similarity" and settings.conversion == "standard" and not has_standard_conversion(data):
        return replace(settings, conversion=None)
    if data.kind != "table":
        return settings
    metric = settings.metric if settings.metric in metrics_for(data) else None
    allowed = standardizations_for(data, metric or default_metric(data))
    return replace(
        settings, metric=metric, standardize=settings.standardize if settings.standardize in allowed else None
    )


def for_space(settings: Settings, space: Space) -> Settings:
    """Without the settings of the fit that these distances, or the method, rule out."""
    method = None if settings.method == "classical" and space.has_missing_pairs else settings.method
    is_classical = (method or default_method(space)) == "classical"
    return replace(settings, method=method, correction=settings.correction if is_classical else "none")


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
