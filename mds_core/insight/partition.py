"""PERMANOVA's partition of the sum of squared distances (Anderson 2001; McArdle and Anderson 2001)."""

from dataclasses import dataclass

import numpy as np

from mds_core.errors import InputError
from mds_core.insight.permutations import BATCH, Scheme, Statistic, p_value
from mds_core.insight.study import Study
from mds_core.insight.terms import Term, means_within
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, on_every_core, spans

# With a covariate, each shuffle costs a product of the distances with every column of the model.
MOST_COLUMNS, MOST_TERMS = 200, 1_000_000_000
BATCH_CELLS = 2**20
# A direction with less than this share of the largest one's sum of squares adds nothing to a model.
RANK_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Partition:
    """What a term accounts for, net of any covariate."""

    f: float
    r2: float
    p: float
    least_p: float
    """The design allows no lower p-value, whatever the data."""
    freedom: tuple[int, int]
    """The degrees of freedom of the term, and of the residuals."""


def partition(
    distances: Floats, study: Study, permutations: int, rng: np.random.Generator, progress: Progress
) -> Partition:
    """The pseudo-F, R² and permutation p-value of the study's term, from the distances between its rows."""
    scheme, term, weights = study.scheme, study.term, study.weights
    total = float(np.einsum("ij,ij", distances, distances)) / (2 * len(weights))
    if np.isnan(total):
        raise InputError(
            "A test of groups needs every pair's distance, and some are missing. Fill the gaps, "
            "or leave those rows out."
        )
    if not total:
        raise InputError("The objects in these groups are all identical, so there is nothing to test.")
    if study.covariate is None and not term.is_trend:
        freedom, batch = (term.width, len(weights) - 1 - term.width), BATCH
        statistic = _share_between_groups(distances, total, term.codes, scheme)
        share = 1 - sum_of_squares_within(distances, term.codes, np.ones(len(weights))) / total
        r2 = _share_of_all(distances, term.codes, weights) if np.ptp(weights) else share
    else:
        covariate, tested = _model(term, study.covariate)
        freedom = tested.shape[1], len(weights) - 1 - covariate.shape[1] - tested.shape[1]
        whole = np.hstack([covariate, tested])
        products = np.square(distances) / -2
        explained = _weighted(products, whole, weights) - _weighted(products, covariate, weights)
        r2 = explained / float(-weights @ products @ weights / weights.sum())
        # The term's own columns are constant within a unit, as those net of the covariate need not be.
        statistic = _share_of_the_rest(products, covariate, term.model_matrix(), scheme)
        batch = min(BATCH, BATCH_CELLS // whole.size + 1)
        share = float(statistic(scheme.unshuffled)[0])
    f = share / (1 - share) * freedom[1] / freedom[0] if abs(1 - share) > 1e-14 else np.inf
    least_p = scheme.least_p(term)
    p = max(p_value(statistic, scheme, share, permutations, rng, progress, batch), least_p)
    return Partition(f, r2, min(p, 1.0), min(least_p, 1.0), freedom)


def sums_to_own(distances: Floats, codes: Indices, weights: Floats) -> Floats:
    """Each row's squared distances to the rows that share its code, weighted and summed."""

    def sums(rows: slice) -> Floats:
        own = distances[rows] * (codes[rows, None] == codes)
        return np.asarray(np.vecdot(np.square(own, out=own), weights))

    return np.concatenate(on_every_core(sums, spans(len(codes), 2**17 // len(codes))))


def sum_of_squares_within(distances: Floats, codes: Indices, weights: Floats) -> float:
    """The weighted squared distances of the rows to the centroids of their groups, summed."""
    sums = np.bincount(codes, weights * sums_to_own(distances, codes, weights))
    return float((sums / (2 * np.bincount(codes, weights))).sum())


def orthonormal(columns: Floats) -> Floats:
    """A basis of the space that columns of about unit length span."""
    directions, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(directions[:, lengths**2 > RANK_TOLERANCE])


def _share_of_all(distances: Floats, codes: Indices, weights: Floats) -> float:
    """R² among all the objects that a sample stands for."""
    total = sum_of_squares_within(distances, np.zeros_like(codes), weights)
    return 1 - sum_of_squares_within(distances, codes, weights) / total


def _share_between_groups(distances: Floats, total: float, codes: Indices, scheme: Scheme) -> Statistic:
    """It costs the same for any number of groups."""
    from mds_core.insight.shuffles import sum_within  # Only a test pays for importing numba.

    def share(shuffles: Indices) -> Floats:
        groups = codes[shuffles]
        # Units of unequal size change the groups' sizes as they move.
        sizes = np.array([np.bincount(row) for row in groups]) if scheme.has_units else np.bincount(codes)
        return 1 - sum_within(distances, groups, sizes) / total

    return share


def _model(term: Term, covariate: Term | None) -> tuple[Floats, Floats]:
    """Orthonormal bases of the covariate, and of what the term adds to it."""
    size = len(term.values)
    if covariate is None:
        return np.empty((size, 0)), term.model_matrix()
    width = term.width + covariate.width
    if width > min(MOST_COLUMNS, MOST_TERMS // size**2):
        raise InputError(
            f"Together, {term.quoted} and {covariate.quoted} have too many groups ({width:,} degrees of freedom) for "
            f"one to be taken out first. Shuffle within {covariate.quoted} instead, or take it for a trend."
        )
    first, columns = orthonormal(covariate.model_matrix()), term.model_matrix()
    second = orthonormal(columns - first @ (first.T @ columns))
    if not second.shape[1]:
        raise InputError(
            f"The covariate, {covariate.quoted}, restates {term.quoted}: once it is taken out, nothing is left to "
            "test. Choose another covariate, or none."
        )
    if first.shape[1] + second.shape[1] >= size - 1:
        raise InputError(
            f"Together, {term.quoted} and {covariate.quoted} fit all {size:,} objects exactly, which leaves no "
            "residual to test against. Choose a covariate with fewer groups, or none."
        )
    return first, second


def _share_of_the_rest(products: Floats, covariate: Floats, term: Floats, scheme: Scheme) -> Statistic:
    """The term's share of what the covariate leaves. `products` is −½D⁽²⁾, and is overwritten.

    Moving the model over the covariate's residuals is the same as shuffling those (Freedman and Lane 1983). Only a
    unit's mean of the covariate moves with it: what varies inside the unit stays with its rows.
    """
    size, width = covariate.shape
    basis = np.hstack([np.full((size, 1), size**-0.5), covariate])
    products -= basis @ (basis.T @ products)
    products -= (products @ basis) @ basis.T
    rest = float(products.trace())
    moving = np.hstack([covariate, term])
    if scheme.has_units:
        moving = means_within(moving, scheme.units)
    staying = (np.hstack([covariate, term]) - moving).T

    def share(shuffles: Indices) -> Floats:
        columns = moving.T[:, shuffles].transpose(1, 0, 2) + staying
        columns -= columns.mean(axis=2, keepdims=True)
        across = columns.transpose(0, 2, 1)
        gram, squares = columns @ across, (columns.reshape(-1, size) @ products).reshape(columns.shape) @ across
        first = _explained(gram[:, :width, :width], squares[:, :width, :width])
        left = rest - first
        return np.asarray((_explained(gram, squares) - first) / np.where(left == 0, np.inf, left))

    return share


def _weighted(products: Floats, columns: Floats, weights: Floats) -> float:
    """The sum of squares that weighted least squares on these columns explains."""
    centred = columns - weights @ columns / weights.sum()
    scaled = centred * weights[:, None]
    return float(_explained(centred.T @ scaled, scaled.T @ products @ scaled))


def _explained(gram: Floats, squares: Floats) -> Floats:
    """tr((XᵀX)⁺ XᵀBX), for one model or a stack of them."""
    return np.asarray((np.linalg.pinv(gram, RANK_TOLERANCE, hermitian=True) * squares).sum(axis=(-2, -1)))
