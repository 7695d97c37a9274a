"""The shapes drawn around a group on a map."""

import numpy as np
from scipy.spatial import ConvexHull
from scipy.special import fdtri

from mds_core.support.arrays import Floats, Indices

# In 2D, and one more in 3D. Three points would give an ellipse many times the size of the map.
FEWEST = {"hull": 3, "ellipse": 4}
COVERAGE = 0.95


def outline(points: Floats, shape: str) -> Floats | None:
    """A closed path in 2D, the corners of a convex solid in 3D, or `None` for too few points.

    The ellipse covers about 95 % of the group's members if they are normally distributed: Fox and Weisberg's data
    ellipse, of radius √(d F(0.95; d, n − 1)) in d dimensions. It is no confidence region for the group's centre.
    """
    size, dimensions = points.shape
    if size < FEWEST[shape] + dimensions - 2 or not np.ptp(points, axis=0).any():
        return None
    if shape == "hull":
        # Joggling lets points on one line have a hull too.
        corners = ConvexHull(points, qhull_options="QJ").vertices
        return np.asarray(points[np.append(corners, corners[0]) if dimensions == 2 else corners])
    variances, directions = np.linalg.eigh(np.cov(points, rowvar=False))
    radii = np.sqrt(np.maximum(variances, 0) * dimensions * fdtri(dimensions, size - 1, COVERAGE))
    return np.asarray(points.mean(axis=0) + (unit_sphere(dimensions) * radii) @ directions.T)


def unit_sphere(dimensions: int, corners: int = 300) -> Floats:
    """A closed circle in 2D. In 3D, that many points spread evenly by the golden angle."""
    if dimensions == 2:
        around = np.linspace(0, 2 * np.pi, 73)
        return np.column_stack([np.cos(around), np.sin(around)])
    heights, angles = 1 - (2 * np.arange(corners) + 1) / corners, np.pi * (3 - 5**0.5) * np.arange(corners)
    radii = np.sqrt(1 - heights**2)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), heights])


def inside(points: Floats, polygon: Floats) -> Indices:
    """The positions of the points from which a ray crosses the polygon an odd number of times."""
    near = np.flatnonzero(((points >= polygon.min(axis=0)) & (points <= polygon.max(axis=0))).all(axis=1))
    near = near[np.argsort(points[near, 1])]
    (x, y), is_inside = points[near].T, np.zeros(len(near), dtype=bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            band = slice(*np.searchsorted(y, sorted([y0, y1])))
            is_inside[band] ^= x[band] < x0 + (y[band] - y0) * (x1 - x0) / (y1 - y0)
    return np.sort(near[is_inside])
