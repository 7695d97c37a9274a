"""Whether rows of numbers are totals or other statistics of the others, by arithmetic alone."""

from itertools import islice

import numpy as np

from mds_core.support.arrays import Flags, Floats

EDGE = 8
"""Any summary is looked for in this many last rows or columns. Subtotals are looked for everywhere."""
MOST_COMPARED = 16
"""Columns, in which a row is held against the statistics of the others."""


def summary_rows(numbers: Floats) -> list[int]:
    rules = (_grand_total, _subtotals, _statistics, _means_under_answers)
    return sorted({row for rule in rules for row in rule(numbers)})


def agree(given: Floats, computed: Floats, terms: int) -> Flags:
    """To within the rounding of the numbers as they are shown."""
    slack = np.minimum(_last_digit(given) * np.sqrt(terms + 1) / 2, 0.02 * np.abs(computed))
    return np.asarray(np.abs(given - computed) <= slack + 1e-6 * np.abs(computed))


def _last_digit(numbers: Floats) -> Floats:
    """0.01 for 3.25, and 0 for a number that was not rounded."""
    step = np.zeros(numbers.shape)
    for digits in range(6, -1, -1):
        step[np.round(np.clip(numbers, -1e15, 1e15), digits) == numbers] = 10.0**-digits
    return step


def sums_up(row: Floats, others: Floats, share: float, statistic: str = "sum") -> bool:
    """Rates and averages in a total row are no sums, so a `share` of its numbers is enough."""
    telling = ~np.isnan(row) & ((~np.isnan(others)).sum(axis=0) >= (2 if statistic == "std" else 1))
    if len(others) == 0 or not telling.any():
        return False
    row, others = row[telling], others[:, telling]
    computed = np.nanstd(others, axis=0, ddof=1) if statistic == "std" else getattr(np, f"nan{statistic}")(others, 0)
    fits = agree(row, computed, len(others) if statistic == "sum" else 1)
    nonzero = (row != 0) | ~fits
    return bool(nonzero.any() and fits[nonzero].mean() >= share)


def are_sums(row: Floats, others: Floats) -> Flags:
    return np.asarray(agree(row, np.nansum(others, axis=0), len(others)) & ((np.abs(others) > 0).sum(axis=0) >= 3))


def are_within(row: Floats, others: Floats) -> Flags:
    """As a rate or a mean of any weighting is. A blank passes."""
    return np.asarray(~(row < np.fmin.reduce(others, axis=0)) & ~(row > np.fmax.reduce(others, axis=0)))


def tops(row: Floats, others: Floats) -> bool:
    """Whether a row with no label is the largest in each column, as a tally under it is."""
    is_top = row >= np.fmax.reduce(others, axis=0)
    return bool(len(others) >= 5 and is_top.sum() >= max(4, 0.9 * np.count_nonzero(~np.isnan(row))))


def _grand_total(numbers: Floats) -> list[int]:
    """A row such as `World`, which in several columns is the sum of all the others."""
    largest = [int(np.nan_to_num(column).argmax()) for column in numbers.T[:5]] if len(numbers) < 100_000 else []
    for row in dict.fromkeys([len(numbers) - 1, 0, *largest]):
        # Most rows are ruled out by a few others.
        if np.count_nonzero(np.abs(numbers[row]) >= np.fmax.reduce(np.abs(numbers[-200:]), axis=0)) < 2:
            continue
        others = np.delete(numbers, row, axis=0)
        is_sum = are_sums(numbers[row], others)
        # Small whole numbers add up by chance.
        is_telling = np.prod(1 + np.abs(numbers[row, is_sum])) >= 1000 or is_sum.sum() >= 4
        if is_sum.sum() >= 2 and is_telling and (is_sum | are_within(numbers[row], others)).mean() >= 0.8:
            return [row]
    return []


def _subtotals(numbers: Floats) -> list[int]:
    """Rows such as `Europe`, which in every column are exactly the sum of a run of other rows."""
    if len(numbers) > 1000 or numbers.shape[1] < 3:
        return []
    numbers = np.nan_to_num(numbers)
    mixed = _fingerprints(numbers)
    running = np.concatenate([[0], np.cumsum(mixed)])
    starts, ends = np.triu_indices(len(running), 3)
    sums, order = running[ends] - running[starts], np.argsort(mixed)
    nearest = order[np.searchsorted(mixed[order], sums * (1 - 1e-10)).clip(max=len(mixed) - 1)]
    is_sum = (np.abs(mixed[nearest] - sums) < 1e-10 * sums) & ((nearest < starts) | (nearest >= ends))
    rows = {
        int(row)
        for row, start, end in islice(zip(nearest[is_sum], starts[is_sum], ends[is_sum], strict=True), 1000)
        if (found := are_sums(numbers[row], numbers[start:end])).sum() >= 3
        and np.prod(1 + np.abs(numbers[row, found])) > 1e5
    }
    # In a series that grows evenly, most rows are sums of others.
    return list(rows) if len(rows) <= len(numbers) / 4 else []


def _fingerprints(rows: Floats) -> Floats:
    """One number for each row, by weights with no simple ratio, so that only equal rows and true sums agree."""
    return np.asarray(np.nansum(rows * np.sqrt(np.arange(rows.shape[1]) + np.pi), axis=1))


def _statistics(numbers: Floats) -> list[int]:
    """The last rows, where they are sums, means or spreads of the rows above them all, and then other statistics."""
    if not 6 <= len(numbers) < 100_000:
        return []
    first = max(5, len(numbers) - EDGE)
    numbers = numbers[:, :MOST_COMPARED]
    # A column's copy is no further evidence.
    numbers = numbers[:, np.unique(_fingerprints(numbers.T), return_index=True)[1]]
    foot, statistics = numbers[first:], _running_statistics(numbers, first)
    # The axes: a row of the foot, a statistic, where the data end, a column.
    given, means, spreads = foot[:, None, None], statistics[1], statistics[-1]
    fits = agree(given, statistics, 1)
    chances = np.clip(_last_digit(given) / np.fmax(spreads, np.abs(statistics - means)), 0.02, 1)
    chance = np.where(fits & (spreads > 0), chances, 1).prod(axis=-1)
    is_found = (chance < 1e-4) & (fits.sum(axis=-1) >= 0.8 * (~np.isnan(given)).sum(axis=-1))
    rows = np.flatnonzero(np.tril(is_found.any(axis=1)).any(axis=1))
    if len(rows) == 0:
        return []
    data = numbers[: first + rows.min()]
    below = range(rows.min(), len(foot))
    others = [row for row in below if any(sums_up(foot[row], data, 1, each) for each in ("median", "min", "max"))]
    return [first + int(row) for row in {*rows, *others}]


def _running_statistics(numbers: Floats, first: int) -> Floats:
    """The sums, the means, and both kinds of variances and SDs of the rows above each row from `first` on."""
    is_known, values = ~np.isnan(numbers), np.nan_to_num(numbers)
    sizes, sums, squares = (
        each[: first - 1].sum(axis=0) + each[first - 1 : -1].cumsum(axis=0) for each in (is_known, values, values**2)
    )
    variances = (squares - sums**2 / sizes) / np.array([sizes, sizes - 1])
    return np.array([sums, sums / sizes, *variances, *np.sqrt(variances)])


def _means_under_answers(numbers: Floats) -> list[int]:
    """The last few rows, where fractions begin in most columns at once: the means of groups, and the like."""
    if len(numbers) < 30:
        return []
    foot = numbers[-2 * EDGE :]
    has_fractions = np.count_nonzero(foot % 1 > 0, axis=1) >= max(4, numbers.shape[1] / 2)
    start = len(numbers) - len(foot) + int(has_fractions.argmax())
    if not has_fractions.any() or len(numbers) - start > len(numbers) / 5:
        return []
    answers, summaries = numbers[max(0, start - 1000) : start], numbers[start:]
    are_whole = ~(answers % 1 > 0).any(axis=0)
    # Halves are answers too, and a further respondent would have whole ones.
    is_mean = (summaries[:, are_whole] % 0.5 > 0).sum(axis=1) >= max(3, are_whole.sum() / 3)
    is_blank = np.isnan(summaries).all(axis=1)
    is_foot = (is_mean | is_blank).all() and are_within(summaries[0], answers).mean() >= 0.9
    return list(range(start, len(numbers))) if is_foot else []
