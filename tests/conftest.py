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
