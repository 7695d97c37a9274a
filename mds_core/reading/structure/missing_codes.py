"""Which numbers are plainly codes for "no answer", by where they stand among a table's other values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from mds_core.data.scales import is_no_answer
from mds_core.support.arrays import Flags, Floats

NINES = {99.0, 999.0, 9999.0, 99999.0, 999999.0, 9999999.0, 999.9, 9999.9}
_FAR = {*NINES, *(nines - less for nines in NINES if nines % 1 == 0 for less in (1, 2)), 77, 88, 777, 888, 7777, 8888}
CODES = frozenset({7, 8, 9, *_FAR, *(-code for code in (*range(1, 10), *_FAR, 99.9, 99.99, 999.99))})
"""Those that codebooks use. A value must be one of them, and also stand apart."""
LONGEST_SCALE = 11
BATTERY = 3
"""Columns on one scale."""
_NO_ANSWER_LABEL = re.compile(
    r"(?i)missing|refus(al|e)|rf|no response|not (asked|answered|stated|ascertained)|inap\.?|skipped|ns|nc|nr|nsp"
    r"|no (sabe|contesta|responde)|não (sabe|respondeu)|wei(ß|ss) nicht|keine angabe|ne sait pas|sans réponse"
)

Codes = tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Tally:
    """A column's values with their frequencies, parted into the possible codes at its ends and the rest."""

    sizes: Mapping[float, int]
    rest: Floats
    """Sorted."""
    codes: Codes

    @classmethod
    def of(cls, column: Floats) -> "Tally":
        values, sizes = np.unique(column[np.isfinite(column)], return_counts=True)
        high = _apart(values[::-1])
        low = _apart(values[: len(values) - high])
        # A scale with two poles may lack its zero.
        if low and -LONGEST_SCALE <= values[0] == -values[-1 - high]:
            low = 0
        codes = (*values[:low].tolist(), *values[len(values) - high :].tolist())
        return cls(dict(zip(values.tolist(), sizes.tolist(), strict=True)), values[low : len(values) - high], codes)

    @property
    def scale(self) -> tuple[float, float] | None:
        """The ends of the rest, if those are the steps of a short scale."""
        rest = self.rest
        is_short = 0 < len(rest) <= LONGEST_SCALE + 1 and -5 <= rest[0] <= rest[-1] <= LONGEST_SCALE
        return (float(rest[0]), float(rest[-1])) if is_short and not (rest % 1).any() else None


def _apart(values: Floats) -> int:
    """How many of the first values could be codes, and have an unused step between them and the next."""
    apart = 0
    for at in range(min(len(values) - 1, 8)):
        if values[at] not in CODES or (values[at] > 0) != (values[0] > values[-1]):
            break
        apart = at + 1 if abs(values[at] - values[at + 1]) > 1 else apart
    return apart


def may_hold_codes(sample: Floats, ends: Floats, is_whole: Flags) -> Flags:
    """A quick look at all columns at once. `ends` has a row of their lowest values, and one of their highest."""
    is_low, is_high = (
        np.isin(ends, list(CODES)) & (is_whole | (np.abs(ends) > LONGEST_SCALE)) & ((ends > 0) == [[0], [1]])
    )
    top, highs = sample[:, is_high], ends[1, is_high]
    leads_up = np.logical_and.reduce([(top == step).any(axis=0) for step in (6, 7, 8)]) | (9 not in ends[1])
    has_values_between = ((top > highs / 4) & (top < highs * 0.75)).any(axis=0)
    is_high[is_high] = ~np.where(highs > LONGEST_SCALE, has_values_between, leads_up)
    return np.asarray(is_low | is_high)


def plain_codes(tallies: Mapping[int, Tally]) -> dict[int, set[float]]:
    """By column. `tallies` has the columns that may hold codes, and those on a short scale."""
    found: defaultdict[int, set[float]] = defaultdict(set)
    # Where answers run below zero, a small negative number may be one of them.
    lowest = min(
        (each.rest[0] for each in tallies.values() if -LONGEST_SCALE <= each.rest.min(initial=0) < -1), default=0
    )
    for column, code in [*_off_a_scale(tallies), *_far_from_amounts(tallies)]:
        if not 3 * lowest < code < 0:
            found[column].add(code)
    for column, codes in found.items():
        codes.update(_of_one_series(tallies[column], codes))
    return dict(found)


def _off_a_scale(tallies: Mapping[int, Tally]) -> Iterator[tuple[int, float]]:
    """A code that is plain on a scale is one in every column that keeps within that scale."""
    scales = {column: scale for column, tally in tallies.items() if (scale := tally.scale)}
    for low, high in set(scales.values()):
        battery = [tallies[column] for column, scale in scales.items() if scale == (low, high)]
        within = [column for column, (start, end) in scales.items() if low <= start and end <= high]
        steps = sum((Counter(tallies[column].sizes) for column in within), Counter[float]())
        # The weights 1, 3 and 9 are no scale with a code.
        if low == high or not all(steps[step] for step in np.arange(low, high)):
            continue
        for code in {code for column in within for code in tallies[column].codes if not low <= code <= high}:
            end = high if code > high else low
            between = sum(_has_between(tallies[column], end, code) for column in scales)
            if _is_off_scale(code, (low, high), steps, len(battery), len(within), between):
                yield from ((column, code) for column in within if code in tallies[column].codes)


def _has_between(tally: Tally, end: float, code: float) -> bool:
    """Whether the column is on a longer scale, on which the code may be a step."""
    return bool(((tally.rest - end) * (tally.rest - code) < 0).any())


def _is_off_scale(
    code: float, scale: tuple[float, float], steps: Mapping[float, int], battery: int, within: int, between: int
) -> bool:
    """`steps` counts the values of the columns `within` the scale, of which a `battery` reach both of its ends."""
    low, high = scale
    end = high if code > high else low
    skipped, recurs = abs(code - end) - 1, steps[code] >= 2
    # Counts peter out, where a scale's last step is well used and then nothing follows.
    ends_abruptly = steps[end] >= 5 and steps[end] >= 0.02 * sum(steps.values())
    if abs(code) > LONGEST_SCALE:
        is_questionnaire = within >= BATTERY and (ends_abruptly or low == 1)
        return is_questionnaire or (ends_abruptly and (recurs or (low == 1 and abs(code) in NINES)))
    if skipped < 1 or low > 1 or (code in (7, 8) and not steps[9]):
        return False
    if ends_abruptly and steps[end] >= 10 and battery >= BATTERY and battery > 2 * between:
        return recurs or skipped >= 3 or code < 0 or code in (7, 8)
    # Among many short columns on a longer scale, some skip steps by chance. So each must show it by itself.
    if ends_abruptly and steps[end] >= 10 * battery:
        return steps[code] >= 3 and skipped >= (3 if code > 0 else 1)
    return skipped >= 2 and high - low >= 3 and steps[code] >= max(10 * within, 3 * steps[end])


def _far_from_amounts(tallies: Mapping[int, Tally]) -> Iterator[tuple[int, float]]:
    """An age of 999, or an income of -99."""
    far = [(column, code) for column, tally in tallies.items() for code in tally.codes if _is_far(tally, code)]
    times = Counter[float]()
    for column, code in far:
        times[code] += tallies[column].sizes[code]
    # One large value may be real. One -999 beside amounts that are never negative is not.
    yield from ((column, code) for column, code in far if times[code] >= 2 or -code in NINES)


def _is_far(tally: Tally, code: float) -> bool:
    if len(tally.rest) < 2 or sum(tally.sizes[code] for code in tally.codes) > 0.9 * sum(tally.sizes.values()):
        return False
    low, high = tally.rest[0], tally.rest[-1]
    if code > 0:
        return bool(code in NINES and code >= 4 * max(high, -low) and len(tally.rest) >= 5)
    if code < -LONGEST_SCALE:
        return bool(low >= 0 or -code >= 4 * max(high, -low))
    # Ages from 18 are far from -1, by the steps between them.
    is_whole = len(tally.rest) >= 10 and not (tally.rest % 1).any()
    return bool(is_whole and low >= 0 and low - code >= 8 * np.median(np.diff(tally.rest)))


def _of_one_series(tally: Tally, known: set[float]) -> set[float]:
    """98 beside 99, 8 beside 9, and -1 beside -9."""
    return {code for code in tally.codes for other in known if 0.75 <= code / other <= 1.34 or other < code < 0}


def by_labels(column: Floats, labels: Mapping[float, str], plain: set[float]) -> set[float]:
    """The codes of a column with value labels, given those that are `plain` from its numbers."""
    codes = {code for code, label in labels.items() if _says_no_answer(label)}
    values = np.unique(column[~np.isnan(column)]).tolist()
    steps = {*values, *labels} - codes
    # "Not sure" may be the middle of a scale, or its first step.
    beyond = {code for code in codes.intersection(values) if steps and not min(*steps, 1) <= code <= max(steps)}
    # Where the labels lead up to a value step by step, it is an answer whose neighbours nobody chose.
    return beyond | {code for code in plain if not (code > 0 and all(code - less in labels for less in range(4)))}


def _says_no_answer(label: str) -> bool:
    """Also `DK/Refused` and `-9. Refused`."""
    label = re.sub(r"^[\d\W]+", "", label)
    parts = [part.strip() for part in (label, *re.split(r"[/;,]| or ", label))]
    return any(is_no_answer(part) or _NO_ANSWER_LABEL.fullmatch(part) for part in parts if re.search(r"\w", part))
