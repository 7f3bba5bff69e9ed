"""Crowds at openings, beside those of the laboratory."""

import numpy as np

from ca_evac.scenario.sketch import passage
from ca_evac.verification import data
from ca_evac.verification.cases import Outcome, Plot, Series
from ca_evac.verification.lab import Lab
from ca_evac.verification.measures import flow
from ca_evac.verification.observing import passing_times

_RUNS = 8
_FLOW_TOLERANCE, _TIME_TOLERANCE = 0.12, 0.15
_HERMES_PEOPLE, _HERMES_PER_M2 = 348, 3


def flows(lab: Lab, series: data.Bottlenecks) -> Outcome:
    widths, real = list(series.flows), list(series.flows.values())
    setups = (
        lab.prepare(series.sketch(width), people=series.people, calibration="lab")
        for width in widths
    )
    ours = np.array([flow(lab.runs(setup, _RUNS)) for setup in setups])
    errors = ours / real - 1
    mean, worst = np.abs(errors).mean(), np.abs(errors).argmax()
    lines = [Series("", widths, ours)], [Series(series.source, widths, real)]
    return Outcome(
        f"mean error {mean:.1%}, at worst {errors[worst]:+.0%} at {widths[worst]} m",
        mean <= _FLOW_TOLERANCE,
        [Plot("Width (m)", "Flow (persons/s)", *lines)],
    )


def curve(lab: Lab, width_m: float) -> Outcome:
    sketch = passage(width_m, 1, 20, 11)
    radius, turn = np.sqrt(2 * _HERMES_PEOPLE / _HERMES_PER_M2 / np.pi), np.linspace(0, np.pi, 33)
    half_disc = [sketch.place(radius * np.cos(a), radius * np.sin(a)) for a in turn]
    setup = lab.prepare(
        sketch,
        areas=[{"name": "waiting", "polygon": half_disc, "units": "m"}],
        groups=[{"name": "crowd", "area": "waiting", "people": _HERMES_PEOPLE}],
        calibration="lab",
    )
    real, gap = np.array(data.HERMES_CURVES[width_m]), sketch.place(0, -0.5)[1]
    parts = np.linspace(0, 1, len(real))
    crossings = [passing_times(-at.imag, -gap) for _, at in lab.paths(setup, _RUNS)]
    ours = np.mean([np.quantile(times - times.min(), parts) for times in crossings], axis=0)
    errors, through = ours[3::3] / real[3::3] - 1, parts * _HERMES_PEOPLE
    lines = [Series("", ours, through)], [Series("Liao et al. 2014", real, through)]
    return Outcome(
        ", ".join(f"{error:+.0%}" for error in errors),
        np.abs(errors).max() <= _TIME_TOLERANCE,
        [Plot("Time from the first person (s)", "People through the gap", *lines)],
    )
