from types import SimpleNamespace

import numpy as np
import pytest

from ca_evac.verification.observing import Patches, passing_times


def test_passing_times_lie_between_frames_and_are_missing_for_who_never_passes():
    along = np.array([[0, 0, 0], [1, 4, 0.1], [2, 0, 0.2], [3, 4, 0.3]], float)
    assert passing_times(along, 1.5) == pytest.approx([0.15, 0.0375, np.nan], nan_ok=True)


def test_patches_count_each_stream_its_own_way_and_only_after_the_start():
    patches = Patches([(0, 0, 100, 2)], after_s=2, headings=np.array([1, -1, 1]))
    for _ in range(2):
        for time in np.arange(0, 6, 0.5):
            x = np.array([10 + max(time, 2), 90 - 0.5 * max(time, 2), 200 + 9 * time])
            patches.sample(time, SimpleNamespace(x=x, y=np.ones(3)))
    assert (patches.speed, patches.density) == pytest.approx((0.75, 2 / 200))
