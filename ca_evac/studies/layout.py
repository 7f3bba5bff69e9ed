"""The few facts about a prepared variant that say whether comparing it is fair."""

from dataclasses import dataclass

import numpy as np

from ca_evac.plan import Ground, Plan

SLACK_M2 = 2.0  # corners and pockets that come and go with any change
_SEALED = 0.25  # of the floor that reached an exit before
_WIDTH_SLACK_M = 0.1


@dataclass(frozen=True)
class Layout:
    people: int  # 0 for a scenario that was refused
    served_m2: float
    cut_off_m2: float
    reach_m2: dict[str, float]  # by usable exit, in the plan's order: the floor joined to it
    blocked: list[str]  # exits that nobody can get to
    misfits: list[str]  # a sentence for each exit that did not get the width asked for

    @classmethod
    def of(cls, plan: Plan, people: int) -> "Layout":
        return cls(
            people=int(people),
            served_m2=float(plan.area_m2(Ground.SERVED)),
            cut_off_m2=float(plan.area_m2(Ground.CUT_OFF)),
            reach_m2=_reach(plan),
            blocked=[exit_.name for exit_ in plan.blocked_exits],
            misfits=[
                f"exit {e.name} comes out {e.width_m:.2f} m wide, not {e.wanted_m:.2f} m"
                for e in plan.exits
                if e.wanted_m and abs(e.width_m - e.wanted_m) > _WIDTH_SLACK_M
            ],
        )


def fault(before: Layout, after: Layout, footprint_m2: float) -> str | None:
    """Why a change of geometry, which itself covers or frees `footprint_m2`, cannot be scored.

    People are spread over the floor that reaches an exit. With less or more of it they would
    stand elsewhere, and that could pass for a gain.
    """
    sealed = [name for name in after.blocked if name not in before.blocked]
    sealed += [n for n, m2 in after.reach_m2.items() if m2 < _SEALED * before.reach_m2.get(n, 0)]
    gained = after.served_m2 - before.served_m2
    if sealed:
        return f"it seals exit {sealed[0]}"
    if (cut := after.cut_off_m2 - before.cut_off_m2) > SLACK_M2 / 2:
        return f"it seals off {cut:,.1f} m2 of floor from every exit"
    if gained < -footprint_m2 - SLACK_M2:
        return f"it takes {-gained:.1f} m2 from the floor that reaches an exit"
    if gained > footprint_m2 + SLACK_M2:
        return f"it opens {gained:.1f} m2 of other floor, over which the crowd would be thinned"
    if after.people and after.people != before.people:
        return f"it changes the head count from {before.people:,} to {after.people:,}"
    return next((misfit for misfit in after.misfits if misfit not in before.misfits), None)


def _reach(plan: Plan) -> dict[str, float]:
    rows, columns = np.nonzero(plan.exit_at >= 0)
    last_row, last_column = np.subtract(plan.exit_at.shape, 1)
    beside = np.stack(
        [
            plan.region_at[(rows + r).clip(0, last_row), (columns + c).clip(0, last_column)]
            for r, c in ((0, 1), (0, -1), (1, 0), (-1, 0))
        ]
    )
    served = np.array([r.area_m2 * (r.ground == Ground.SERVED) for r in plan.regions])
    owner = plan.exit_at[rows, columns]
    return {
        exit_.name: float(served[np.unique(beside[:, owner == k])].sum())
        for k, exit_ in enumerate(plan.exits)
    }
