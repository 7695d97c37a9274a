"""Seeded synthetic data of the kinds that analysts bring."""

import numpy as np
import pandas as pd

from mds_core.support.arrays import Floats


def clustered(rows: int, columns: int, seed: int = 0) -> Floats:
    """Six Gaussian clusters of unlike sizes, on columns with unlike units."""
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(6, columns)) * 2
    members = rng.choice(6, size=rows, p=np.arange(1, 7) / 21)
    values = centres[members] + rng.normal(size=(rows, columns))
    return np.asarray(values * rng.uniform(0.5, 50, columns) + rng.uniform(-100, 100, columns))


def abundances(rows: int, columns: int, seed: int = 0) -> Floats:
    """Counts of species that each peak somewhere along three gradients."""
    rng = np.random.default_rng(seed)
    sites, optima = rng.uniform(size=(rows, 3)) * [3, 2, 1], rng.uniform(size=(columns, 3)) * [3, 2, 1]
    squared = (sites**2).sum(axis=1)[:, None] - 2 * sites @ optima.T + (optima**2).sum(axis=1)
    return np.asarray(rng.poisson(rng.uniform(5, 40, columns) * np.exp(-squared)), dtype=float)


def skewed(rows: int, seed: int = 0) -> Floats:
    """Twelve skewed, correlated amounts with many zeros."""
    rng = np.random.default_rng(seed)
    logs = rng.normal(size=(rows, 4)) @ rng.normal(size=(4, 12)) / 2 + rng.normal(size=(rows, 12)) / 3
    amounts = np.exp(logs).round(2)
    amounts[:, 2:] *= amounts[:, 2:] > 0.6
    return np.asarray(amounts)


def accounts(rows: int, columns: int = 20, seed: int = 0) -> pd.DataFrame:
    """A business table: a label, a region and `columns` numbers with three decimals."""
    frame = pd.DataFrame(clustered(rows, columns, seed).round(3), columns=[f"measure {i + 1}" for i in range(columns)])
    frame.insert(0, "region", np.random.default_rng(seed).choice(["NA", "EMEA", "APAC", "LATAM"], rows))
    return frame.set_axis(pd.Index([f"A{i:07}" for i in range(rows)], name="account"))
