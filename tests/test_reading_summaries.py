"""Statistics that were typed under or beside a table, in any language or with no name."""

import numpy as np
import pandas as pd
import pytest
from reading_help import noted, read_back


def cheeses(seed, rows=14):
    rng = np.random.default_rng(seed)
    names = [f"{first}{second}" for first in ("Bri", "Com", "Gou", "Eda") for second in "abcdefghik"]
    return pd.DataFrame(rng.lognormal(3, 0.5, (rows, 5)).round(1), names[:rows], list("vwxyz"))


@pytest.mark.parametrize("statistics", [["mean"], ["std"], ["mean", "var"], ["mean", "std", "median", "min", "max"]])
def test_statistics_under_a_table_stay_off_the_map_whatever_they_are_called(statistics):
    table = cheeses(0)
    foot = (
        table.agg(statistics)
        .round(2)
        .set_axis(["Keskiarvo", "Hajonta", "Mediaani", "Pienin", "Suurin"][: len(statistics)])
    )
    text = pd.concat([table, foot]).to_csv()
    data = read_back(text)
    assert list(data.labels) == list(table.index) and noted(data, "Left out", "Keskiarvo")
    assert len(read_back(text, keep=["totals"]).labels) == len(table) + len(foot)


@pytest.mark.parametrize("kind", ["measurements", "ratings", "counts"])
def test_no_object_is_taken_for_a_statistic_by_chance(kind):
    for seed in range(40):
        table = cheeses(seed, 6 + seed % 20)
        table = {"measurements": table, "ratings": table.round() % 5 + 1, "counts": (table / 15).round()}[kind]
        assert len(read_back(table.to_csv(), kind="table").labels) == len(table), seed
