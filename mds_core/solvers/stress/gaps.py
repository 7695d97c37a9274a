"""Whether the known pairs hold the objects together, and each one in its place."""

from typing import Any

import numpy as np
import pandas as pd

from mds_core.errors import InputError
from mds_core.support.arrays import Flags, Floats, Indices
from mds_core.support.wording import count, listing


def linked_sets(linked: Flags) -> list[Indices]:
    """The connected sets of a square matrix of links, largest first. A search by rows needs no second matrix."""
    unseen, sets = np.ones(len(linked), dtype=bool), []
    while unseen.any():
        found = [np.array([unseen.argmax()])]
        while len(found[-1]):
            unseen[found[-1]] = False
            found.append(np.flatnonzero(linked[found[-1]].any(axis=0) & unseen))
        sets.append(np.sort(np.concatenate(found)))
    return sorted(sets, key=len, reverse=True)


def name_sets(sets: list[Indices], labels: "pd.Index[Any]") -> str:
    """The members of the first few sets, for a message."""
    names = [f"({listing(labels[members])})" for members in sets[:4]]
    if len(sets) > 4:
        names.append(f"and {count(len(sets) - 4, 'more set')}")
    return "; ".join(names)


def check_gaps(matrix: Floats, labels: "pd.Index[Any]", dimensions: int) -> list[str]:
    """Refuse objects that fall into unlinked sets. Returns a note on any that have too few pairs to be placed."""
    known = ~np.isnan(matrix)
    if len(sets := linked_sets(known)) > 1:
        raise InputError(
            f"The objects fall into {len(sets):,} sets with no known pair between them, so nothing says how far apart "
            f"the sets lie: {name_sets(sets, labels)}. Add pairs that link them, or map each set alone."
        )
    needed = min(dimensions + 1, len(known) - 1)
    loose = labels[known.sum(axis=1) - known.diagonal() < needed]
    if len(loose) == 0:
        return []
    return [
        f"{count(len(loose), 'object')} with too few known pairs to be placed: {listing(loose, 10)}. It takes {needed} "
        f"in {count(dimensions, 'dimension')}; with fewer, other positions fit just as well."
    ]
