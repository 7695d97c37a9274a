"""The early refusal of large files must not catch one that is within the limits."""

import pytest

import mds_core as mds

HEADER, ROWS = "item,w,h,note\n", [f"r{n},{n % 97}.5,{n % 89}.25,ok\n" for n in range(100_000)]


@pytest.mark.parametrize(
    ("at", "line"),
    [(500, 'odd,1.5,2.5,5" disk\n'), (0, 'odd,1.5,2.5,5" disk\n'), (500, "odd,1.5,2.5,ok" + "," * 700 + "\n")],
    ids=["an inch mark", "an inch mark at the top", "empty cells"],
)
def test_one_odd_row_does_not_make_a_table_wide(at, line):
    data = mds.read((HEADER + "".join([*ROWS[:at], line, *ROWS[at:]])).encode())
    assert data.frame.shape == (100_001, 3)


def test_nor_does_a_comment():
    comment = "# left out: " + ", ".join(f"x{n}" for n in range(700)) + "\n"
    assert mds.read((comment + HEADER + "".join(ROWS)).encode()).frame.shape == (100_000, 3)
