import numpy as np
import pytest
from scipy import stats

from ca_evac.analysis.statistics import difference, spread


def test_the_mean_and_the_difference_have_students_intervals():
    a, b = np.random.default_rng(1).normal(100, 5, (2, 30))
    one, paired = spread(a), difference(a, b)
    assert (one.mean_low, one.mean_high) == pytest.approx(
        stats.ttest_1samp(a, 0).confidence_interval()
    )
    assert (paired.low, paired.high) == pytest.approx(stats.ttest_rel(b, a).confidence_interval())


def test_the_percentiles_interval_holds_the_true_one_in_95_of_100():
    true = stats.lognorm.ppf(0.95, 0.5)
    found = map(spread, np.random.default_rng(2).lognormal(0, 0.5, (1000, 100)))
    assert 0.95 <= np.mean([s.p95_low <= true <= s.p95_high for s in found]) < 1


def test_it_takes_72_runs_to_bound_the_percentile():
    assert spread(np.arange(71.0)).p95_high is None
    assert spread(np.arange(72.0)).p95_high == 71


def test_the_percentile_is_rounded_up():
    assert spread(np.arange(10.0)).p95 == 9


def test_a_single_run_claims_no_certainty():
    assert spread(np.array([5.0])).mean_low is None
    assert not difference(np.array([5.0]), np.array([50.0])).detectable
