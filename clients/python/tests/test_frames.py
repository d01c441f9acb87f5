"""A frame gives the distance, or the error, of the file that it was read from."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crvsim

POINTS = np.array([[0.5, 1.25], [3.5, 0.125], [2.25, 7.5]])
ROWS = "0.5,1.25\n3.5,0.125\n2.25,7.5\n"


@pytest.mark.parametrize(
    ("content", "reading"),
    [
        (("x,y\n" + ROWS).replace("\n", "\r\n").encode("utf-8-sig"), {}),
        (("x,y\n" + ROWS).replace(",", "\t").encode("utf-16"), {"sep": "\t", "encoding": "utf-16"}),
        (("x,y\n" + ROWS).replace(",", ";").replace(".", ",").encode(), {"sep": ";"}),
        (b'"","x","y"\n"a",0.5,1.25\n"b",3.5,0.125\n"c",2.25,7.5\n', {"index_col": 0}),
        (b'"","x","y"\n"1",0.5,1.25\n"2",3.5,0.125\n"3",2.25,7.5\n', {}),
        (b"lp__,x,y\n# Adaptation terminated\n-1.5,0.5,1.25\n-2,3.5,0.125\n-3,2.25,7.5\n", {"comment": "#"}),
        (b'x,site,y\n0.5,"a, ""b""",1.25\n3.5,c,0.125\n2.25,d,7.5\n', {}),
        (ROWS.encode(), {"header": None, "dtype": str}),
    ],
)
def test_frames_as_programs_save_them(content, reading):
    Path("first.csv").write_bytes(content)
    assert crvsim.wasserstein(pd.read_csv("first.csv", **reading), POINTS).distance == 0


@pytest.mark.parametrize("cell", ["?", "oops", "12%", "1.2.3", "#DIV/0!"])
def test_a_bad_cell_gives_the_error_of_the_file(cell):
    Path("first.csv").write_text(f"x,y\n0.5,1.25\n3.5,{cell}\n2.25,7.5\n")
    with pytest.raises(crvsim.Error, match="row 2") as of_file:
        crvsim.wasserstein("first.csv", POINTS)
    with pytest.raises(crvsim.Error, match=f"^{re.escape(str(of_file.value))}$"):
        crvsim.wasserstein(pd.read_csv("first.csv"), POINTS)


def test_a_row_named_as_a_total_is_no_point():
    frame = pd.DataFrame([*POINTS, [6.3, 8.9]], index=["a", "b", "c", "Total"], columns=["x", "y"])
    with pytest.raises(crvsim.Error, match="footer="):
        crvsim.wasserstein(frame, POINTS)
    assert crvsim.wasserstein(frame, POINTS, footer=True, other_footer=False, columns=[1, 2]).distance == 0


def test_numbers_go_as_binary_and_text_keeps_every_digit():
    x = np.random.default_rng(1).gamma(0.1, size=(50, 2))
    frame = pd.DataFrame(x, columns=["x", "y"])
    result = crvsim.wasserstein(frame, frame.assign(site="a"), other_weights=np.ones(50))
    assert (result.file, result.other_file, result.distance) == ("first.npy", "second.csv", 0)
