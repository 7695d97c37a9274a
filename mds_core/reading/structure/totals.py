"""Rows and columns of totals. The numbers must show one, and the less so the more its label says."""

import numpy as np

from mds_core.data import vocabulary
from mds_core.data.read_options import LeftOut
from mds_core.reading.grid import Grid
from mds_core.reading.notes import kept_by
from mds_core.reading.numerals import matches
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.summaries import EDGE, are_sums, are_within, summary_rows, sums_up, tops
from mds_core.support.arrays import Floats
from mds_core.support.wording import count, listing


def without_totals(block: Block, label_column: int | None) -> Block:
    """Columns before the labels are kept, so `label_column` stays right."""
    return _without_total_columns(without_total_rows(block, label_column), label_column)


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
    if tallies := _tallies_under_words(block.body, label_column):
        block = _without_rows(block, tallies, label_column)
    columns = [j for j in np.flatnonzero(block.body.mostly_numbers).tolist() if j != label_column]
    if is_list or block.body.height < 4 or len(columns) < 2:
        return block
    rows = summary_rows(block.body.take(columns=columns[:50]).numbers)
    return _without_rows(block, rows, label_column) if rows else block


def _tallies_under_words(body: Grid, label_column: int | None) -> list[int]:
    """The last rows, where they have the only numbers in most columns of words, as counts of the answers do."""
    wordy = [j for j in np.flatnonzero(body.mostly_text & (body.number_counts > 0)).tolist() if j != label_column]
    if len(wordy) < max(3, 0.5 * np.count_nonzero(body.mostly_text)) or body.number_counts[wordy].max() > 2 * EDGE:
        return []
    cells = body.take(columns=wordy)
    first = int(cells.is_number.any(axis=1).argmax())
    is_foot = body.height - first <= min(2 * EDGE, first / 2) and cells.is_number[first].mean() >= 0.8
    return list(range(first, body.height)) if is_foot and cells.is_text[first:].mean() < 0.2 else []


def _without_rows(block: Block, rows: list[int], label_column: int | None) -> Block:
    body, names = block.body, _row_names(block, label_column)
    labels = ("" if label_column is None else body.cell(row, label_column) for row in rows)
    shown = [names.get(row) or label or f"row {body.row_number(row)}" for row, label in zip(rows, labels, strict=True)]
    words = f"Left out {count(len(rows), 'row')} of totals or other summaries: {listing(shown)}."
    return block.with_rows(np.delete(np.arange(body.height), rows)).noting(LeftOut(words, kept_by("totals")))


def _pools(row: Floats, others: Floats, name: str) -> bool:
    """Whether a row labelled as a total has a sum or a weighted mean in each column."""
    is_sum = are_sums(row, others)
    is_plain = (
        vocabulary.names_a_summary(name.split()[-1]) and len(others) >= 4 and np.count_nonzero(~np.isnan(row)) >= 3
    )
    return bool((is_sum | are_within(row, others)).mean() > 0.9 and (is_sum.any() or is_plain))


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
        is_subtotal = row in totals and len(since) >= (1 if dropped else 2) and sums_up(numbers[row], since, share)
        is_last = row == 0 or row >= body.height - EDGE
        is_summary = (
            is_last
            and len(others) >= 2
            and (
                sums_up(numbers[row], numbers[others], share, statistics.get(row, "sum"))
                or (not names[row] and tops(numbers[row], numbers[others]))
                or (row in (0, body.height - 1) and share < 1 and _pools(numbers[row], numbers[others], names[row]))
            )
        )
        if is_subtotal or is_summary:
            dropped.append(row)
    if dropped and not is_list and dropped[-1] in totals and body.height - EDGE <= dropped[-1] >= 10:
        # Under the grand total stand the richness, the shares and the like.
        is_grand = sums_up(numbers[dropped[-1]], np.delete(numbers[: dropped[-1]], dropped[:-1], axis=0), 0.5)
        dropped += range(dropped[-1] + 1, body.height) if is_grand and len(dropped) == 1 else ()
    dropped = sorted({*dropped, *remarks})
    if (last := body.height - 1) in totals and last not in dropped and names[last] and not is_list:
        block = block.noting(
            f"The last row, '{names[last]}', was kept as an object, since it is not the sum of the others."
        )
    return _without_rows(block, dropped, label_column) if dropped else block


def _is_about_the_table(body: Grid, row: int, name: str) -> bool:
    """By its label. The number of respondents must also top the answers, since a scenario may be called `Base`."""
    if vocabulary.says(vocabulary.BASE, name):
        return tops(body.numbers[row], np.delete(body.numbers, row, axis=0))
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
        if any(sums_up(body.numbers[:1000, column], run, 0.9, "mean" if is_mean else "sum") for run in runs):
            dropped.append(column)
    if not dropped:
        return block
    titles = listing([block.title(column) for column in dropped])
    note = f"Left out {count(len(dropped), 'column')} of row totals or means: {titles}."
    kept = block.with_columns([j for j in range(body.width) if j not in dropped])
    return kept.with_rows(kept.body.filled.any(axis=1)).noting(LeftOut(note, kept_by("totals")))
