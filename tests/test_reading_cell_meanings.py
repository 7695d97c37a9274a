"""Cells that mean a number without being a plain one, and those that only look like one."""

import csv
import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from reading_help import question, read_back

import mds_core as mds
from mds_core.data.reading_facts import CoversTransformed, LimitsSubstituted
from mds_core.data.scales import suggested_scores
from mds_core.errors import Question

NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak"]
SIZES = [3.1, 7.4, 2.2, 9.5, 4.8, 6.3, 1.7, 8.9]


def read(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return mds.read(text.getvalue().encode(), **options)


def beside_sizes(cells, header="value", **options):
    return read([["name", "size", header], *zip(NAMES, SIZES, cells * 8, strict=False)], **options)


def battery(answers, columns=4):
    steps = np.random.default_rng(0).integers(len(answers), size=(40, columns))
    return steps, pd.DataFrame(np.array(answers)[steps], dtype="str").add_prefix("q")


@pytest.mark.parametrize(
    "scale",
    [
        "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Totalmente de acuerdo",
        "Nada satisfecho/a|Poco satisfecho/a|Satisfecho/a|Muy satisfecho/a",
        "Discordo totalmente|Discordo|Não concordo nem discordo|Concordo|Concordo totalmente",
        "Pessimo|Ruim|Regular|Bom|Otimo",
        "Pas du tout d’accord|Plutôt pas d’accord|Plutôt d’accord|Tout à fait d’accord",
        "Pas du tout satisfait(e)|Peu satisfait(e)|Satisfait(e)|Très satisfait(e)",
        "Stimme überhaupt nicht zu|Stimme eher nicht zu|teils/teils|Stimme eher zu|Stimme voll und ganz zu",
        "Nicht wichtig|Kaum wichtig|Mäßig wichtig|Wichtig|Sehr wichtig",
        "gar nicht|selten|eher selten|eher häufig|sehr häufig",
        "Kesinlikle Yanlış|Çoğunlukla Yanlış|Çoğunlukla Doğru|Kesinlikle Doğru",
        "Definitely false|Mostly false|Mostly true|Definitely true",
        "Per niente d'accordo|Poco d'accordo|Abbastanza d'accordo|Molto d'accordo",
        "Helemaal mee oneens|Mee oneens|Neutraal|Mee eens|Helemaal mee eens",
        "Sangat Tidak Setuju|Tidak Setuju|Kurang Setuju|Setuju|Sangat Setuju",
        "KESİNLİKLE KATILMIYORUM|Katılmıyorum|Kararsızım|Katılıyorum|Kesinlikle katılıyorum",
        "Полностью не согласен|Скорее не согласен|Скорее согласен|Полностью согласен",
        "非常不满意|不太满意|一般|比较满意|非常满意",
        "全くそう思わない|あまりそう思わない|どちらともいえない|ややそう思う|とてもそう思う",
        "전혀 그렇지 않다|그렇지 않다|보통이다|그렇다|매우 그렇다",
        "STS|TS|N|S|SS",
        "SD|D|N|A|SA",
        "1st|2nd|3rd|4th",
        "Much too weak|Too weak|Just about right|Too strong|Much too strong",
        "1. Nigdy|2. Rzadko|3. Czasami|4. Zawsze",
        "Aldrig (1)|Sällan (2)|Ofta (3)",
    ],
)
def test_answers_on_a_scale_keep_their_order(scale):
    steps, frame = battery(scale.split("|"))
    data = read([frame.columns, *frame.to_numpy()])
    np.testing.assert_array_equal(data.frame, steps + 1)


def test_a_numbered_answer_past_the_scale_is_a_gap():
    scores = suggested_scores(battery(["1 = Nigdy", "2 = Rzadko", "3 = Zawsze", "9 = Nie wiem"])[1])
    assert [score for _, score in scores["q0"]] == [1, 2, 3, None]


def test_numbered_categories_and_initials_stay_categories():
    assert not suggested_scores(battery(["1 = North", "2 = South", "3 = East"], columns=2)[1])
    assert not suggested_scores(battery(["1st", "2nd", "3rd"], columns=1)[1])
    assert not suggested_scores(battery(["A", "D", "N"])[1])
    choices = [np.roll(["1. Nike", "2. Puma", "3. Fila", "4. Asics"], row)[:3] for row in range(12)]
    assert not suggested_scores(pd.DataFrame(choices, dtype="str").add_prefix("choice "))


@pytest.mark.parametrize("layout", ["list", "named pairs", "matrix"])
def test_worded_ends_keep_their_numbers_and_raise_the_direction(layout):
    def rating(a, b):
        step = abs(NAMES.index(a) - NAMES.index(b))
        return {1: "1 - Very similar", 7: "7 - Very different"}.get(step, step)

    pairs = list(combinations(NAMES, 2))
    rows = {
        "list": [["a", "b", "similarity"], *([*pair, rating(*pair)] for pair in pairs)],
        "named pairs": [["id", *map(" vs ".join, pairs)], *([who, *(rating(*p) for p in pairs)] for who in "ABC")],
        "matrix": [["", *NAMES], *([a, *(rating(a, b) if a != b else "" for b in NAMES)] for a in NAMES)],
    }[layout]
    with pytest.raises(Question) as asked:
        read(rows)
    assert all("kind" in answer.options for answer in asked.value.answers)
    assert list(read(rows, kind="dissimilarity").frame.loc["Ash"])[1:] == [1, 2, 3, 4, 5, 6, 7]


def test_a_range_that_excel_made_a_date_is_no_worded_end():
    with pytest.raises(Question, match="5-Jan"):
        beside_sizes([1, 2, 3, "5-Jan"])


def sites(cells, transposed=False, **options):
    rows = [["site", *NAMES], *([f"S{i}", *row] for i, row in enumerate(cells))]
    return read(zip(*rows, strict=True) if transposed else rows, transpose=transposed, **options)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("marks", ["-+", "–√", ("", "X"), "0x", "x✓"])
def test_presence_marks_are_ones_and_zeros(marks, transposed):
    present = np.random.default_rng(1).integers(2, size=(10, 8))
    present[:, 2], present[:, 5] = 1, 0
    np.testing.assert_array_equal(sites(np.array(list(marks))[present], transposed).frame, present)


@pytest.mark.parametrize("transposed", [False, True])
def test_cover_classes_go_on_the_ordinal_scale(transposed):
    steps = np.random.default_rng(2).integers(-6, 10, size=(12, 8)).clip(0)
    steps[:, 0] = [0, 3, 7] * 4
    cells = np.array([".", "r", "+", "1", "2m", "2a", "2b", "3", "4", "5"])[steps]
    data = sites(cells, transposed)
    np.testing.assert_array_equal(data.frame, steps)
    assert CoversTransformed(np.count_nonzero(steps)) in data.facts


def test_cover_classes_in_a_long_table():
    covers = ["r", "+", "1", "2", "+", "5"]
    rows = [[plot, name, covers[(plot + j) % 6]] for plot in range(1, 5) for j, name in enumerate(NAMES) if j != plot]
    data = read([["plot", "species", "cover"], *rows], label_column="plot", value_column="cover")
    assert list(data.frame.loc["1", NAMES]) == [2, 0, 5, 2, 9, 1, 2, 3]


def test_ticked_options_are_no_decimals():
    cells = ["1,3", "2", "2,4", "1,2", "3,4", "4", "2,3", "1,4"]
    data = beside_sizes(cells)
    assert list(data.frame["value: 3"]) == [1, 0, 0, 0, 1, 0, 1, 0]
    assert beside_sizes(cells, decimal=",").frame["value"].iloc[0] == 1.3
    assert "value: 3" in beside_sizes([*cells[:6], "1,2,3", "2,3,4"], delimiter=";").frame


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,3", "2,4", "3,2", "1,2", "3,4", "2,3"], [1.3, 2.4]),
        (["1,25", "2,5", "1,75", "3,5", "2,25", "1,5"], [1.25, 2.5]),
        (["5.21±0.34", "-4 +/- 1"], [5.21, -4]),
        (["5,21 ± 0,34ab", "4,10ᵇ ± 0,2"], [5.21, 4.1]),
        (["5.21 ab", "4.10c", "3.3 a"], [5.21, 4.1]),
        (["5.21 (0.34)", "4.10 (1.20)"], [5.21, 4.1]),
        (["Rp2.499.000", "Rp 850.000"], [2_499_000, 850_000]),
        (["7.2 l/100km", "5 l/100km"], [7.2, 5]),
        (["1.5 kg", "500 g", "2 kg"], [1.5, 0.5]),
        (["1.250 kg", "950 g", "2 kg"], [1.25, 0.95]),
        (["1,204 km", "950 km"], [1204, 950]),
        (["4:31.20", "4:05.00"], [271.2, 245]),
        (["58:30", "1:02:03"], [3510, 3723]),
    ],
)
def test_numbers_in_other_notations(cells, numbers):
    assert list(beside_sizes(cells).frame["value"][:2]) == pytest.approx(numbers)


@pytest.mark.parametrize("cells", [["5.21±0.34", "4±1"], ["+", "-"], ["4:31.20", "4:05.00"], ["5 kg", "7 kg"]])
def test_the_text_can_be_kept(cells):
    assert list(beside_sizes(cells, keep=["text"]).frame["value"][:2]) == cells


def test_what_may_be_a_time_of_day_stays_out_with_a_note():
    times = [f"{hour}:32" for hour in range(6, 14)]
    data = beside_sizes(times)
    assert data.variables == ["size"]
    assert any("looks like numbers" in note for note in data.notes)
    assert beside_sizes(times, header="Duration").frame["Duration"].iloc[0] == 392


def test_results_below_an_unstated_limit():
    cells = ["BDL", "<0.05", "ND", "<LOD", "BDL", 0.4, 1.2, 0.9]
    with pytest.raises(Question) as asked:
        beside_sizes(cells)
    data = beside_sizes(cells, **asked.value.answers[0].options)
    assert list(data.frame["value"][:5]) == [0.025] * 5
    assert LimitsSubstituted(5, unstated=4) in data.facts


def test_nd_alone_is_a_gap_until_it_is_said_to_mean_not_detected():
    cells = [0.4, "n.d.", 1.2, 0.9]
    data = beside_sizes(cells)
    assert np.isnan(data.frame["value"].iloc[1])
    assert beside_sizes(cells, **data.source.left_out[0].restore).frame["value"].iloc[1] == 0.2


@pytest.mark.parametrize(
    "printed",
    [
        lambda row: repr(list(row)),
        lambda row: repr(row.astype(np.float32)),
        lambda row: f"tensor({row.tolist()}, device='cuda:0', grad_fn=<SelectBackward0>)",
    ],
)
def test_vectors_as_python_prints_them(printed):
    vectors = np.random.default_rng(3).normal(size=(8, 12)).round(3)
    data = read([["text", "embedding"], *zip(NAMES, map(printed, vectors), strict=True)])
    np.testing.assert_allclose(data.frame, vectors, atol=1e-6)


def _weighed(cells):
    return "name,weight,age\n" + "".join(f"n{chr(97 + i)},{cell},{20 + 3 * i}\n" for i, cell in enumerate(cells))


def test_one_slip_among_amounts_is_asked_about_and_costs_no_other_cell():
    text = _weighed([*(f"{60 + i} kg" for i in range(11)), "heavy"])
    assert "heavy" in str(question(text))
    assert_array_equal(read_back(text, bad_cells="gap").frame["weight"], [*range(60, 71), np.nan])


def test_a_unit_that_was_taken_off_can_be_brought_back():
    text = _weighed([f"{60 + i} kg" for i in range(6)])
    [part] = read_back(text).source.left_out
    assert read_back(text, **part.restore).frame["weight"].iloc[0] == "60 kg"


def test_other_text_beside_the_worded_ends_of_a_scale_does_not_cost_those_answers():
    cells = ["2", "3", "(Very much) 6", "5", "skipped", "4", "(Not at all) 1", "3", "2", "5", "4", "3"]
    assert "Very much" not in str(question(_weighed(cells)))
    expected = [2, 3, 6, 5, np.nan, 4, 1, 3, 2, 5, 4, 3]
    assert_array_equal(read_back(_weighed(cells), bad_cells="gap").frame["weight"], expected)


def test_steps_in_brackets_between_worded_ends_are_no_losses(rng):
    steps = rng.integers(1, 8, (60, 4))
    steps[:, 3] = steps[:, 3].clip(2, 6)
    cells = pd.DataFrame(steps).map(lambda step: f"({step})" + {1: " never", 7: " very often"}.get(step, ""))
    assert_array_equal(read_back(cells.add_prefix("q").to_csv(index=False)).frame, steps)
    beside = cells.add_prefix("q").assign(profit=["(5)", "12", "340"] * 20)
    assert_array_equal(read_back(beside.to_csv(index=False)).frame["profit"], [-5, 12, 340] * 20)


def test_limesurveys_codes_may_be_followed_by_their_questions(rng):
    own = {
        "id. Response ID": range(1, 13),
        "submitdate. Date submitted": "2024-03-01",
        "lastpage. Last page": [2, 3] * 6,
    }
    answers = pd.DataFrame(rng.integers(1, 6, (12, 3)), columns=["Q1. Tea?", "Q2. Coffee?", "Q3. Milk?"])
    assert read_back(pd.DataFrame(own).join(answers).to_csv(index=False)).variables == list(answers.columns)


def test_respondents_with_hashed_ids_and_skipped_questions_are_no_sequence_variants(rng):
    answers = pd.DataFrame(rng.integers(1, 7, (30, 12)), [rng.bytes(16).hex() for _ in range(30)]).add_prefix("q")
    assert len(read_back(answers.mask(rng.random((30, 12)) < 0.6).to_csv(), blanks="gap").labels) == 30


def test_a_cross_beside_plus_and_minus_is_no_tick(rng):
    features = pd.DataFrame(rng.choice(list("+-x"), (8, 5)), NAMES).add_prefix("f")
    assert_array_equal(read_back(features.to_csv(), kind="table").frame, features)
