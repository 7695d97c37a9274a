"""Simulated respondents whose population is known. In each, the first two objects are twins."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes
from scipy.stats import chi2

import mds_core as mds
from mds_core.data.judgements import Judgements
from mds_core.insight.respondents.stability import why_no_stability

POPULATION = 10_000


def truth(rng, objects=10, axes=2):
    points = rng.normal(size=(objects, axes)) * [2, 1.3, 1][:axes]
    points[1] = points[0]
    return points - points.mean(axis=0)


def names(prefix, how_many):
    return pd.Index([f"{prefix}{number:02}" for number in range(how_many)], dtype=str)


def ratings(rng, points, raters):
    means = points @ np.linalg.qr(np.random.default_rng(0).normal(size=(8, points.shape[1])))[0].T
    values = means + 1.5 * rng.normal(size=(raters, *means.shape)) + rng.normal(size=(raters, 1, 8))
    rows = pd.DataFrame(values.reshape(-1, 8)).add_prefix("v")
    rows = rows.assign(rater=names("r", raters).repeat(len(points)), brand=np.tile(names("o", len(points)), raters))
    return mds.Dataset("table", rows).one_per("brand", rater="rater")


def sorts(rng, points, raters):
    """Each respondent sees the objects with noise, and piles them around four spots of their own."""
    seen = points + 0.7 * rng.normal(size=(raters, *points.shape))
    spots = 1.5 * rng.normal(size=(raters, 1, 4, points.shape[1]))
    piles = np.square(seen[:, :, None] - spots).sum(axis=3).argmin(axis=2)
    rater, objects = np.divmod(np.arange(piles.size), len(points))
    return _pooled(raters, len(points), rater=rater, object=objects, pile=4 * rater + piles.ravel())


def questions(rng, points, raters):
    loadings = points / np.sqrt(1 + np.square(points).sum(axis=1))[:, None] * 0.85
    noise = rng.normal(size=(raters, len(points))) * np.sqrt(1 - np.square(loadings).sum(axis=1))
    answers = rng.normal(size=(raters, points.shape[1])) @ loadings.T + noise
    return mds.Dataset("table", pd.DataFrame(answers, names("r", raters), names("o", len(points)))).one_per_column()


def matrices(rng, points, raters, noise=0.5, share=1.0, weights=None):
    """Each respondent stretches the axes, sees the objects with noise, and judges a `share` of the pairs."""
    weights = rng.lognormal(0, 0.3, (raters, points.shape[1])) if weights is None else weights
    seen = points * weights[:, None] + noise * rng.normal(size=(raters, *points.shape))
    first, second = np.triu_indices(len(points), 1)
    values = np.linalg.norm(seen[:, first] - seen[:, second], axis=2)
    rater, pair = np.nonzero(rng.random(values.shape) < share)
    return _pooled(raters, len(points), rater=rater, first=first[pair], second=second[pair], value=values[rater, pair])


def some_pairs(rng, points, raters):
    return matrices(rng, points, raters, share=0.3)


def _pooled(raters, objects, **columns):
    judgements = Judgements(pd.DataFrame(index=names("r", raters)), pd.DataFrame(columns), np.zeros(objects))
    frame = pd.DataFrame(judgements.pooled(), names("o", objects), names("o", objects))
    return mds.Dataset("dissimilarity", frame, judgements=judgements)


@dataclass
class Rates:
    covered: float
    """The share of regions that hold the object's place on the population's map."""
    twins_parted: float
    """The share of studies in which the twins are said to differ."""
    others_parted: float


def simulate(draw, method, raters, populations, studies, seed=0, resamples=100, axes=2):
    """Some `studies` of `raters` respondents from each of some `populations`."""
    rng, inside, twins, others = np.random.default_rng(seed), [], [], []
    settings = {"method": method, "dimensions": axes, "standardize": "none", "starts": 4}
    for _ in range(populations):
        points = truth(rng, 16 if method == "ordinal" else 10, axes)
        everyone = mds.analyze(draw(rng, points, POPULATION), **settings).points
        for _ in range(studies):
            result = mds.analyze(draw(rng, points, raters), **settings)
            if why_no_stability(result):
                continue
            found = mds.stability(result, resamples)
            # A stress map of the population has the twins on either side of each other equally well.
            maps = (
                _laid_on(each, result) - result.points for each in (everyone, everyone[[1, 0, *range(2, len(points))]])
            )
            for miss, covariance in zip(min(maps, key=np.linalg.norm), found.covariances, strict=True):
                inside.append(miss @ np.linalg.solve(covariance, miss) <= chi2.ppf(0.95, axes))
            twins.append(found.resampled.p[0] <= 0.05)
            others.append((found.resampled.p[1:] <= 0.05).mean())
    return Rates(*(float(np.mean(each)) for each in (inside, twins, others)))


def _laid_on(points, result):
    """With only the freedom that the method has."""
    turn, agreement = orthogonal_procrustes(points, result.points)
    if not result.method.can_rotate:
        turn = np.sign(turn) * np.eye(len(turn))[np.abs(turn).argmax(axis=1)]
    has_units = result.method.can_rotate and result.method.transformation == "ratio"
    return points @ turn * (1 if has_units else agreement / np.square(points).sum())
