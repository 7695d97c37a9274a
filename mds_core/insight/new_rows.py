"""New objects on a map that stays as it is."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mds_core.analysis import Analysis
from mds_core.data.dataset import Dataset
from mds_core.data.recoding import read_like, recoded_like
from mds_core.distance import pairwise
from mds_core.errors import InputError
from mds_core.reading import read_annotations
from mds_core.reading.names import made_unique
from mds_core.solvers.classical.patterns import euclidean_patterns, place_by_patterns
from mds_core.solvers.placement.anchors import place_rows, placer
from mds_core.solvers.placement.landmarks import LANDMARKS, landmarks_of
from mds_core.support.arrays import Floats, Indices
from mds_core.support.parallel import Progress, silent
from mds_core.support.wording import listing


def place(result: Analysis, rows: pd.DataFrame | Dataset, progress: Progress = silent) -> pd.DataFrame:
    """Coordinates for new rows, standardized as the map's own were. No old point moves.

    Args:
        result: The map.
        rows: For a table, these have its variables as columns; for dissimilarities, a column for each mapped object.
        progress: Told of the work as it goes.
    """
    frame = (rows.as_read.frame if isinstance(rows, Dataset) else read_annotations(pd.DataFrame(rows))).rename(
        columns=str
    )
    space = result.space
    if len(frame) == 0:
        raise InputError("There are no new rows to place.")
    if space.table is None:
        new = _to_objects(result, frame)
    else:
        as_read = result.dataset.as_read
        new = space.table.encode(recoded_like(as_read, result.dataset.shape, read_like(as_read, frame)))

    points = _by_projection(result, new) if result.method.is_spectral else None
    if points is None:
        fitted = landmarks_of(space, result.solution, most=len(space) if len(space) <= space.exact_limit else LANDMARKS)
        anchors, place_block = placer(
            space, fitted, result.points[fitted.rows], result.settings, result.solution.constant, len(new)
        )
        points = place_rows(len(new), len(anchors), _measurer(result, new, anchors), place_block, progress)
    if len(lost := np.flatnonzero(np.isnan(points[:, 0]))):
        raise InputError(
            f"{listing(frame.index[lost])} cannot be placed: no distance to the map is known. Fill in values."
        )
    return pd.DataFrame(points, index=made_unique(frame.index, "labels", []), columns=result.axes)


def _by_projection(result: Analysis, new: Floats) -> Floats | None:
    """The places on an exact classical map of a Euclidean table, which need no matrix; None for other maps."""
    space = result.space
    if space.points is not None and not np.isnan(new).any():
        centre = space.points.mean(axis=0)
        # The axes are centred, so the points need not be.
        loadings = space.points.T @ result.points - np.outer(centre, result.points.sum(axis=0))
        return np.asarray((new - centre) @ (loadings / result.solution.eigenvalues))
    if result.is_approximate or result.solution.constant or (patterns := euclidean_patterns(space)) is None:
        return None
    return place_by_patterns(patterns, result.points, new)


def _measurer(result: Analysis, new: Floats, anchors: Indices) -> Callable[[slice], Floats]:
    table = result.space.table
    if table is None:
        return lambda block: new[block][:, anchors]
    return pairwise.to_anchors(table.metric, new, table.values[anchors])


def _to_objects(result: Analysis, frame: pd.DataFrame) -> Floats:
    if result.dataset.kind == "similarity":
        raise InputError("New objects can be placed on a map of a table or of dissimilarities, not of similarities.")
    labels = result.labels.astype(str)
    known = frame.select_dtypes("number").reindex(columns=labels).to_numpy(dtype=float)
    if np.isnan(known).all() or (known < 0).any():
        raise InputError(
            f"New objects need their distances, none negative, in columns named like the map's: {listing(labels, 3)}."
        )
    return known
