"""The results of the papers that the models and the behaviours come from."""

from ca_evac.verification.cases import Suite
from ca_evac.verification.papers import crowds, doors, routes, smoke, stairs

SUITE = Suite(
    "Source papers",
    "The papers' full parameters are lost, so each criterion is the shape of a result: a minimum, "
    "a threshold or an ordering. Intervals are 95% intervals of the mean over runs.",
    [*doors.CASES, *routes.CASES, *smoke.CASES, *crowds.CASES, *stairs.CASES],
    rank=4,
)
