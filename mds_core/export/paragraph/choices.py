"""The columns and conditions behind a step of shaping. A trimmed copy has no shape, and so names none of them."""

from mds_core.data.facts import Fact
from mds_core.data.recoding import span_of
from mds_core.data.shape import Filter, Shape
from mds_core.data.shaping_facts import ColumnsRecoded, Filtered, RowsPooled
from mds_core.support.wording import listing

MOST_NAMED = 20
MOST_SCALES = 4


def with_choices(fact: Fact, shape: Shape) -> str:
    chosen = _chosen(fact, shape)
    return f"{fact.sentence.removesuffix('.')} ({chosen})." if chosen else fact.sentence


def _chosen(fact: Fact, shape: Shape) -> str:
    match fact:
        case Filtered(unit=unit):
            level = "dots" if unit == "object" else "rows"
            return "; ".join(_condition(each) for each in shape.filters if each.on == level)
        case RowsPooled() if shape.dots.column:
            return f"one object for each '{shape.dots.column}'"
        case ColumnsRecoded(how="scores"):
            spans = list(dict.fromkeys(filter(None, (span_of(scores) for _, scores in shape.scores))))
            return "; ".join([*spans[:MOST_SCALES], *(["and others"] if spans[MOST_SCALES:] else [])])
        case ColumnsRecoded(how=how) if getattr(shape, how):
            return listing(getattr(shape, how), MOST_NAMED)
    return ""


def _condition(each: Filter) -> str:
    """Whoever was left out stays unnamed, since the paragraph is written to be handed on."""
    if each.title or each.values is None or (each.keep and each.column is not None):
        return each.words
    return "a selection" if each.column is None else f"without some values of '{each.column}'"
