"""Points on the thresholds of exits and stairs, for people to see and to head for."""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.jit import rule
from ca_evac.plan import Plan
from ca_evac.routing.lines import Ways
from ca_evac.routing.routes import portal_pixels

_APART_M = 0.6


class Signposts(NamedTuple):
    x: Floats
    y: Floats
    pixels: Ints  # the row and column of each, and those of the pixel beyond the threshold


def signposts(plan: Plan) -> Signposts:
    def build() -> Signposts:
        columns = plan.ground.shape[1]
        pairs = np.concatenate([np.column_stack(plan.doorsteps), portal_pixels(plan)])
        pairs = pairs[np.argsort(-plan.clearance.flat[pairs[:, 0]], kind="stable")]
        pixels = np.column_stack([part for side in pairs.T for part in np.divmod(side, columns)])
        square = pixels[:, :2] // round(_APART_M / plan.pitch)
        kinds = np.column_stack([square, plan.exit_at.flat[pairs[:, 1]]])
        pixels = pixels[np.unique(kinds, axis=0, return_index=True)[1]]
        y, x = ((pixels[:, :2].T + 0.5) * plan.pitch).astype(np.float32, "C")
        return Signposts(x, y, pixels)

    return plan.memo(signposts, build)


@rule
def metres_beyond(ways: Ways, posts: Signposts, route: int, post: int) -> float:
    """From a signpost to the outside; infinite if the route does not go on over its threshold."""
    row, column, next_row, next_column = posts.pixels[post]
    beyond = ways.distance[route, next_row, next_column]
    return beyond if beyond < ways.distance[route, row, column] < np.inf else np.inf
