"""Numbers that are written with more than digits: `7 - Very different`, `5.21 ± 0.34ab`, `4:31.20`."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data import scales, vocabulary
from mds_core.reading import numerals
from mds_core.reading.numerals import MARK, NUMBER, flags, matches
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.cells import Cells, as_numbers, fill_their_columns, glance, titles, with_values
from mds_core.reading.structure.presences import with_covers, with_presences
from mds_core.support.arrays import Floats

_ANCHOR = r"^\(?[-+]?\d\d? ?[-–=:.()] *\pL|\pL.*[ (][-+]?\d\d?\)?$"
_LIKENESS = "(?i)simil|different|alike|identical"
_MONTH = re.compile(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec")
"""Excel makes `5-Jan` of `1-5`."""
_DECIMAL = r"[-−+]?\d*[.,]\d+"
_LETTERS = r"(?:(?i:a?b?c?d?e?f?g?h?i?j?|[a-j][-,][a-j])|[ᵃᵇᶜᵈᵉᶠᵍʰ]+|[A-E]{1,3}[a-e]{1,3})\*{0,3}"
_WITH_SPREAD = rf"^(?P<mean>[-−+]?[\d.,]*\d)%? ?{_LETTERS} ?\(?(?:±|\+/?-) ?[\d.,]*\d%?\)? ?{_LETTERS}$"
_WITH_LETTERS = rf"^(?P<mean>{_DECIMAL}) ?(?:\({_DECIMAL}\) ?)?{_LETTERS}$"
_DURATION = r"^(?:(?P<hours>\d{1,3}):)?(?P<minutes>\d{1,3}):(?P<seconds>[0-5]\d(?:[.,]\d+)?)$"
_NO_TIME_OF_DAY = r"^(?:\d+:\d\d[.,]\d+|(?:2[5-9]|[3-9]\d|\d{3}):.*)$"
_DURATION_HEADER = re.compile(r"\b(dura\w+|dauer|length|pace|laps?|elapsed|runtime|min(ute)?s|(travel|driving) time)\b")


def with_notations_read(block: Block) -> Block:
    """Before any layout is tried, so that each of them finds numbers."""
    if "text" in block.keep or not block.body.text_counts.any():
        return block
    seen = glance(block.body)
    for read in (with_covers, with_presences, _with_anchors, _with_means, _with_durations):
        block = read(block, seen)
    return block


def _with_anchors(block: Block, seen: Cells) -> Block:
    """The worded ends of a scale among its plain numbers. The words may say that it runs against its header."""
    body = block.body
    hopeful = np.union1d(
        seen.columns_with(_ANCHOR), np.flatnonzero(body.mostly_numbers & (body.text_counts > 0))[:1000]
    )
    # Plain numbers show a scale, as do words of likeness. A column that has only its ends is known by those.
    sure = {*hopeful[body.number_counts[hopeful] > 0], *np.intersect1d(hopeful, seen.columns_with(_LIKENESS))}
    if not sure:
        return block
    steps: dict[str, float] = {}
    taken = []
    for j in sorted(hopeful.tolist(), key=lambda j: j not in sure):
        if j in sure or set(seen.texts.filter(seen.columns == j).to_pylist()) <= steps.keys():
            answers = pc.unique(body.texts(body.take(columns=[j]).is_text[:, 0], j))[: scales.MOST_ANSWERS + 1]
            own = _anchors(answers.to_pylist(), body.numbers[:, j])
            if own and np.sum(np.abs(body.numbers[:, j]) > 10) <= body.number_counts[j] / 5:
                steps |= own
                taken.append(j)
    if not taken:
        return block
    cells = Cells.text_in(body, np.sort(taken))
    cells = cells.where(flags(pc.is_in(cells.texts, pa.array(list(steps)))))
    coded = cells.texts.dictionary_encode()
    values = np.array([steps[text] for text in coded.dictionary.to_pylist()])[coded.indices.to_numpy()]
    ends = sorted((step, text) for text, step in steps.items() if not np.isnan(step))
    legend = ", ".join(f"{step:g} = {scales.words_in(text)}" for step, text in ends)
    if any(re.search(r"\(\d+\)", text) for text in steps):
        block = _with_bracketed_steps(block)
    block = with_values(block, cells, values, np.where(np.isnan(values), MARK, NUMBER))
    note = as_numbers(f"Answers such as '{ends[-1][1]}' were read as their numbers in {titles(block, taken)}.")
    return replace(block, context=(*block.context, legend)).noting(note)


def _with_bracketed_steps(block: Block) -> Block:
    """Beside `(1) never`, `(2)` is the next step, and no loss: those stand among other amounts."""
    body = block.body
    is_step = (body.numbers < 0) & (body.numbers >= -10)
    cells = Cells.at(body, *np.nonzero(is_step & (is_step.sum(axis=0) == body.number_counts)))
    cells = cells.where(matches(cells.texts, r"^\(\d\d?\)$"))
    return with_values(block, cells, -body.numbers[cells.rows, cells.columns])


def _anchors(answers: list[str], plain: Floats) -> dict[str, float]:
    """The number of each answer, and NaN for "Don't know". Other text may stand by if they lie beyond the `plain`."""
    found = {}
    for answer in answers:
        number, words = scales.number_in(answer), scales.words_in(answer)
        if words and scales.is_no_answer(words):
            found[answer] = np.nan
        elif number is not None and abs(number) <= 10 and len(words) >= 2 and not _MONTH.fullmatch(words):
            found[answer] = number
    steps = {step for step in found.values() if not np.isnan(step)}
    is_all = len(found) == len(answers)
    are_ends = not is_all and steps <= {np.fmin.reduce(plain) - 1, np.fmax.reduce(plain) + 1}
    return found if steps and len(answers) <= scales.MOST_ANSWERS and (is_all or are_ends) else {}


def _with_means(block: Block, seen: Cells) -> Block:
    """As papers print them, with a spread or the letters of a test. Those start at `a`, unlike a unit such as `g`."""
    body = block.body
    lettered = seen.columns_with(rf"^{_DECIMAL} ?(?:\({_DECIMAL}\)|[aᵃ]|A[a-eB-E])")
    # In the first column, `1.1a` numbers a question.
    hopeful = np.union1d(seen.columns_with(_WITH_SPREAD), lettered[lettered > 0])
    if len(hopeful) == 0:
        return block
    if len(hopeful) > 1:
        hopeful = np.union1d(hopeful, seen.columns_with(rf"^{_DECIMAL} ?[b-fᵇᶜᵈᵉᶠ]+$"))
    cells = Cells.text_in(body, hopeful)
    means = (pc.struct_field(pc.extract_regex(cells.texts, each), "mean") for each in (_WITH_SPREAD, _WITH_LETTERS))
    values, forms = numerals.parse(pc.coalesce(*means, ""))
    taken = forms >= NUMBER
    taken[taken] = fill_their_columns(body, cells.where(taken))
    if not taken.any():
        return block
    cells = cells.where(taken)
    note = f"Cells such as '{cells.texts[0]}' were read as their first number in {titles(block, cells.columns)}."
    return with_values(block, cells, values[taken], forms[taken]).noting(as_numbers(note))


def _with_durations(block: Block, seen: Cells) -> Block:
    """`6:32` may be a time of day, unless its column shows otherwise, or the file has nothing else to map."""
    body = block.body
    hopeful = np.setdiff1d(seen.columns_with(_DURATION), np.flatnonzero(body.number_counts))
    if len(hopeful) == 0:
        return block
    is_all = len(hopeful) > body.width / 2 >= 2 or (body.width == 3 and not body.mostly_numbers.any())
    named = [j for j in hopeful if is_all or _DURATION_HEADER.search(vocabulary.words(block.names[j]))]
    plain = np.intersect1d(hopeful, [*named, *seen.columns_with(_NO_TIME_OF_DAY)]).astype(np.intp)
    cells = Cells.text_in(body, plain[~np.isin(plain, [0])])
    cells = cells.where(matches(cells.texts, _DURATION))
    cells = cells.where(fill_their_columns(body, cells))
    if len(cells.rows) == 0:
        return block
    parts = pc.extract_regex(cells.texts, _DURATION)
    hours, minutes, seconds = (numerals.parse(pc.struct_field(parts, field.name))[0] for field in parts.type)
    values = 3600 * np.nan_to_num(hours) + 60 * minutes + seconds
    longest = int(values.argmax())
    note = (
        f"The durations in {titles(block, cells.columns)} were read in their smallest unit: "
        f"'{cells.texts[longest]}' is {values[longest]:g}."
    )
    return with_values(block, cells, values).noting(as_numbers(note))
