"""Rows and columns of totals. The numbers must show one, and the less so the more its label says."""

from itertools import islice

import numpy as np

from mds_core.data import vocabulary
from mds_core.data.read_options import LeftOut
from mds_core.reading.grid import Grid
from mds_core.reading.notes import kept_by
from mds_core.reading.numerals import matches
from mds_core.reading.structure.block import Block
from mds_core.support.arrays import Flags, Floats
from mds_core.support.wording import count, listing

EDGE = 8
"""Any summary is looked for in this many last rows or columns. Subtotals are looked for everywhere."""


def without_totals(block: Block, label_column: int | None) -> Block:
    """Columns before the labels are kept, so `label_column` stays right."""
    return _without_total_columns(without_total_rows(block, label_column), label_column)


def agree(given: Floats, computed: Floats, terms: int) -> Flags:
    """To within the rounding of the numbers as they are shown."""
    step = np.zeros(given.shape)
    for digits in range(6, -1, -1):
        step[np.round(np.clip(given, -1e15, 1e15), digits) == given] = 10.0**-digits
    slack = np.minimum(step * np.sqrt(terms + 1) / 2, 0.02 * np.abs(computed))
    return np.asarray(np.abs(given - computed) <= slack + 1e-6 * np.abs(computed))


def _sums_up(row: Floats, others: Floats, share: float, statistic: str = "sum") -> bool:
    """Rates and averages in a total row are no sums, so a `share` of its numbers is enough."""
    telling = ~np.isnan(row) & ((~np.isnan(others)).sum(axis=0) >= (2 if statistic == "std" else 1))
    if len(others) == 0 or not telling.any():
        return False
    row, others = row[telling], others[:, telling]
    computed = np.nanstd(others, axis=0, ddof=1) if statistic == "std" else getattr(np, f"nan{statistic}")(others, 0)
    fits = agree(row, computed, len(others) if statistic == "sum" else 1)
    nonzero = (row != 0) | ~fits
    return bool(nonzero.any() and fits[nonzero].mean() >= share)


def _row_names(block: Block, label_column: int | None) -> dict[int, str]:
    """The labels of the rows that might be summaries. `Total` may also stand in another column of text."""
    body = block.body
    columns = [int(column) for column in np.flatnonzero(body.text_counts)[:3] if column != label_column]
    columns = columns if label_column is None else [label_column, *columns]
    rows = {0, *range(body.height)[-EDGE:]}
    for column in columns if body.height < 100_000 else ():
        found = matches(body.column(column), "(?i)total|sum|gesamt")
        rows |= set(np.flatnonzero(found)[:2000].tolist())
    names = {}
    for row in sorted(rows) if columns else ():
        cells = [body.cell(row, column) for column in columns]
        total = next((cell for cell in cells if cell.count(" ") < 3 and vocabulary.says(vocabulary.TOTAL, cell)), None)
        if total or any(cells) or label_column is not None or (body.text_counts > body.height / 2).any():
            names[row] = total or next(filter(None, cells), "")
    return names


def without_total_rows(block: Block, label_column: int | None, is_list: bool = False) -> Block:
    """In a list of pairs or cells, only a row that is labelled as a total can be one."""
    body = block.body
    if body.height < 3 or "totals" in block.keep:
        return block
    block = _without_named_totals(block, label_column, is_list)
    columns = [j for j in np.flatnonzero(block.body.mostly_numbers).tolist() if j != label_column]
    if is_list or block.body.height < 4 or len(columns) < 2:
        return block
    numbers = block.body.take(columns=columns[:50]).numbers
    rows = sorted({*_unnamed_total(numbers), *_unnamed_subtotals(numbers), *_means_under_answers(numbers)})
    names = {row: "" if label_column is None else block.body.cell(row, label_column) for row in rows}
    return _without_rows(block, names) if rows else block


def _without_rows(block: Block, names: dict[int, str]) -> Block:
    shown = [name or f"row {block.body.row_number(row)}" for row, name in names.items()]
    words = f"Left out {count(len(names), 'row')} of totals or other summaries: {listing(shown)}."
    return block.with_rows(np.delete(np.arange(block.body.height), list(names))).noting(
        LeftOut(words, kept_by("totals"))
    )


def _unnamed_subtotals(numbers: Floats) -> list[int]:
    """Rows such as `Europe`, which in every column are exactly the sum of a run of other rows."""
    if len(numbers) > 1000 or numbers.shape[1] < 3:
        return []
    numbers = np.nan_to_num(numbers)
    # One number for each row, by weights with no simple ratio, so that only true sums agree.
    mixed = numbers @ np.sqrt(np.arange(numbers.shape[1]) + np.pi)
    running = np.concatenate([[0], np.cumsum(mixed)])
    starts, ends = np.triu_indices(len(running), 3)
    sums, order = running[ends] - running[starts], np.argsort(mixed)
    nearest = order[np.searchsorted(mixed[order], sums * (1 - 1e-10)).clip(max=len(mixed) - 1)]
    is_sum = (np.abs(mixed[nearest] - sums) < 1e-10 * sums) & ((nearest < starts) | (nearest >= ends))
    rows = {
        int(row)
        for row, start, end in islice(zip(nearest[is_sum], starts[is_sum], ends[is_sum], strict=True), 1000)
        if (found := _are_sums(numbers[row], numbers[start:end])).sum() >= 3
        and np.prod(1 + np.abs(numbers[row, found])) > 1e5
    }
    # In a series that grows evenly, most rows are sums of others.
    return list(rows) if len(rows) <= len(numbers) / 4 else []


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
    is_foot = (is_mean | is_blank).all() and _are_within(summaries[0], answers).mean() >= 0.9
    return list(range(start, len(numbers))) if is_foot else []


def _unnamed_total(numbers: Floats) -> list[int]:
    """A row such as `World`, which in several columns is the sum of all the others, or in every column their mean."""
    largest = [int(np.nan_to_num(column).argmax()) for column in numbers.T[:5]] if len(numbers) < 100_000 else []
    for row in dict.fromkeys([len(numbers) - 1, 0, *largest]):
        # Most rows are ruled out by a few others.
        if np.count_nonzero(np.abs(numbers[row]) >= np.fmax.reduce(np.abs(numbers[-200:]), axis=0)) < 2:
            continue
        others = np.delete(numbers, row, axis=0)
        is_sum = _are_sums(numbers[row], others)
        # Small whole numbers add up by chance.
        is_telling = np.prod(1 + np.abs(numbers[row, is_sum])) >= 1000 or is_sum.sum() >= 4
        if is_sum.sum() >= 2 and is_telling and (is_sum | _are_within(numbers[row], others)).mean() >= 0.8:
            return [row]
    has_fractions = np.count_nonzero(numbers[-1] % 1 > 0) >= 3 and 6 <= len(numbers) < 100_000
    return [len(numbers) - 1] if has_fractions and _sums_up(numbers[-1], numbers[:-1], 1, "mean") else []


def _are_sums(row: Floats, others: Floats) -> Flags:
    return np.asarray(agree(row, np.nansum(others, axis=0), len(others)) & ((np.abs(others) > 0).sum(axis=0) >= 3))


def _are_within(row: Floats, others: Floats) -> Flags:
    """As a rate or a mean of any weighting is. A blank passes."""
    return np.asarray(~(row < np.fmin.reduce(others, axis=0)) & ~(row > np.fmax.reduce(others, axis=0)))


def _tops(row: Floats, others: Floats) -> bool:
    """Whether a row with no label is the largest in each column, as a tally under it is."""
    tops = row >= np.fmax.reduce(others, axis=0)
    return bool(len(others) >= 5 and tops.sum() >= max(4, 0.9 * np.count_nonzero(~np.isnan(row))))


def _pools(row: Floats, others: Floats, name: str) -> bool:
    """Whether a row labelled as a total has a sum or a weighted mean in each column."""
    is_sum = _are_sums(row, others)
    is_plain = (
        vocabulary.names_a_summary(name.split()[-1]) and len(others) >= 4 and np.count_nonzero(~np.isnan(row)) >= 3
    )
    return bool((is_sum | _are_within(row, others)).mean() > 0.9 and (is_sum.any() or is_plain))


def _without_named_totals(block: Block, label_column: int | None, is_list: bool) -> Block:
    body = block.body
    names = _row_names(block, label_column)
    totals = [row for row, name in names.items() if vocabulary.says(vocabulary.TOTAL, name)]
    totals += [row for row, name in names.items() if not name and row >= body.height - 2]
    statistics = {
        row: statistic
        for row, name in names.items()
        for statistic, pattern in vocabulary.STATISTICS.items()
        if row > 1 and vocabulary.says(pattern, name)
    }
    remarks = [row for row, name in names.items() if not is_list and _is_about_the_table(body, row, name)]
    if not totals and not statistics and not remarks:
        return block
    numbers = body.numbers if label_column is None else np.delete(body.numbers, label_column, axis=1)
    dropped: list[int] = []
    for row in sorted({*totals, *statistics}):
        # A company named Total, once found to be no total, counts towards the real one.
        others = np.delete(np.arange(row or body.height), dropped if row else sorted({0, *totals, *statistics}))
        share = 0.5 if names[row] and statistics.get(row, "mean") == "mean" else 1
        since = numbers[dropped[-1] + 1 if dropped else 0 : row]
        is_subtotal = row in totals and len(since) >= (1 if dropped else 2) and _sums_up(numbers[row], since, share)
        is_last = row == 0 or row >= body.height - EDGE
        is_summary = (
            is_last
            and len(others) >= 2
            and (
                _sums_up(numbers[row], numbers[others], share, statistics.get(row, "sum"))
                or (not names[row] and _tops(numbers[row], numbers[others]))
                or (row in (0, body.height - 1) and share < 1 and _pools(numbers[row], numbers[others], names[row]))
            )
        )
        if is_subtotal or is_summary:
            dropped.append(row)
    if dropped and not is_list and dropped[-1] in totals and body.height - EDGE <= dropped[-1] >= 10:
        # Under the grand total stand the richness, the shares and the like.
        is_grand = _sums_up(numbers[dropped[-1]], np.delete(numbers[: dropped[-1]], dropped[:-1], axis=0), 0.5)
        dropped += range(dropped[-1] + 1, body.height) if is_grand and len(dropped) == 1 else ()
    dropped = sorted({*dropped, *remarks})
    if (last := body.height - 1) in totals and last not in dropped and names[last] and not is_list:
        block = block.noting(
            f"The last row, '{names[last]}', was kept as an object, since it is not the sum of the others."
        )
    return _without_rows(block, {row: names.get(row, "") for row in dropped}) if dropped else block


def _is_about_the_table(body: Grid, row: int, name: str) -> bool:
    """By its label. The number of respondents must also top the answers, since a scenario may be called `Base`."""
    if vocabulary.says(vocabulary.BASE, name):
        return _tops(body.numbers[row], np.delete(body.numbers, row, axis=0))
    return vocabulary.ABOUT_THE_TABLE.fullmatch(name) is not None


def _without_total_columns(block: Block, label_column: int | None) -> Block:
    body = block.body
    if not any(block.names) or "totals" in block.keep:
        return block
    numeric = [j for j in np.flatnonzero(body.mostly_numbers).tolist() if j != label_column]
    dropped: list[int] = []
    for column in numeric[2:][-EDGE:]:
        name = block.names[column]
        is_mean = vocabulary.says(vocabulary.STATISTICS["mean"], name) and len(name.split()) == 1
        if column < (label_column or 0) or not (is_mean or not name or vocabulary.says(vocabulary.TOTAL, name)):
            continue
        parts = body.numbers[:1000, [j for j in numeric if j < column and j not in dropped]]
        # The sum may leave out the first few columns, such as an ID or a year.
        runs = [parts[:, start:].T for start in range(min(EDGE, parts.shape[1] - 1))]
        if any(_sums_up(body.numbers[:1000, column], run, 0.9, "mean" if is_mean else "sum") for run in runs):
            dropped.append(column)
    if not dropped:
        return block
    titles = listing([block.title(column) for column in dropped])
    note = f"Left out {count(len(dropped), 'column')} of row totals or means: {titles}."
    kept = block.with_columns([j for j in range(body.width) if j not in dropped])
    return kept.with_rows(kept.body.filled.any(axis=1)).noting(LeftOut(note, kept_by("totals")))
