"""Tables as people type them in the field or the laboratory, and as their programs save them."""

import numpy as np
import pandas as pd
import pytest
from headless import on_screen, press, upload
from numpy.testing import assert_allclose
from reading_help import noted, question, read_back, xlsx
from scipy.spatial.distance import pdist, squareform

from mds_core.data.doubts import doubts

SITES = [f"S{number:02}" for number in range(1, 9)]
SPECIES = [
    f"{genus} {kind}" for genus in ("Carex", "Viola", "Festuca", "Galium") for kind in ("alba", "nigra", "rubra")
]
SPECIES += [f"Juncus {letter}forma" for letter in "abcdefghijkl"]


def counts():
    rng = np.random.default_rng(0)
    found = rng.geometric(0.15, (8, 24)) * (rng.random((8, 24)) < 0.5) + np.tile(np.eye(8, dtype=int), 3)
    return pd.DataFrame(found, pd.Index(SITES, name="site"), pd.Index(SPECIES, name="species"))


def listed():
    rows = counts().stack().rename("count").reset_index()
    return rows[rows["count"] > 0]


def answered(text, **options):
    return read_back(text, **options, **question(text, **options).answers[0].to_set)


def same(data, table):
    assert set(data.labels) == set(table.index) and set(data.numeric_variables) == set(table.columns)
    assert_allclose(data.frame.loc[table.index, table.columns], table)


def test_a_site_that_is_typed_once_heads_its_species():
    rows = listed()
    text = rows.assign(site=rows["site"].mask(rows["site"].duplicated())).to_csv(index=False)
    same(data := answered(text), counts())
    [part] = [each for each in data.source.left_out if "cell above" in each.words]
    assert read_back(text, kind="table", **part.restore).frame["site"].isna().sum() == len(rows) - 8


def test_sparse_counts_in_a_first_column_are_not_filled_down():
    table = counts().reset_index(drop=True).astype(float)
    table.iloc[:, 0], table.iloc[:, 1] = (
        np.array([5, None, None, 2, None, None, 9, None], dtype=float),
        [1, 2, 3, 1, 2, 3, 1, 2],
    )
    assert read_back(table.to_csv(index=False)).frame.iloc[:, 0].isna().sum() == 5


@pytest.mark.parametrize("mark", ["-", "."])
def test_a_dash_among_counts_may_mean_none(mark):
    same(answered(counts().astype(object).replace(0, mark).to_csv()), counts())


def test_the_columns_that_describe_the_species_are_no_samples():
    table = counts().T
    table.insert(0, "length", np.random.default_rng(0).integers(400, 420, 24))
    totals = counts().sum()
    table = table.assign(Total=totals, share=(totals / totals.sum()).round(3), plots=(counts() > 0).sum())
    same(data := read_back(table.to_csv(), transpose=True), counts())
    assert noted(data, "'length', 'share' and 'plots'")
    assert len(read_back(table.to_csv(), transpose=True, keep=["strays"]).labels) == 11


def test_a_poor_site_with_a_name_of_its_own_is_still_a_sample():
    table = counts().T.assign(control=np.eye(24, dtype=int)[0])
    assert "control" in read_back(table.to_csv(), transpose=True).labels


def test_only_the_lowest_rank_of_nested_lineages_counts():
    leaves = counts().T.rename(index=lambda name: "k__Plantae|g__" + name.replace(" ", "|s__"))
    genera = leaves.groupby(lambda name: name.rpartition("|")[0]).sum()
    table = pd.concat([leaves.sum().to_frame("k__Plantae").T, genera, leaves]).sort_index()
    same(read_back(table.to_csv(), transpose=True), leaves.T)


def test_what_stands_under_the_total_is_no_species():
    table = counts().T.astype(float)
    foot = pd.DataFrame({"Total": table.sum(), "Richness": (table > 0).sum(), "Shannon": table.sum() ** 0.2}).T
    same(read_back(pd.concat([table, foot]).to_csv(), transpose=True), counts())


def test_the_statistics_of_a_trial_are_no_objects_but_countries_with_such_codes_are():
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 90, (9, 4)).round(1), columns=list("abcd"))
    trial = table.set_axis([*SITES[:6], "SEm±", "CD (5%)", "CV (%)"])
    assert list(read_back(trial.to_csv()).labels) == SITES[:6]
    assert len(read_back(table.set_axis([*SITES[:6], "SE", "CD", "CV"]).to_csv()).labels) == 9


def test_analytes_in_rows_are_asked_about():
    rng = np.random.default_rng(0)
    levels = rng.lognormal(np.linspace(-2, 6, 10)[:, None], 0.3, (10, 8)).round(2)
    report = pd.DataFrame(
        levels, pd.Index(["Hg", "Cd", "As", "Ni", "Cr", "Cu", "Pb", "Zn", "Mn", "Fe"], name="analyte"), SITES
    )
    report.insert(0, "limit", 0.01 * np.arange(1, 11))
    [doubt] = [each for each in doubts(read_back(report.to_csv())) if each.topic == "samples"]
    same(read_back(report.to_csv(), **doubt.answers[0].options), report[SITES].T)


def test_a_sheet_for_each_site_is_offered_as_one_table(app):
    sheets = {
        site: [["species", "count"], *own.iloc[:, 1:].to_numpy().tolist()] for site, own in listed().groupby("site")
    }
    book = xlsx({**sheets, "notes": [["by", "when"], ["Ann", 2020]]})
    assert set(read_back(book).labels) == {row[0] for row in sheets["S01"][1:]}
    same(answered(book, keep=["sheets"]), counts())
    upload(app, book, "sites.xlsx")
    press(app, "Read them all")
    press(app, next(each.label for each in app.button if "Map each 'sheet'" in each.label.replace("`", "")))
    assert list(on_screen(app).index) == SITES


def correlations():
    names = [f"{number}. {name}" for number, name in enumerate(SPECIES[:6], 1)]
    return pd.DataFrame(np.corrcoef(np.random.default_rng(0).normal(size=(6, 20))).round(2), names, range(1, 7))


def test_a_journal_has_means_before_its_correlations_and_no_last_column():
    table = correlations().where(np.tri(6, k=-1, dtype=bool)).iloc[:, :-1]
    table.insert(0, "SD", 0.9)
    table.insert(0, "M", np.linspace(3, 4, 6))
    data = read_back(table.to_csv(), kind="similarity")
    assert_allclose(squareform(data.frame, checks=False), squareform(correlations(), checks=False))
    assert_allclose(data.attributes["M"], table["M"])


def test_the_p_values_between_correlations_are_passed_over():
    table = correlations().set_axis(SPECIES[:6]).set_axis(SPECIES[:6], axis=1)
    both = pd.concat({"Pearson's r": table, "p-value": table * 0 + 0.04}).swaplevel().loc[SPECIES[:6]]
    assert_allclose(read_back(both.rename_axis(["Variable", ""]).to_csv()).frame, table)


def test_the_instructions_in_a_log_of_trials_name_no_pair():
    far = pdist(counts()).round(1)
    first, second = np.array(SITES)[np.array(np.triu_indices(8, 1))]
    log = pd.DataFrame({"stim1": ["", *first], "stim2": ["", *second], "distance": [None, *far], "task": "pairs"})
    assert_allclose(read_back(log.to_csv(index=False)).frame, squareform(far))


def closed_sort():
    """Each of 14 people moves a few of 20 cards out of their usual piles, and numbers the five piles at will."""
    rng = np.random.default_rng(0)
    piles = np.where(rng.random((20, 14)) < 0.15, rng.integers(0, 5, (20, 14)), (np.arange(20) % 5)[:, None])
    return pd.DataFrame(piles, pd.Index(SPECIES[:20], name="card"), [f"Ki{who}" for who in range(14)])


def with_lists(piles):
    lists = {who: own.groupby(own).apply(lambda pile: ",".join(pile.index)) for who, own in piles.items()}
    return pd.DataFrame(lists).T.add_prefix("group").rename_axis("who")


SORTS = {
    "numbered at will": lambda piles: piles.apply(
        lambda own: np.random.default_rng(int(own.name[2:])).permutation(5)[own] + 1
    ),
    "named alike": lambda piles: piles.map(["help", "shop", "legal", "news", "about"].__getitem__).T,
    "a list for each pile": with_lists,
    "numbered cards": lambda piles: (
        piles.map("pile {}".format)
        .add(piles.columns, axis=1)
        .add_prefix("Sorter ")
        .reset_index()
        .rename(index=lambda row: row + 1)
        .rename_axis("card no")
    ),
}


@pytest.mark.parametrize("layout", SORTS.values(), ids=SORTS)
def test_a_closed_sort(layout):
    piles = closed_sort()
    data = answered(layout(piles).to_csv())
    assert len(data.raters) == 14
    assert_allclose(data.frame.loc[piles.index, piles.index], squareform(pdist(piles, "hamming")))


def test_ratings_on_which_people_agree_are_no_sort():
    rng = np.random.default_rng(0)
    for noise in np.linspace(0.3, 3, 20):
        marks = np.clip(rng.normal(rng.uniform(0.5, 5.5, (20, 1)), noise, (20, 14)).round(), 1, 5)
        assert read_back(closed_sort().mul(0).add(marks).astype(int).to_csv()).kind == "table"


def test_finds_under_any_header_are_not_averaged_in_silence():
    rng = np.random.default_rng(0)
    finds = pd.DataFrame(
        {"hely": rng.choice(SITES, 400), "faj": rng.choice(SPECIES, 400), "db": rng.geometric(0.3, 400)}
    )
    data = answered(finds.to_csv(index=False), label_column="hely", variable_column="faj", value_column="db")
    same(data, finds.pivot_table("db", "hely", "faj", "sum", fill_value=0))
    assert data.content == "counts" and not [doubt for doubt in doubts(data) if doubt.among]


def test_a_column_headed_m_is_an_object_where_no_sd_follows():
    far = pd.DataFrame(squareform(pdist(counts())).round(1), SITES, list("MNOPQRST"))
    assert_allclose(read_back(far.rename_axis(None).to_csv()).frame, far)


def test_the_base_of_a_brand_table_is_no_attribute():
    table = counts().T.iloc[:8]
    for first, is_kept in ((400, False), (3, True)):
        data = read_back(pd.concat([pd.DataFrame(first, ["Base"], SITES), table]).to_csv(), transpose=True)
        assert ("Base" in data.numeric_variables) == is_kept
