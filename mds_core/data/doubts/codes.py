"""Columns of small whole numbers that may name categories, such as 1 for North."""

import os
import re

import numpy as np
import pandas as pd

from mds_core.support.arrays import Flags, Floats, Indices

FEWEST_ROWS = 12
MOST_CODES = 30
MOST_KEYS = 12
"""More columns of large numbers that repeat are measurements."""


def are_whole(values: Floats) -> Flags:
    """For each column, passing over its gaps."""
    return np.asarray(~(np.floor(values) < values).any(axis=0))


def _repeating_whole_numbers(numbers: pd.DataFrame) -> list[str]:
    """The columns that could at all hold codes."""
    if len(numbers) < FEWEST_ROWS:
        return []
    values = np.sort(numbers.to_numpy(), axis=0)
    distinct, known = 1 + (np.diff(values, axis=0) > 0).sum(axis=0), (~np.isnan(values)).sum(axis=0)
    could = are_whole(values) & (distinct > 1) & (distinct <= np.maximum(known / 2, 3))
    return list(numbers.columns[could])


def suspected_codes(numbers: pd.DataFrame) -> list[str]:
    """Those that count from 0 or 1, and are neither counts, ticks nor ratings of a battery; or look like keys."""
    could = numbers.columns.isin(_repeating_whole_numbers(numbers))
    values, names = numbers.to_numpy(), numbers.columns.tolist()
    if not could.any():
        return []
    lows, tops = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    tops = np.where(could & (lows >= 0) & (tops <= MOST_CODES), tops, np.nan)
    small = np.flatnonzero((lows <= 1) & (tops >= 2) & ~_in_a_battery(values, tops, names))
    large = np.flatnonzero(could & (lows > MOST_CODES))
    keys = [j for j in large if _are_keys(values[:, j])] if len(large) <= MOST_KEYS else []
    found = [*(j for j in small if _numbers_groups(values[:, j])), *keys]
    return [names[j] for j in sorted(found)]


def _are_keys(column: Floats) -> bool:
    """A few numbers, again and again: far apart and not so round as prices and doses, or counted from 101 or 1101."""
    codes = np.unique(column[~np.isnan(column)])
    are_scattered = np.ptp(codes) >= 4 * len(codes) and np.mean(codes % 5 == 0) <= 0.5
    are_counted = codes[0] % 100 == 1 and np.ptp(codes) < len(codes)
    return bool(len(codes) <= len(column) / 5 and (are_scattered or are_counted))


def _numbers_groups(column: Floats) -> bool:
    codes, sizes = np.unique(column[~np.isnan(column)], return_counts=True)
    if len(codes) > sizes.sum() / 3 or len(codes) < 0.7 * (codes[-1] - codes[0] + 1):
        return False
    return not (_tapers(sizes, 2) if codes[0] == 0 else len(codes) >= 6 and _tapers(sizes, 3))


def _tapers(sizes: Indices, fall: float) -> bool:
    """Counts and grades rise to one peak and thin out in a tail, but for steps that chance explains."""
    peak, steps = int(sizes.argmax()), np.diff(sizes) / np.sqrt(sizes[1:] + sizes[:-1])
    is_smooth = (steps[:peak] > -2).all() and (steps[peak:] < 2).all()
    return bool(is_smooth and min(sizes[0], sizes[-1]) < sizes.max() / fall)


def _in_a_battery(values: Floats, tops: Floats, names: list[str]) -> Flags:
    """Three or more side by side on one scale, each like the next: by its name, its answers or its very range."""
    centred = np.nan_to_num((values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    goes_with_next = np.abs((centred[:, 1:] * centred[:, :-1]).mean(axis=0)) >= 0.3
    is_named_alike = np.array(list(map(_share_a_stem, names, names[1:])), dtype=bool)
    step = np.abs(np.diff(tops))
    is_linked = (step == 0) | ((step <= 2) & is_named_alike) | ((step == 1) & (tops[1:] >= 4) & goes_with_next)
    runs = np.concatenate([[0], np.cumsum(~is_linked)])
    lengths = np.bincount(runs)[runs]
    is_borne_out = np.isin(runs, runs[1:][is_linked & (is_named_alike | goes_with_next)])
    found = lengths >= np.where(is_borne_out, 3, 4)
    # An item whose highest step nobody chose stands between two runs.
    inside = np.flatnonzero(found)
    if len(inside):
        usual = np.median(tops[inside])
        between = np.arange(inside[0], inside[-1])
        is_alone = found[between - 1] & found[between + 1] & (tops[between] < usual)
        found[between] |= is_alone | (tops[between] == usual) | ((tops[between] == usual - 1) & (usual >= 5))
    return np.asarray(found)


def _share_a_stem(one: str, other: str) -> bool:
    """As `Q7_1` and `Q7_2` do, or `BDI1` and `BDI2`; not `Q1` and `Q2`, which may be any two questions."""
    stem = os.path.commonprefix([one, other])  # noqa: RUF071
    return bool(re.search(r"\w\w.*[\W_]", stem) or (len(stem) >= 2 and re.fullmatch(r"\D{2,}\d+", one)))
