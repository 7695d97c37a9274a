"""The methods of scaling as records, and the corrections of the classical one. Importing this loads no solver."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal

from mds_core.support.validation import Option

if TYPE_CHECKING:
    from mds_core.distance.space import Space
    from mds_core.settings import Settings
    from mds_core.solvers.solution import Solution
    from mds_core.support.parallel import Progress

_STRESS_1 = r"X = \arg\min \frac{\sum_{i<j} (\|x_i - x_j\| - \hat{d}_{ij})^2}{\sum_{i<j} \|x_i - x_j\|^2}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Method(Option):
    """A method of scaling: its solver, and all that other code needs to know of it. The defaults suit a stress fit."""

    citation: str
    """What a paper calls it, with its references."""
    formula: str = _STRESS_1
    """The coordinates, in LaTeX."""
    solver: str = "mds_core.solvers.stress.fit:solve"
    """The function behind `fit`. It is imported on first use, so that only stress fits wait for numba."""
    transformation: Literal["ratio", "interval", "ordinal"] = "ratio"
    """How disparities may depend on dissimilarities, in the fit and in Stress-1."""
    has_sammon_weights: bool = False
    """Whether each pair counts by one over its dissimilarity."""
    is_spectral: bool = False
    """Whether the axes are eigenvectors of B: they then have eigenvalues, and fewer axes are the first of more."""
    can_rotate: bool = True
    """Whether the map means the same when it is turned."""
    needs_every_pair: bool = False
    weights_raters: bool = False
    """Whether it fits a matrix for each respondent, and gives each a weight for each axis."""
    without_zero: str | None = None
    """The method that stands in where similarities were subtracted from their maximum, which is no true zero."""
    takes_starts: bool = True
    takes_correction: bool = False
    matrices: int = 2
    """The fit's peak memory, in n × n matrices of doubles, beside the dissimilarities themselves."""
    share_of_exact_limit: float = 1.0
    """How much of `exact_limit` it fits without landmarks."""

    def fit(self, space: "Space", settings: "Settings", progress: "Progress") -> "Solution":
        """The exact map of all the objects in `space`."""
        solution: Solution = resolve_name(self.solver)(space, settings, progress)
        return solution

    def suits(self, space: "Space") -> bool:
        """Whether the data hold what it needs."""
        if self.weights_raters:
            judgements = space.dataset.judgements
            return judgements is not None and not judgements.is_sort and len(judgements.raters) > 1
        return not (self.needs_every_pair and space.has_missing_pairs)

    def __repr__(self) -> str:
        return f"<Method: {self.name}>"


_INDSCAL = Method(
    "INDSCAL",
    "One common map, whose axes each respondent stretches in their own way.",
    citation="individual differences scaling (INDSCAL; Carroll and Chang 1970) with a ratio transformation",
    formula=r"X, W = \arg\min \sum_k "
    r"\frac{\sum_{i<j} (\|W_k (x_i - x_j)\| - \hat{d}_{ijk})^2}{\sum_{i<j} \hat{d}_{ijk}^2}",
    solver="mds_core.solvers.indscal.fit:solve",
    can_rotate=False,
    weights_raters=True,
    without_zero="indscal-interval",
)
METHODS = {
    "classical": Method(
        "Classical",
        "Exact and instant. Keeps the large distances best.",
        citation="classical multidimensional scaling (principal coordinates analysis; Torgerson 1952; Gower 1966)",
        formula=r"X = V \Lambda^{1/2}",
        solver="mds_core.solvers.classical.fit:solve",
        is_spectral=True,
        needs_every_pair=True,
        takes_starts=False,
        takes_correction=True,
        matrices=1,
    ),
    "ratio": Method(
        "Metric (ratio)",
        "Fits the distances themselves, and copes with missing pairs.",
        citation="metric (ratio) least-squares multidimensional scaling (Borg and Groenen 2005)",
    ),
    "interval": Method(
        "Metric (interval)",
        "For ratings, whose zero is arbitrary.",
        citation="metric (interval) least-squares multidimensional scaling (Borg and Groenen 2005)",
        transformation="interval",
    ),
    "ordinal": Method(
        "Non-metric (ordinal)",
        "Keeps only the order of the distances. Usual in ecology.",
        citation="non-metric multidimensional scaling (Kruskal 1964; primary approach to ties)",
        transformation="ordinal",
        # Sorting the pairs takes more memory for each.
        matrices=5,
        share_of_exact_limit=0.5,
    ),
    "sammon": Method(
        "Sammon",
        "Keeps the small distances best.",
        rare=True,
        citation="Sammon mapping (Sammon 1969)",
        formula=r"X = \arg\min \sum_{i<j} \frac{(\|x_i - x_j\| - d_{ij})^2}{d_{ij}}",
        has_sammon_weights=True,
    ),
    "indscal": _INDSCAL,
    "indscal-interval": replace(
        _INDSCAL,
        name="INDSCAL (interval)",
        use="The same for ratings, whose zero is arbitrary.",
        citation="individual differences scaling (INDSCAL; Carroll and Chang 1970) with an interval transformation",
        transformation="interval",
        without_zero=None,
    ),
}
CORRECTIONS = {
    "none": Option("None", "Leaves negative eigenvalues as they are."),
    "lingoes": Option("Lingoes", "Removes negative eigenvalues by adding a constant to the squared distances."),
    "cailliez": Option("Cailliez", "Removes negative eigenvalues by adding a constant to the distances."),
}


def method_of(settings: "Settings") -> Method:
    """The record of the method in settings that have their defaults filled in."""
    method = METHODS[str(settings.method)]
    return METHODS[method.without_zero] if method.without_zero and settings.conversion == "max-minus" else method
