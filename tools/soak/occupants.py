"""Random crowds, habits and behaviours for a building."""

from typing import Any, get_args

from ca_evac.scenario.occupants import Profile
from tools.soak.buildings import Building, Keys, Random, sometimes

AMPLE_S = 1200  # for any of these buildings to empty


def occupants(random: Random, building: Building) -> Keys:
    """The scenario keys that do not depend on how the building is drawn."""
    model, floors = _one_of(random, "ca", "sfm"), [storey.name for storey in building.storeys]
    rooms = sum(len(storey.sketch.starts) for storey in building.storeys)
    crowd: Keys = {"people": int(random.integers(1, 20 * rooms))}
    if random.random() < 0.3:
        crowd = {"groups": [_group(random, building, k) for k in range(random.integers(1, 4))]}
    return {
        "model": model,
        "calibration": _one_of(random, "design", "design", "design", "lab", "lab", "paper"),
        "seed": int(random.integers(1000)),
        "time_limit": AMPLE_S,
        **crowd,
        **_habits(random, building),
        **sometimes(
            random,
            speed=(0.2, random.uniform(0.4, 7)),
            phases=(0.08, [{"area": _one_of(random, *floors), "time": random.uniform(0, 20)}]),
            behaviour=(0.35, _behaviour(random, model)),
            detection=(0.5, random.uniform(0, 60)),
            aset=(0.5, random.uniform(10, 200)),
            time_limit=(0.08, random.uniform(1, 20)),
        ),
    }


def _one_of(random: Random, *options: Any) -> Any:
    return options[random.integers(len(options))]


def _habits(random: Random, building: Building) -> Keys:
    spread = {"distribution": "uniform", "min": 0, "max": 40}
    skewed = {"distribution": "log-normal", "median": 10, "sigma": 0.5}
    shares = {name: random.uniform(0.1, 1) for name in building.exit_names}
    choice = _one_of(random, *[{}] * 5, {"exit_choice": "quickest"}, {"shares": shares})
    return choice | sometimes(
        random,
        profile=(0.3, _one_of(random, *get_args(Profile))),
        pre_movement=(0.25, _one_of(random, 0, 5, spread, spread, skewed)),
    )


def _group(random: Random, building: Building, number: int) -> Keys:
    habits = _habits(random, building)
    return {"name": f"Group {number}", "people": int(random.integers(1, 12)), **habits} | sometimes(
        random,
        area=(0.6, _one_of(random, *building.storeys).name),
        speed=(0.2, random.uniform(0.3, 3)),
        stair_speed=(0.1, random.uniform(0.3, 1, 2).tolist()),
        size=(0.15, random.uniform(0.5, 2)),
        avoid_stairs=(0.05, True),
        exits=(0.25 * ("shares" not in habits), [_one_of(random, *building.exit_names)]),
    )


def _behaviour(random: Random, model: str) -> Keys:
    forces = model == "sfm"
    groups = {"share": random.uniform(0.1, 1), "size": int(random.integers(2, 7)), "wait": 20}
    finding = [{}, {}, {"visibility": random.uniform(2, 10)}, {"route": "graph"}][: 3 + forces]
    return _one_of(random, *finding) | sometimes(
        random,
        patience=(0.3, random.uniform(1, 20)),
        panic=(0.3, _one_of(random, "varying", random.uniform(0, 1))),
        max_speed=(0.2, random.uniform(1, 6)),
        small_groups=(0.3, groups),
        danger_tolerance=(0.2, random.uniform(0, 1)),
        field_of_view=(0.2, random.uniform(30, 360)),
        relaxation=(0.15 * forces, random.uniform(0.1, 1)),
        pressure=(0.1 * forces, True),
    )
