import pytest
from hypothesis import HealthCheck, settings

from ca_evac.scenario.sketch import Sketch

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def draw(tmp_path):
    """Saves a sketch, and returns the scenario keys that read it."""
    count = iter(range(10**6))

    def save(sketch: Sketch, scale=0.05, **options):
        path = tmp_path / f"plan{next(count)}.png"
        sketch.image(scale, **options).save(path)
        return {"source": path, "scale": scale}

    return save


@pytest.fixture
def storeys(draw):
    """Scenario keys for rooms of 10 m by 6 m, one above the other, with a stair between each two.

    `exits` are the levels that have one. Level 0 is "Ground", the main floor.
    """

    def build(levels=(0, 1), exits=(0,), width=1.2, **stair):
        def picture(level):
            return draw(Sketch(((0, 0, 10, 6),), ((10, 2, 10.2, 4),) * (level in exits)))

        def name(level):
            return f"Level {level}" if level else "Ground"

        def end(level, x):
            return {"floor": name(level), "line": [x, 1, x + width, 1], "units": "m"}

        floors = [
            {"name": name(k), "picture": picture(k)["source"], "scale": 0.05} for k in levels if k
        ]
        stairs = [
            {"name": f"Stair {k}", "top": end(k, 2), "bottom": end(k - 1, 2.2 + width)} | stair
            for k in levels[1:]
        ]
        return picture(0) | {"floors": floors, "stairs": stairs}

    return build
