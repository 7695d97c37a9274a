"""The noise that a map is held against: its table with each column shuffled, or its matrix with the pairs shuffled."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import pdist, squareform

from mds_core.distance.options import METRICS, STANDARDIZATIONS
from mds_core.distance.pairwise import pairwise
from mds_core.distance.space import Space
from mds_core.distance.table import Table, numbers_of
from mds_core.support.arrays import Floats
from mds_core.support.parallel import on_every_core

Shuffler = Callable[[np.random.Generator], Floats]
"""From a generator to the square dissimilarities of one shuffle."""

# From this many columns, a shuffle is put together from blocks of columns, where the metric allows.
WIDE, BLOCKS = 1000, 64


def observed(space: Space) -> Floats:
    """The data's own dissimilarities, measured as those of the shuffles are."""
    if space.settings.metric == "mahalanobis" and space.table:
        return _mahalanobis(space.table.standardized)
    return space.matrix()


def shuffler(space: Space, dissimilarities: Floats, seed: int) -> Shuffler:
    """What shuffles a space that has these `observed` dissimilarities. Gaps stay put."""
    if space.table is None:
        flat = squareform(dissimilarities, checks=False)[:, None]
        return lambda rng: squareform(_shuffled_columns(flat, rng)[:, 0], checks=False)
    measure = _table_shuffler(space, space.table, seed)

    def shuffle(rng: np.random.Generator) -> Floats:
        distances = measure(rng)
        # A shuffle can empty a row, which some metrics cannot measure. It has nothing in common with any other.
        distances[~np.isfinite(distances)] = np.nanmax(dissimilarities)
        distances[np.isnan(dissimilarities)] = np.nan
        above = np.triu(distances, 1)
        return np.asarray(above + above.T)

    return shuffle


def _table_shuffler(space: Space, table: Table, seed: int) -> Shuffler:
    """Scaling by rows and Mahalanobis's whitening mix the columns, so they come after the shuffle."""
    if space.settings.metric == "mahalanobis":
        return lambda rng: _mahalanobis(_shuffled_columns(table.standardized, rng))
    if STANDARDIZATIONS[str(space.settings.standardize)].by_row:
        numbers = numbers_of(space.dataset.frame, table.columns)
        return lambda rng: pairwise(table.metric, table.encode_numbers(_shuffled_columns(numbers, rng)))
    summed_power = METRICS[table.metric.name].summed_power
    if summed_power and table.complete and len(table.columns) >= WIDE:
        return _from_blocks(table, summed_power(table.metric.power), seed)
    return lambda rng: pairwise(table.metric, _shuffled_columns(table.values, rng))


def _from_blocks(table: Table, power: float, seed: int) -> Shuffler:
    """Shuffles of a wide table, for the price of measuring it once.

    The columns are shuffled once, and measured in blocks. Each shuffle then puts the rows of every block in a new order
    and adds the blocks up. That is again a table with each column shuffled on its own, and two such tables agree only
    on how the columns of one block line up: one pair of columns in `BLOCKS`.
    """
    # Columns that dominate the distances must not share a block, or they would line up alike in every shuffle.
    weights = table.metric.weights
    by_sway = np.argsort(table.values.std(axis=0) * (1 if weights is None else weights ** (1 / power)))

    def measure(block: int) -> Floats:
        columns = by_sway[block::BLOCKS]
        metric = replace(table.metric, numeric=len(columns), weights=None if weights is None else weights[columns])
        values = _shuffled_columns(table.values[:, columns], np.random.default_rng([seed, 0, block + 1]))
        return np.asarray(pairwise(metric, values) ** power)

    blocks = on_every_core(measure, range(BLOCKS))

    def shuffle(rng: np.random.Generator) -> Floats:
        total = np.zeros_like(blocks[0])
        for block in blocks:
            order = rng.permutation(len(block))
            total += block[order].take(order, axis=1)
        return np.asarray(total ** (1 / power))

    return shuffle


def _shuffled_columns(values: Floats, rng: np.random.Generator) -> Floats:
    shuffled, gaps = rng.permuted(values, axis=0), np.isnan(values)
    if gaps.any():
        known = shuffled.T[~np.isnan(shuffled.T)]
        shuffled[gaps], shuffled.T[~gaps.T] = np.nan, known
    return np.ascontiguousarray(shuffled)


def _mahalanobis(values: Floats) -> Floats:
    """By these rows' own covariance, up to a factor."""
    whitened, spreads, _ = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    return squareform(pdist(whitened[:, spreads > 1e-9 * spreads[0]]))
