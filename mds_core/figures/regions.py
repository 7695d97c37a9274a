"""The lines that stand for confidence regions."""

import numpy as np

from mds_core.figures.scene import Regions, Scene
from mds_core.support.arrays import Floats

CORNERS = 48


def region_paths(scene: Scene, regions: Regions) -> Floats:
    """For each region, a path that ends in a break: its ellipse, or in 3D the three around its own axes."""
    variances, directions = np.linalg.eigh(regions.shapes)
    axes, angles = regions.shapes.shape[1], np.append(np.linspace(0, 2 * np.pi, CORNERS + 1), np.nan)
    planes = zip(*np.triu_indices(axes, 1), strict=True)
    circles = np.vstack(
        [np.outer(np.cos(angles), np.eye(axes)[a]) + np.outer(np.sin(angles), np.eye(axes)[b]) for a, b in planes]
    )
    radii = directions * np.sqrt(np.maximum(variances, 0))[:, None]
    return np.asarray(scene.points[regions.rows, None] + circles @ radii.transpose(0, 2, 1))
