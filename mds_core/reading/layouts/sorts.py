"""Card sorts and free sorting: each respondent puts the objects into piles, whose names or numbers only name them."""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.data.dataset import Dataset
from mds_core.data.judgements import Judgements
from mds_core.data.read_options import LeftOut, ReadOptions
from mds_core.errors import Answer, InputError, Question
from mds_core.reading import sizes
from mds_core.reading.layouts import raters
from mds_core.reading.layouts.evidence import Square
from mds_core.reading.layouts.matrix import matrix_dataset
from mds_core.reading.layouts.table import row_labels, typed_frame
from mds_core.reading.names import one_spelling
from mds_core.reading.notes import Notes
from mds_core.reading.structure import keys, labels
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.partitions import number_piles, wide_sort_direction
from mds_core.reading.structure.totals import without_total_rows
from mds_core.support.arrays import Indices
from mds_core.support.wording import count

MOST_COLUMNS = 16
"""Of a long sort, unless headers name its respondents and piles."""
_NO_SORT = Answer("They are not piles", {"kind": "table"})


@dataclass(frozen=True)
class Long:
    """The columns of a sort with a row for each respondent and object."""

    rater: int
    card: int
    pile: int


def read_sort(block: Block, options: ReadOptions) -> Dataset:
    readings = _long_readings(block, options)
    if len(readings) > 1:
        raise Question("Which column names the objects that were sorted?", _answers(block, readings))
    return _long_sort(block, readings[0], options) if readings else _wide_sort(block, options)


def ask_if_sort(block: Block, options: ReadOptions) -> None:
    """Piles look much like ratings or categories, so a sort is read only when it is said to be one."""
    if readings := [each for each in _long_readings(block, options) if _is_long_sort(block, each)]:
        pile = block.mention(readings[0].pile)
        amounts = Answer(
            f"Map each {block.mention(readings[0].card)} by the amounts in {pile}",
            {"label_column": block.option_for(readings[0].card), "value_column": block.option_for(readings[0].pile)},
        )
        is_numeric = block.body.mostly_numbers[readings[0].pile]
        raise Question(
            f"This looks like a sort: does {pile} name the piles into which each respondent put the objects?",
            [*_answers(block, readings), *([amounts] if is_numeric else []), _NO_SORT],
        )
    if (transpose := wide_sort_direction(block, options)) is not None:
        raise Question(
            f"This looks like a sort: does each {'row' if transpose else 'column'} name the piles into which one "
            "respondent put the objects?",
            [
                Answer("They are piles", {"kind": "sorting", "transpose": transpose or None}),
                Answer(
                    f"Each {'column' if transpose else 'row'} does", {"kind": "sorting", "transpose": not transpose}
                ),
                _NO_SORT,
            ],
        )


def _answers(block: Block, readings: list[Long]) -> list[Answer]:
    return [
        Answer(
            f"Each {block.mention(each.rater)} put each {block.mention(each.card)} in a {block.mention(each.pile)}",
            {
                "kind": "sorting",
                "label_column": block.option_for(each.card),
                "value_column": block.option_for(each.pile),
            },
        )
        for each in readings[:6]
    ]


def _long_readings(block: Block, options: ReadOptions) -> list[Long]:
    """Respondent and object tell the rows apart, and a third column groups each respondent's objects."""
    body = block.body
    if not 3 <= body.width <= 4 * MOST_COLUMNS or body.height < 6:
        return []
    top = body.numbers[:200]
    usable = np.flatnonzero(~(np.floor(top) < top).any(axis=0)).tolist()
    headers = (vocabulary.RATER_HEADER, vocabulary.CARD_HEADER, vocabulary.PILE_HEADER)
    named = [[j for j in usable if vocabulary.says(header, block.names[j])] for header in headers]
    if options.kind is None and not named[2] and body.width > 4:
        return []
    if body.width > MOST_COLUMNS:
        usable = sorted({j for columns in named for j in columns}) if all(named) else []
    sample = {j: keys.coded(body.texts(slice(labels.SAMPLE), j)) for j in usable}
    rows = min(body.height, labels.SAMPLE)
    usable = [j for j in usable if 1 < len(sample[j]) <= 0.8 * rows]
    for part, given in ((1, options.label_column), (2, options.value_column)):
        named[part] = [block.find(given)] if given else named[part]
    merits = {}
    for rater, card in permutations(usable, 2):
        is_crossed = len(sample[card]) >= 3 and len(sample[rater]) * len(sample[card]) <= 2 * rows
        if not is_crossed or keys.combinations_in(sample[rater], sample[card]) < 0.9 * rows:
            continue
        for pile in usable:
            chosen = (rater, card, pile)
            is_told = (not options.label_column or card in named[1]) and (not options.value_column or pile in named[2])
            if (
                pile not in (rater, card)
                and is_told
                and not any(sample[j].determines(sample[pile]) for j in chosen[:2])
            ):
                # Names make better labels than numbers, and the respondent stands before the object.
                headed = sum(j in columns for j, columns in zip(chosen, named, strict=True))
                merits[Long(*chosen)] = (headed, bool(body.mostly_text[card]), rater < card, -rater)
    best = sorted(merits, key=merits.__getitem__, reverse=True)
    # With a name for each row and no header to say otherwise, the columns are respondents.
    is_wide = body.mostly_text[0] and labels.distinct_share(body, 0) == 1 and not options.value_column
    if is_wide and not any(merit[0] for merit in merits.values()):
        return []
    if best and (merits[best[0]][0] >= 2 or (options.label_column and options.value_column)):
        return best[:1]
    return [each for each in best if merits[each][0] == merits[best[0]][0]]


def _is_long_sort(block: Block, long: Long) -> bool:
    body = block.body.take(slice(labels.SAMPLE))
    rater, card, pile = (keys.coded(body.column(j)) for j in (long.rater, long.card, long.pile))
    measures = [j for j in np.flatnonzero(body.mostly_numbers) if not vocabulary.numbers_something(block.names[j])]
    if keys.combinations_in(rater, pile) > 0.8 * body.height or len(measures) > 3:
        return False
    is_personal = vocabulary.says(vocabulary.RATER_HEADER, block.names[long.rater])
    if vocabulary.says(vocabulary.PILE_HEADER, block.names[long.pile]):
        return is_personal or vocabulary.says(vocabulary.CARD_HEADER, block.names[long.card]) or body.width == 3
    has_own_names = len(pile) > 2 * keys.combinations_in(rater, pile) / len(rater)
    if body.mostly_text[long.pile] and not any(block.names):
        return bool(body.mostly_text[long.card] and len(rater) >= 5 and (3 <= len(pile) < len(card) or has_own_names))
    if body.mostly_text[long.pile]:
        return is_personal and has_own_names
    piles = np.full((len(card), len(rater)), np.nan)
    piles[card.codes, rater.codes] = body.numbers[:, long.pile]
    return number_piles(piles)


def _long_sort(block: Block, long: Long, options: ReadOptions) -> Dataset:
    block = without_total_rows(block, long.rater, is_list=True)
    if (is_blank := ~block.body.filled[:, [long.rater, long.card]].all(axis=1)).any():
        words = f"Rows that lack a respondent or an object were left out ({is_blank.sum():,})."
        block = block.with_rows(~is_blank).noting(LeftOut(words))
    body, notes = block.body, list(block.notes)
    rater, card, pile = (
        keys.coded(one_spelling(labels.label_texts(body, j), block.mention(j), notes))
        for j in (long.rater, long.card, long.pile)
    )
    others = [j for j in range(body.width) if j not in (long.rater, long.card, long.pile)]
    who = raters.raters_in(block, rater, long.rater, others)
    index = labels.label_index(card.names, block.names[long.card], notes)
    piles = np.where(body.is_number[:, long.pile] | body.is_text[:, long.pile], pile.codes, -1)
    chosen = replace(options, label_column=block.option_for(long.card), value_column=block.option_for(long.pile))
    return _pooled(index, who, rater.codes, card.codes, piles, notes, replace(chosen, transpose=None))


def _wide_sort(block: Block, options: ReadOptions) -> Dataset:
    notes, label = list(block.notes), labels.chosen_label_column(block, options)
    transpose = options.transpose
    if transpose is None and (
        wide_sort_direction(block, options)
        or (label is not None and vocabulary.says(vocabulary.RATER_HEADER, block.names[label]))
    ):
        transpose = True
    body = block.body
    is_numbered = np.count_nonzero(body.mostly_numbers) > body.width / 2
    beside = [
        j
        for j in range(body.width)
        if j != label
        and (
            (is_numbered and body.mostly_text[j])
            or block.program.owns(block.names[j])
            or (j == 0 and not (np.diff(body.numbers[:, 0]) != 1).any())
        )
    ]
    cells = block.with_columns([j for j in range(body.width) if j != label and j not in beside])
    if cells.body.width == 0:
        raise InputError("A sort needs a column of piles for each respondent, or a row for each respondent and object.")
    down = pd.DataFrame(index=row_labels(block, [] if label is None else [label], notes))
    if beside:
        down = typed_frame(block.with_columns(beside), None, replace(options, bad_cells="text"), [])[0].set_axis(
            down.index
        )
    across = raters.named(cells.title(j) for j in range(cells.body.width))
    rows, columns = (each.ravel() for each in np.indices(cells.body.forms.shape))
    piles = np.where((cells.body.is_number | cells.body.is_text).ravel(), keys.coded(cells.body.all_texts()).codes, -1)
    chosen = replace(options, label_column=block.option_for(label), value_column=None, transpose=transpose)
    if transpose:
        return _pooled(across.index, down, rows, columns, piles, notes, chosen)
    dataset = _pooled(down.index, across, columns, rows, piles, notes, chosen)
    return replace(dataset, joined=down) if beside else dataset


def _pooled(
    index: "pd.Index[str]",
    who: pd.DataFrame,
    rater: Indices,
    card: Indices,
    piles: Indices,
    notes: Notes,
    options: ReadOptions,
) -> Dataset:
    """`piles` is -1 for an object that the respondent did not sort."""
    sizes.check_matrix(len(index))
    values = pd.DataFrame({"rater": rater, "object": card, "pile": piles})[piles >= 0].drop_duplicates()
    if again := int(values.duplicated(["rater", "object"]).sum()):
        notes.append(f"Where a respondent put an object in several piles ({count(again, 'time')}), the first was used.")
        values = values.drop_duplicates(["rater", "object"])
    values = values.assign(pile=values.groupby(["rater", "pile"]).ngroup()).reset_index(drop=True)
    if len(values) and values["pile"].is_unique:
        raise InputError("No respondent put two objects in one pile, so these are no sorts. Choose another kind.")
    judgements = Judgements(who, values, np.zeros(len(index)))
    notes += [f"The distance of two objects is the share of the {count(len(who), 'respondent')} who parted them."]
    square = Square(judgements.pooled(), index, None, [*notes, judgements.fact], "sort", judgements)
    chosen = replace(options, triangle=None, negatives=None, diagonal=None, blanks=None, level=None)
    dataset = matrix_dataset(square, replace(chosen, kind="dissimilarity"))
    return replace(dataset, source=replace(dataset.source, options=chosen))
