"""The sentences on the data and their distances."""

from collections.abc import Iterator

import numpy as np

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.data.facts import Fact, ObjectsLeftOut
from mds_core.data.reading_facts import PairsAveraged
from mds_core.distance.formulas import weights_in_words
from mds_core.distance.options import CONVERSIONS, METRICS, STANDARDIZATIONS
from mds_core.distance.space import Space
from mds_core.distance.table import Table
from mds_core.export.paragraph.choices import with_choices
from mds_core.support.wording import count


def on_distances(result: Analysis) -> Iterator[str]:
    """What the data were, what each step did to them, and how they were measured."""
    settings, table, size = result.settings, result.space.table, len(result.labels)
    facts = result.dataset.facts
    steps = [_step(result, fact) for fact in facts if not isinstance(fact, ObjectsLeftOut)]
    if table is None:
        yield f"The data were the {'similarities' if settings.conversion else 'distances'} between {size:,} objects."
    else:
        yield from steps
        yield _on_metric(table, size)
    # A trimmed dataset no longer holds the objects that were left out, but has counted them.
    trimmed = sum(fact.objects for fact in facts if isinstance(fact, ObjectsLeftOut))
    if left_out := len(result.dataset.labels) - size + trimmed:
        yield ObjectsLeftOut(left_out).sentence
    yield from steps if table is None else _on_weights_and_gaps(table, result.dataset)
    if settings.conversion:
        yield f"Similarities were converted to distances as {CONVERSIONS[settings.conversion].wording}."
    if result.space.has_missing_pairs:
        yield _on_missing_pairs(result.space)


def _step(result: Analysis, fact: Fact) -> str:
    if isinstance(fact, PairsAveraged) and result.method.weights_raters:
        return f"They came from {count(fact.raters, 'respondent')}, whose own values were fitted, not their means."
    # The steps that a link's rows went through are none of the present choices.
    return fact.sentence if fact in result.dataset.as_read.facts else with_choices(fact, result.dataset.shape)


def _on_metric(table: Table, size: int) -> str:
    metric, settings = METRICS[table.metric.name], table.settings
    power = f" (power {settings.power:g})" if metric.takes_power else ""
    return (
        f"{metric.name} distances{power} between {size:,} objects were computed from "
        f"{count(len(table.columns), 'variable')}, {STANDARDIZATIONS[str(settings.standardize)].wording}."
    )


def _on_weights_and_gaps(table: Table, data: Dataset) -> Iterator[str]:
    # An earlier sentence has said how indicators share a question's weight.
    shares = {name: 1 / len(each.options) for each in data.multiple_responses.values() for name in each.options}
    told = {name for name, share in shares.items() if data.weights.get(name) == share}
    if table.weights is not None and any(data.weights.get(name, 1) != 1 for name in {*table.columns} - told):
        weights = weights_in_words(table, len(table.columns), but=told)
        yield f"Each {'other ' if told else ''}variable counted as often as its weight, which was {weights}."
    if table.medians is not None:
        yield "Any missing number was replaced by the variable's median."
    if not table.complete:
        scaled = ", and the sum was scaled up to all the variables" if METRICS[table.metric.name].scales_up else ""
        yield f"Where values were missing, each pair was compared on the variables that both objects had{scaled}."


def _on_missing_pairs(space: Space) -> str:
    if space.held is None:
        return "Some pairs were missing and had no weight in the fit."
    missing, pairs = np.count_nonzero(np.isnan(space.held)) // 2, len(space) * (len(space) - 1) // 2
    return (
        f"Of the {pairs:,} pairs, {missing:,} {'was' if missing == 1 else 'were'} missing and had no weight in the fit."
    )
