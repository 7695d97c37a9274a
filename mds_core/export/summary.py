"""The small tables and sentences that the workbook, the report and the dashboard all show."""

from dataclasses import asdict

import pandas as pd

from mds_core.analysis import Analysis
from mds_core.insight.fit import sammon_loss
from mds_core.insight.neighbours import Neighbourhoods
from mds_core.settings import describe
from mds_core.support.wording import count


def settings_table(result: Analysis) -> pd.DataFrame:
    """The settings in force, by their titles."""
    rows = {describe(name)["title"]: value for name, value in settings_in_force(result).items()}
    return pd.DataFrame({"value": pd.Series(rows, dtype=object)}).rename_axis("setting")


def settings_line(result: Analysis) -> str:
    """`Z-scores, Euclidean, Classical, 2 dimensions`."""
    in_force = settings_in_force(result).items()
    names = [describe(name)["options"][value].name for name, value in in_force if "options" in describe(name)]
    return ", ".join([*(name for name in names if name != "None"), count(len(result.axes), "dimension")])


def settings_in_force(result: Analysis) -> dict[str, object]:
    """The settings that had a part in this map."""
    settings = result.settings
    applies = {
        "power": settings.metric == "minkowski",
        "gaps": settings.gaps != "keep",
        "correction": settings.correction != "none",
        "seed": result.method.takes_starts or result.is_approximate,
        "exact_limit": result.is_approximate,
    }
    return {name: value for name, value in asdict(settings).items() if value is not None and applies.get(name, True)}


def fit_table(result: Analysis) -> pd.DataFrame:
    """The measures of fit that suit the method."""
    solution = result.solution
    rows: dict[str, object] = {"Objects": len(result.labels), "Dimensions": len(result.axes)}
    rows["Stress-1 (from a sample of pairs)" if result.stress1_is_sampled else "Stress-1"] = result.stress1
    if result.method.has_sammon_weights:
        rows["Sammon's loss"] = sammon_loss(result)
    if (explained := result.explained) is not None:
        estimated = " (estimated)" if result.spectrum.is_estimate else ""
        rows[f"Share of the positive eigenvalues{estimated}"] = float(explained.sum())
        rows[f"Negative over positive eigenvalues{estimated}"] = result.spectrum.negative_share
    else:
        rows |= {"Starts": solution.starts, "Starts that agreed": solution.agreeing}
        rows["Converged"] = "yes" if solution.converged else "no"
    return pd.DataFrame({"value": pd.Series(rows, dtype=object)}).rename_axis("measure")


def eigenvalue_table(result: Analysis) -> pd.DataFrame:
    """The eigenvalues of B, with their shares of the positive ones."""
    spectrum = result.spectrum
    values = pd.Series(spectrum.eigenvalues, index=pd.RangeIndex(1, len(spectrum.eigenvalues) + 1, name="number"))
    share = values.where(values > 0) / spectrum.positive_sum
    estimated = " (estimated)" if spectrum.is_estimate else ""
    return pd.DataFrame({"eigenvalue": values, f"share{estimated}": share, f"cumulative{estimated}": share.cumsum()})


def neighbourhood_sentence(found: Neighbourhoods) -> str:
    """Trustworthiness and continuity in words."""
    among = f"a sample of {len(found.objects):,}" if found.is_sampled else f"{len(found.objects):,}"
    return (
        f"Trustworthiness is {found.trustworthiness:.3f} and continuity {found.continuity:.3f}, where 1 is perfect. "
        f"For {found.misled:,} of {among} objects, "
        f"the nearest dot is not among the {max(found.neighbours, 1)} truly nearest."
    )


def starts_sentence(result: Analysis) -> str:
    """How the search among starts ended, as a clause."""
    solution = result.solution
    outcome = "converged" if solution.converged else "did not converge"
    if solution.starts == 1:
        return f"the fit from one classical start {outcome}."
    if solution.agreeing == 0:
        found = f"perturbing the best of {solution.starts} starts gave a lower stress than any of them reached"
        return f"{found}, and the fit {outcome}."
    return f"{solution.agreeing} of {solution.starts} starts reached the lowest stress, and the fit {outcome}."
