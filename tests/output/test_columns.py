import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ca_evac.output.columns import joined, numbers, words


@given(st.lists(st.integers(-(10**11), 10**11), min_size=1))
def test_numbers_read_as_python_writes_them(thousandths):
    values = np.array(thousandths)
    text = joined([numbers(values), numbers(values / 1000, 3)], b" ", b"\n").decode()
    assert text == "".join(f"{value} {value / 1000:.3f}\n" for value in thousandths)


def test_what_is_missing_is_left_empty():
    columns = [words(["Tür", ""], np.array([0, -1])), numbers(np.array([0.9996, np.nan]), 3)]
    assert joined(columns, b",", b";").decode() == "Tür,1.000;,;"
