"""Classical MDS at 3 dimensions beside scikit-bio and scikit-learn, checked against a full eigendecomposition."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import pdist, squareform
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa
from sklearn.decomposition import PCA
from sklearn.manifold import ClassicalMDS
from sklearn.preprocessing import StandardScaler

import mds_core as mds
from benchmarks.data import abundances, clustered
from benchmarks.timing import heading, row, seconds, side_by_side, timed, times
from mds_core.support.arrays import Floats

AXES = 3


def textbook(distances: Floats) -> Floats:
    squares = distances**2
    b = -(squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()) / 2
    values, vectors = eigh(b, driver="evd")
    return np.asarray((vectors[:, -AXES:] * np.sqrt(values[-AXES:]))[:, ::-1])


def by_svd(table: Floats) -> Floats:
    u, s, _ = np.linalg.svd((table - table.mean(axis=0)) / table.std(axis=0, ddof=1), full_matrices=False)
    return np.asarray(u[:, :AXES] * s[:AXES])


def race(work: str, given: Floats, exact: Floats, peers: dict[str, Callable[[], Any]], **settings: Any) -> None:
    data = mds.read(given)

    def analyze(source: Any) -> mds.Analysis:
        return mds.analyze(source, dimensions=AXES, **settings)

    points = analyze(data).coordinates.to_numpy()
    with_read, _ = timed(lambda: analyze(given).coordinates)
    drawn, _ = timed(lambda: mds.figures.map(analyze(data)).to_json())
    error = np.abs(points * np.sign((points * exact).sum(axis=0)) - exact).max() / np.abs(exact).max()
    for name, peer in peers.items():
        theirs, ours = side_by_side(peer, lambda: analyze(data).coordinates)
        timings = seconds(theirs), seconds(ours), times(theirs / ours), seconds(with_read), seconds(drawn)
        row(work, name, *timings, f"{error:.0e}")


def fsvd(distances: DistanceMatrix) -> Any:
    return pcoa(distances, method="fsvd", dimensions=AXES)


def main() -> None:
    warnings.simplefilter("ignore")
    heading("Work", "Peer", "Peer's time", "`analyze`", "Speed-up", "With `read`", "To the figure", "Largest error")
    counts = abundances(4000, 60)
    bray = squareform(pdist(counts, "braycurtis"))
    exact = textbook(bray)
    peers: dict[str, Callable[[], Any]] = {
        "scikit-bio `pcoa`, fsvd": partial(fsvd, DistanceMatrix(bray)),
        "scikit-learn `ClassicalMDS`": lambda: ClassicalMDS(AXES, metric="precomputed").fit_transform(bray),
    }
    race("4,000-object Bray-Curtis matrix", bray, exact, peers)

    peers = {"SciPy `pdist`, then `pcoa`": lambda: fsvd(DistanceMatrix(pdist(counts, "braycurtis")))}
    race("4,000 × 60 table, Bray-Curtis", counts, exact, peers, metric="braycurtis")

    table = clustered(4000, 60)
    exact = textbook(squareform(pdist(table, "cityblock")))
    peers = {"SciPy `pdist`, then `pcoa`": lambda: fsvd(DistanceMatrix(pdist(table, "cityblock")))}
    race("4,000 × 60 table, Manhattan", table, exact, peers, metric="manhattan", standardize="none")

    tall = clustered(1_000_000, 20)
    peers = {"`StandardScaler` and `PCA`": lambda: PCA(AXES).fit_transform(StandardScaler().fit_transform(tall))}
    race("1,000,000 × 20 table, z-scores", tall, by_svd(tall), peers)


if __name__ == "__main__":
    main()
