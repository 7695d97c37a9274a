"""The formulas of Z and D as they apply to one table, with its gaps and weights.

A metric's formula is a template:

| Placeholder | Stands for |
|---|---|
| `$x`, `$y` | The two objects' standardized values in column k |
| `$sum`, `$max` | Over the columns that count for the pair; a sum with their weights |
| `$count` | How many those columns are, or their total weight |
| `$scale_up` | The factor that makes up for the columns that do not count, if there can be any |
| `$power` | Minkowski's |
"""

from collections.abc import Collection
from dataclasses import dataclass
from string import Template

from mds_core.distance.options import CONVERSIONS, METRICS, STANDARDIZATIONS
from mds_core.distance.space import Space
from mds_core.distance.table import Table
from mds_core.support.wording import listing

MOST_WEIGHTS_NAMED = 12


@dataclass(frozen=True)
class Formula:
    """Equations in LaTeX, the main one first, and what their symbols mean, in plain text that may name columns."""

    equations: tuple[str, ...]
    legend: str = ""


def of_standardization(table: Table) -> Formula:
    standardization = STANDARDIZATIONS[str(table.settings.standardize)]
    total = r"\sum_l x_{il}" if table.weights is None else r"\sum_l w_l x_{il}"
    legend = [standardization.legend]
    if table.medians is not None:
        legend.insert(0, "A gap among numbers first takes its column's median.")
    elif not table.complete:
        legend.append("Gaps are skipped, and stay gaps.")
    if table.categories:
        legend.append("Categories stay as they are.")
    if standardization.by_row and table.weights is not None:
        legend.append("w holds the variables' weights.")
    return Formula(("z_{ik} = " + Template(standardization.formula).substitute(row_total=total),), _joined(legend))


def of_distances(space: Space) -> Formula:
    table = space.table
    if table is None:
        if conversion := space.settings.conversion:
            return Formula((f"d_{{ij}} = {CONVERSIONS[conversion].formula}",), "s holds the similarities, and dᵢᵢ = 0.")
        return Formula((r"d_{ij} = \text{as given}",))
    metric = METRICS[table.metric.name]
    skips_zeros = metric.skips_double_zeros and bool(((table.values == 0).sum(axis=0) > 1).any())
    symbols = _symbols(table, is_partial=skips_zeros or not table.complete)
    templates = ("d_{ij} = " + metric.formula, *metric.definitions)
    equations = tuple(" ".join(Template(template).substitute(symbols).split()) for template in templates)

    legend = [metric.legend]
    if skips_zeros:
        having = "" if table.complete else " that both objects have, and"
        legend.append(f"K is the set of variables{having} in which they are not both zero. Two rows of zeros are at 0.")
    elif not table.complete:
        legend.append("K is the set of variables that both objects have.")
    if table.weights is not None:
        legend.append(f"The weight wₖ is {weights_in_words(table)}.")
    elif any(f"${name}" in "".join(templates) and "p" in symbols[name] for name in ("count", "scale_up")):
        legend.append(f"p = {len(table.columns):,} is the number of variables.")
    return Formula(equations, _joined(legend))


def weights_in_words(table: Table, most: int = MOST_WEIGHTS_NAMED, but: Collection[str] = ()) -> str:
    """`2 for 'price' and 'size', 0.5 for 'age', and 1 for the others`."""
    assert table.weights is not None
    by_weight: dict[float, list[str]] = {}
    for name, weight in zip(table.columns, table.weights, strict=True):
        if name not in but:
            by_weight.setdefault(float(weight), []).append(name)
    others = ["1 for the others"] if by_weight.pop(1.0, None) else []
    parts = [f"{weight:g} for {listing(names, most)}" for weight, names in by_weight.items()] + others
    return f"{', '.join(parts[:-1])}, and {parts[-1]}" if len(parts) > 1 else parts[0]


def _symbols(table: Table, is_partial: bool) -> dict[str, str]:
    over = r"_{k \in K}" if is_partial else "_k"
    if table.weights is None:
        total, every, counted = rf"\sum{over}", "p", "|K|" if is_partial else "p"
    else:
        total = counted = rf"\sum{over} w_k"
        every = r"\sum_k w_k"
    return {
        "x": "z_{ik}",
        "y": "z_{jk}",
        "sum": total,
        "max": rf"\max{over}",
        "count": counted,
        "scale_up": rf"\frac{{{every}}}{{{counted}}}" if is_partial else "",
        "power": f"{table.settings.power:.10g}",
    }


def _joined(sentences: list[str]) -> str:
    return " ".join(filter(None, sentences))
