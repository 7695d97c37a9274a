"""Whether a workbook's other sheets go on with the one that was read."""

import pandas as pd

from mds_core.data.dataset import Dataset
from mds_core.data.doubts.doubt import Doubt
from mds_core.errors import Answer


def like_sheets(data: Dataset, numbers: pd.DataFrame) -> Doubt | None:
    ways_back = (part.restore for part in data.source.left_out if part.restore)
    options = next((each for each in ways_back if "sheet" in each and "sheets" in each.get("keep", ())), None)
    question = "Other sheets have the same columns. Are they parts of one table?"
    return Doubt("sheets", question, (Answer("Read them all", options),), "Only this one") if options else None
