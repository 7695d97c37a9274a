"""Tables of counts: whether a table is one, which way round it lies, and what its blanks mean."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mds_core.data import vocabulary
from mds_core.data.dataset import Content
from mds_core.data.vocabulary import LATIN, most_are
from mds_core.errors import Answer, Question
from mds_core.reading.grid import Grid
from mds_core.reading.numerals import CODE, MARK, matches
from mds_core.reading.structure.block import Block
from mds_core.reading.structure.summaries import EDGE
from mds_core.reading.structure.sums import near_an_edge
from mds_core.support.arrays import Floats

SAMPLE_CELLS = 200_000
_SEQUENCE_VARIANT = re.compile(
    r"(?i)(.*[\W_])?(z?otu|asv|esv|denovo)[\W_]?\d+.*|[0-9a-f]{32}|[acgt]{40,}|([kd]|d_0)__.*|[a-z]{1,4}\d{5,8}\.\d+\.\d+"
)
_HASH = re.compile("[0-9a-f]{32}")
_BINOMIAL = re.compile(r"[A-Z][a-z]{3,}[ _.]([a-z]{4,}|spp?\b).*")
_SHORT_BINOMIAL = re.compile(r"([A-Z]{4}[a-z]{3,4}|[A-Z][a-z]{2,3}[ _.][a-z]{3,4}|([A-Z][a-z]{3}){2})\.?")
"""`ACTAspic`, `Acta.spic` or `ActaSpic`."""


def sample_of(frame: pd.DataFrame, variables: list[str]) -> Floats:
    """Rows from all over the table."""
    rows = frame.iloc[:: max(1, len(frame) // max(20, SAMPLE_CELLS // max(len(variables), 1)))]
    return rows[variables].to_numpy(np.float64)


def content_of(values: Floats, names: Sequence[str]) -> Content:
    """What the variables with these names and values are."""
    if most_are(_SEQUENCE_VARIANT, names) and not (values < 0).any():
        return "reads"
    if _are_directions(values):
        return "vectors"
    if not (are_sparse(values) or _are_species(values, names)):
        return "measurements"
    is_deep = values.shape[1] >= 100 and np.median(np.nansum(values, axis=1)) >= 1000
    return "reads" if is_deep and _are_whole(values) else "counts"


def _are_directions(values: Floats) -> bool:
    """Many signed numbers in rows of length 1, as embeddings are when each number has its own cell."""
    return bool(values.shape[1] >= 16 and (values < 0).any() and np.allclose((values**2).sum(axis=1), 1, atol=0.01))


def are_sparse(values: Floats) -> bool:
    """Whether these are amounts on one scale, of things that are often absent."""
    variables = values.shape[1]
    if variables < 5 or (values < 0).any() or not (values > 0).any():
        return False
    zeros, highest = values == 0, np.fmax.reduce(values, axis=0)
    share = zeros.sum() / np.count_nonzero(~np.isnan(values))
    if zeros.any(axis=0).mean() < 0.6:
        return False
    # A house's price and the number of cars are on no one scale.
    if variables < 20 and np.nanmax(highest) >= 1e6 * np.nanmin(highest[highest > 0]) and _are_whole(values):
        return False
    # Among many samples, even the commonest species is sometimes scarce, as an age never is.
    if len(values) >= 30 and np.mean(np.fmin.reduce(values, axis=0) > highest / 5) > 0.05:
        return False
    # And species come in patches, so that few vary as little as incomes do beside flags and purchases.
    is_steady = np.nanstd(values, axis=0) < 0.7 * np.nanmean(values, axis=0)
    if len(values) >= 100 and is_steady.mean() > 0.08 and np.mean(highest == 1) > 0.2 and share < 0.6:
        return False
    if np.mean((highest == 1) & ~(np.floor(values) < values).any(axis=0)) > 0.5:
        # Yes and no are presences only where there are many, mostly absent, and no age or income stands among them.
        is_rare = np.fmin.reduce(values, axis=0) <= highest / 15
        is_measured = not _are_whole(values[:, ~zeros.any(axis=0)])
        return bool(variables >= 10 and share >= 0.6 and not is_measured and is_rare.mean() >= 0.95)
    if not _are_whole(values):
        return bool(variables >= 10 and share >= 0.4)
    # Ratings from 0 to 10 have zeros too.
    return bool(share >= (0.5 if np.nanmax(highest) <= 10 else 0.3))


def _are_species(values: Floats, names: Sequence[str]) -> bool:
    """Under Latin names, a few absences show abundances, where other names need many."""
    return len(names) >= 5 and most_are(LATIN, names) and not (values < 0).any() and bool((values == 0).mean() >= 0.05)


def strays_among_counts(block: Block, variables: list[int]) -> list[int]:
    """Before and after sparse counts: their richness or total, a constant, or a full column not named as a taxon."""
    if block.columns_were_rows or len(variables) < 10:
        return []
    values = _sample(block, variables)
    zeros = np.mean(values == 0, axis=0)
    if np.median(zeros) < 0.4:
        return []
    names = [block.names[j] for j in variables]
    are_taxa = most_are(_SEQUENCE_VARIANT, names)
    highest = np.fmax.reduce(values, axis=0)
    is_constant = (np.fmin.reduce(values, axis=0) == highest) & (highest > 1)  # A species may be present everywhere.
    is_constant &= len(values) >= 8
    present, totals = np.count_nonzero(values > 0, axis=1), np.nansum(values, axis=1)
    return [
        variables[j]
        for j in near_an_edge(list(range(len(names))), 2 * EDGE)
        if (zeros[j] == 0 and (is_constant[j] or (are_taxa and not _is_a_taxon(names[j]))))
        or (highest[j] > 3 and np.mean(values[:, j] == present - (values[:, j] > 0)) >= 0.9)
        or (highest[j] > 10 and np.allclose(values[:, j], totals / 2, rtol=0.01))
    ]


def beside_variants(block: Block, variables: list[int]) -> list[int]:
    """The samples' metadata, which QIIME joins to its taxa however dense those are."""
    if block.columns_were_rows or len(variables) > 200:
        return []
    others = [j for j in variables if not _is_a_taxon(block.names[j])]
    lineages = sum("__" in block.names[j] for j in variables if j not in others)
    return others if lineages >= max(5, 0.4 * len(variables)) else []


def _is_a_taxon(name: str) -> bool:
    return bool(_SEQUENCE_VARIANT.fullmatch(name) or re.match("(?i)un(assigned|classified|known)|other", name))


def _sample(block: Block, variables: list[int]) -> Floats:
    step = max(1, block.body.height // max(20, SAMPLE_CELLS // len(variables)))
    return block.body.numbers[::step][:, variables]


def beside_counts(block: Block, variables: list[int]) -> list[int]:
    """Depth, elevation and the like, where a block of counts has them on one side.

    The counts stand together. They end at a column that is no variable, or at decimals beside whole numbers.
    """
    if block.columns_were_rows or len(variables) < 10:
        return []
    values = _sample(block, variables)
    values = np.nan_to_num(values) if _lack_zeros(values) and not block.program.leaves_gaps else values
    is_whole = np.asarray(~(np.floor(values) < values).any(axis=0))
    fits = ~(values < 0).any(axis=0) & (is_whole | (np.mean(is_whole[(values > 0).any(axis=0)]) < 0.6))
    candidates = np.array(variables)[fits]
    places = np.cumsum(block.body.number_counts + block.body.text_counts > 0)  # An empty column parts nothing.
    run = max(np.split(candidates, np.flatnonzero(np.diff(places[candidates]) > 1) + 1), key=len)
    inside = np.isin(variables, run)
    if inside.all() or inside.mean() < 0.6 or not are_sparse(values[:, inside]):
        return []
    # Purchases and trace elements are sparse too, and what stands beside them is then asked about.
    if is_whole[inside].mean() < 0.9 and not most_are(LATIN, [block.names[j] for j in run]):
        return []
    highest = np.fmax.reduce(values[:, inside], axis=0)
    are_amounts = np.isin(highest[highest > 0], (1, 2, 3, 4, 5)).mean() <= 0.5
    # Ticks and small codes beside other answers are a survey, and more counts beyond a stray column are counts still.
    is_apart = are_amounts and np.mean(values[:, ~inside] == 0) < min(0.25, np.mean(values[:, inside] == 0) / 2)
    is_apart |= not is_whole[~inside].any() and is_whole[inside].all() and np.mean(highest == 1) < 0.7
    return [j for j, is_count in zip(variables, inside, strict=True) if not is_count] if is_apart else []


def are_marked_unknown(body: Grid) -> bool:
    """Whether many cells say so, as `NA` does. A dash or a dot stands for "none found" as often."""
    top = body.take(slice(500), slice(500))
    marks = top.texts(*np.nonzero(top.forms == MARK))
    unknown = np.count_nonzero(~matches(marks, "^[-–—.]$")) + np.count_nonzero(top.forms == CODE)
    return bool(unknown > 0.1 * top.forms.size)


def are_tallies(values: Floats) -> bool:
    """As the numbers in a list of finds are: whole and never zero; mostly 1, or often so and now and then large."""
    shares = pd.Series(values[:SAMPLE_CELLS]).value_counts(normalize=True)
    found = shares.index.to_numpy()
    is_from_one = len(found) > 2 and found[0] == found.min() == 1 and _are_whole(found)
    return bool(is_from_one and (found.max() > 10 or shares.iloc[0] > 0.6))


def check_blanks(values: Floats, from_tallies: bool = False) -> None:
    """Asks about a table that has blanks where one of counts would have its zeros."""
    values = values[:, ~np.isnan(values).all(axis=0)]
    if (_lack_zeros(values) or (from_tallies and np.isnan(values).any())) and not (values < 0).any():
        blank = np.isnan(values)
        raise Question(
            f"{blank.mean():.0%} of the cells are blank or struck out and hardly any is 0, as in counts typed without "
            "their zeros. Does a blank mean zero?",
            [Answer("A blank means zero", {"blanks": "zero"}), Answer("A blank is unknown", {"blanks": "gap"})],
        )


def _lack_zeros(values: Floats) -> bool:
    blank = np.isnan(values)
    if values.shape[1] < 3 or blank.any(axis=0).mean() < 0.7:
        return False
    return bool(blank.mean() >= (0.3 if _are_whole(values) else 0.5) and (values == 0).mean() < 0.01)


def has_samples_in_columns(block: Block, label: int | None) -> bool | None:
    """By the names of the taxa; `None` if those do not tell.

    Sequence variants are surely no samples. Species may be what is to be mapped, and so are asked about.
    """
    body = block.body
    if block.program.content:
        return block.program.objects_in_columns
    by_headers = False if most_are(_SEQUENCE_VARIANT, block.names) or most_are(LATIN, block.names) else None
    if label is None or np.count_nonzero(body.mostly_numbers) < 2:
        return by_headers
    names = body.texts(slice(200), label).to_pylist()
    has_taxonomy = any(
        vocabulary.says(vocabulary.TAXONOMY_HEADER, name) for name in block.names[:12] + block.names[-12:]
    )
    is_named = vocabulary.says(vocabulary.TAXON_HEADER, block.names[label]) or most_are(_BINOMIAL, names)
    is_named = is_named or most_are(_SHORT_BINOMIAL, names)
    if not (has_taxonomy or is_named or most_are(_SEQUENCE_VARIANT, names)):
        return by_headers
    columns = [j for j in np.flatnonzero(body.mostly_numbers).tolist() if j != label]
    values = body.numbers[:: max(1, body.height * body.width // SAMPLE_CELLS)][:, columns]
    # Respondents' IDs are hashes too, but their answers are not full of zeros.
    are_people = most_are(_HASH, names) and np.mean(values == 0) < 0.1 and not has_taxonomy
    # In a long table, each variant comes again for every sample.
    if are_people or len(set(names)) <= 0.8 * len(names):
        return by_headers
    if most_are(_SEQUENCE_VARIANT, names) and not (values < 0).any():
        return True
    by_sample = np.nan_to_num(values).T
    is_abundance = are_sparse(by_sample) or (_are_species(by_sample, names) and (values == 0).any(axis=0).mean() > 0.6)
    if is_abundance:
        raise Question(
            f"The rows seem to be species, such as '{names[0]}', and the columns samples, such as "
            f"'{block.title(columns[-1])}'. Which are the objects to map?",
            [
                Answer("Map the samples, in the columns", {"transpose": True}),
                Answer("Map the rows", {"transpose": False}),
            ],
        )
    return by_headers


def _are_whole(values: Floats) -> bool:
    return not (np.floor(values) < values).any()
