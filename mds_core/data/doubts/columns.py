"""Which columns belong in the distance, and whether as amounts or as categories."""

import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.doubts.codes import suspected_codes
from mds_core.data.doubts.doubt import LETTERS, MOST_COLUMNS, Doubt, spoken_for
from mds_core.data.doubts.strays import suspected_strays
from mds_core.data.levels import GLANCE
from mds_core.errors import Answer
from mds_core.support.wording import listing


def stray_numbers(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    if numbers.shape[1] > MOST_COLUMNS:
        return None
    suspected, settled = suspected_strays(data, numbers), spoken_for(data.shape)
    if not (strays := {name: what for name, what in suspected.items() if name not in settled}):
        return None
    looks = " or ".join(dict.fromkeys([*strays.values()][:2]))
    question = f"The numbers in {listing(strays, 2, LETTERS)} look like {looks}. Should they stay out of the distance?"
    answer = Answer("Keep them out", {"annotation": list(strays), "category": []})
    return Doubt("strays", question, (answer,), "They belong", tuple(data.numeric_variables))


def coded_categories(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    if data.content != "measurements" or numbers.shape[1] > MOST_COLUMNS:
        return None
    if not (codes := [name for name in suspected_codes(numbers) if name not in spoken_for(data.shape)]):
        return None
    question = f"Do the numbers in {listing(codes, 2, LETTERS)} name categories?"
    answer = Answer("They are categories", {"category": codes, "annotation": []})
    return Doubt("codes", question, (answer,), "They are amounts", tuple(data.numeric_variables))


def unused_categories(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    """Too few to make Gower's distance the default, and too many to be only groups to colour by."""
    numeric = set(data.numeric_variables)
    text = data.frame.iloc[:GLANCE][[name for name in data.variables if name not in numeric][:MOST_COLUMNS]]
    names = list(text.columns[(text.nunique() >= 2) & (text.nunique() <= text.count() / 2)])
    if data.content != "measurements" or not max(4, len(numeric) / 2) <= len(names) <= len(numeric):
        return None
    question = f"Should the categories in {listing(names, 2, LETTERS)} count as well as the numbers?"
    return Doubt("categories", question, (Answer("Use Gower's distance", {"metric": "gower"}),), "Only the numbers")
