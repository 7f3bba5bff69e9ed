"""How often the automaton does each thing, against the formulas of Jiang and Ji.

Each test lays the same small situation out many times in a large room, and runs one tick.
"""

from dataclasses import replace

import numpy as np
import pytest

from ca_evac import load
from ca_evac.engines import People
from ca_evac.engines.ca import step
from ca_evac.engines.ca.state import WALKING, WALL
from ca_evac.plan.lattice import cells_at, lattice
from ca_evac.scenario.sketch import Sketch
from ca_evac.studies.preparation import inspect, set_up
from tests.engines.paths import crowd_of

SPEED, TRIALS = 1.5, 12
EAST, NORTH, WEST, SOUTH = 0, 2, 4, 6
NO_RULES = {"hardness": 0.0, "wall_hardness": 0.0, "friction": 0.0, "wall_friction": 0.0}


def sigmoid(hardness, speed):
    return (1 - np.exp(-hardness * speed)) / (1 + np.exp(-hardness * speed))


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    """A room whose whole east wall is the exit, and the cells at the middle of each site."""
    path = tmp_path_factory.mktemp("rules") / "hall.png"
    Sketch(((0, 0, 44, 44),), ((44, 0, 44.2, 44),)).image(0.1).save(path)
    setup = set_up(inspect(load(path, scale=0.1, people=1, calibration="paper", seed=0)))
    x, y = np.mgrid[3:42:2.0, 3:42:2.0].reshape(2, -1)
    return setup, cells_at(lattice(setup.plan), x, y)


def one_tick(hall, movers, still=(), walls=(), oncoming=(), aimed=True, **rules):
    """Where the movers are after a tick, by trial, mover and site. Places are links from a site."""
    setup, sites = hall
    links = lattice(setup.plan).links
    engine = replace(setup.engine, parameters=setup.engine.parameters._replace(**NO_RULES | rules))
    cell = np.concatenate([links[sites, k] for k in (*movers, *still, *oncoming)])
    walking = np.arange(len(cell)) < len(movers) * len(sites)
    same = np.zeros(len(cell))
    after = []
    for trial in range(TRIALS):
        crowd = replace(
            crowd_of(setup, len(cell), 8 * trial),
            cell=cell,
            speed=same + SPEED,
            start_time=np.where(walking, 0.0, 100.0),
        )
        automaton = engine.start(crowd, People.of(crowd, crowd.aim)).automaton._replace(mixed=False)
        for k in movers if aimed else ():
            choices, own = automaton.grid.choices[0], links[sites, k]
            choices["target"][own], choices["way"][own] = sites[:, None], (k + 4) % 8
            choices["weight"][own] = 1e9
        for k in walls:
            automaton.cells["shows"][links[sites, k]] = WALL
        for k in oncoming:
            automaton.cells["shows"][links[sites, k]] = WALKING + WEST
        step.advance(automaton, 1)
        after.append(automaton.walkers["cell"][walking].reshape(len(movers), -1))
    return np.array(after)


def as_often_as(happened, chance):
    count = np.size(happened)
    return abs(np.mean(happened) - chance) <= 4 * np.sqrt(chance * (1 - chance) / count) + 1e-9


def test_cells_are_chosen_by_their_attraction(hall):
    k_s = 0.5
    links = lattice(hall[0].plan).links
    start = links[hall[1], WEST]
    after = one_tick(hall, [WEST], aimed=False, attraction=k_s)[:, 0]
    weights = {k: np.exp(k_s * 0.4 * np.cos(k * np.pi / 4)) for k in (0, 1, 2, 6, 7)}
    total = 1 + sum(weights.values())
    for k, weight in weights.items():
        assert as_often_as(after == links[start, k], weight / total)
    assert as_often_as(after == start, 1 / total)


@pytest.mark.parametrize("count", range(2, 9))
def test_each_of_m_rivals_wins_equally_often_or_nobody_does(hall, count):
    hardness, movers = 0.3, list(range(count))
    won = one_tick(hall, movers, hardness=hardness) == hall[1]
    assert won.sum(1).max() == 1
    for k in movers:
        ahead = sigmoid(hardness, SPEED) if (k + 4) % 8 in movers else 0
        assert as_often_as(won[:, k], (1 - sigmoid(hardness, 2 * SPEED)) / count * (1 - ahead))


@pytest.mark.parametrize(
    ("around", "chance"),
    [
        ({}, 1.0),
        ({"still": [EAST]}, 1 - sigmoid(0.4, SPEED)),
        ({"walls": [EAST]}, 1 - sigmoid(0.9, SPEED)),
        ({"still": [NORTH]}, 1 - 0.1 * SPEED),
        ({"oncoming": [SOUTH]}, 1 - 0.1 * 2 * SPEED),
        ({"walls": [NORTH, SOUTH]}, (1 - 0.2 * SPEED) ** 2),
        ({"still": [EAST], "walls": [SOUTH]}, (1 - sigmoid(0.4, SPEED)) * (1 - 0.2 * SPEED)),
    ],
)
def test_repulsion_ahead_and_friction_beside_multiply(hall, around, chance):
    rules = {"hardness": 0.4, "wall_hardness": 0.9, "friction": 0.1, "wall_friction": 0.2}
    assert as_often_as(one_tick(hall, [WEST], **around, **rules) == hall[1], chance)


def test_repulsion_acts_on_diagonal_steps_too(hall):
    after = one_tick(hall, [5], still=[1], hardness=0.4)
    assert as_often_as(after == hall[1], 1 - sigmoid(0.4, SPEED))


def test_the_chance_of_moving_stays_above_zero(hall):
    after = one_tick(hall, [WEST], walls=[EAST, NORTH], wall_hardness=50.0, wall_friction=5.0)
    assert as_often_as(after == hall[1], 0.02)
