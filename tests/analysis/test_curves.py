from types import SimpleNamespace

import numpy as np
import pytest

from ca_evac.analysis.curves import curve, curve_distance


def runs(*times):
    return [SimpleNamespace(exit_time=np.array(each, float)) for each in times]


def test_whoever_stays_inside_is_never_counted_out():
    found = curve(runs([10, np.nan, 2], [np.nan] * 3, [1, np.nan, 9]))
    assert (found.median[0], found.median[-1], found.high.max()) == (0, 2, 2)


def test_the_distance_is_taken_in_order_of_leaving():
    found = curve_distance(runs([4, 3]), runs([3, 2], [2, 3]))
    assert (found.largest_gap_s, found.relative) == (-1, pytest.approx(2**0.5 / 5))
