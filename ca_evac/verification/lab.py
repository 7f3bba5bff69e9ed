"""What a case works with: pictures, ordinary scenarios and their runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.engines import Recorder, Run, Setup, simulate
from ca_evac.errors import CaEvacError
from ca_evac.scenario import Model
from ca_evac.scenario.sketch import Sketch
from ca_evac.studies.preparation import inspect, set_up
from ca_evac.verification.measures import SCALE, scenario_of
from ca_evac.verification.observing import Film


class UnmeasurableError(CaEvacError):
    """The runs do not give what was to be measured. The case fails with this message."""


@dataclass(eq=False)
class Lab:
    """One case on one model."""

    model: Model
    folder: Path
    cancel: Event = field(default_factory=Event)
    shown: Setup | None = None  # in the report; the first that was prepared, unless the case says

    def floor(self, name: str, sketch: Sketch) -> dict[str, Any]:
        """An entry for a scenario's `floors`."""
        picture = scenario_of(sketch, self.folder).picture
        return {"name": name, "picture": picture, "scale": SCALE}

    def prepare(self, sketch: Sketch, scale: float = SCALE, **settings: Any) -> Setup:
        """Draw a sketch and read it as a user's picture. `settings` are scenario keys."""
        scenario = scenario_of(sketch, self.folder, scale, model=self.model, **settings)
        setup = set_up(inspect(scenario))
        self.shown = self.shown or setup
        return setup

    def vary(self, setup: Setup, **changes: Any) -> Setup:
        """With other settings. The picture is read again only if they change the building."""
        scenario = setup.scenario.replace(**changes)
        same = scenario.building == setup.scenario.building
        return set_up(inspect(scenario, setup.plan if same else None))

    def run(
        self, setup: Setup, number: int = 0, recorders: Sequence[Recorder] = (), whole: bool = True
    ) -> Run:
        """A `whole` run fails the case unless everybody gets out."""
        run = simulate(setup, number, recorders, self.cancel)
        if whole and run.ending != "empty":
            raise UnmeasurableError(
                f"{len(run.stayed_at)} of {setup.people} stayed inside ({run.ending})"
            )
        return run

    def runs(self, setup: Setup, count: int, recorders: Sequence[Recorder] = ()) -> list[Run]:
        return [self.run(setup, number, recorders) for number in range(count)]

    def paths(self, setup: Setup, count: int) -> Iterator[tuple[Run, Floats]]:
        """Whole runs, each with everybody's place as x + iy, by frame and person."""
        for number in range(count):
            run = self.run(setup, number, [film := Film()])
            yield run, np.array(film.frames)

    def mean_time(self, setup: Setup, count: int) -> float:
        """Of the last person's exit."""
        return float(np.mean([run.exit_time.max() for run in self.runs(setup, count)]))
