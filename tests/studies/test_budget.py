import numpy as np
import pytest

from ca_evac import InputError, Scenario
from ca_evac.analysis.statistics import difference
from ca_evac.studies.budget import Budget, runs_wanted


@pytest.mark.parametrize("stage", ["screen", "verdict"])
@pytest.mark.parametrize("sd", [0.5, 1.0, 1.5, 4.0])
def test_stopping_early_keeps_false_verdicts_at_five_percent(stage, sd):
    budget, chance = Budget(), np.random.default_rng(1)
    first, most = budget.limits(Scenario(picture="a.png"), 100, stage)
    false = 0
    for a, b in 100 + sd * chance.gumbel(size=(2000, 2, most)) / 1.28:
        count, wanted = 0, first
        while wanted > count:
            count = wanted
            found = difference(a[:count], b[:count])
            wanted = runs_wanted(count, budget.looseness(found, a[:count].mean(), stage), most)
        false += found.detectable
    assert 0.035 < false / 2000 < 0.068


def test_stated_runs_are_exact_and_large_crowds_get_fewer():
    scenario = Scenario(picture="a.png")
    assert Budget().limits(scenario.replace(runs=7), 100, "verdict") == (7, 7)
    assert Budget(max_runs=10).limits(scenario, 100, "verdict") == (10, 10)
    assert Budget().limits(scenario, 100_000, "verdict")[1] < 32


@pytest.mark.parametrize("given", [{"precision": 0}, {"precision": np.nan}, {"max_runs": 1}])
def test_an_impossible_budget_is_refused(given):
    with pytest.raises(InputError):
        Budget(**given)
