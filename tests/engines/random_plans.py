"""Random buildings: a row of rooms with random doors, cracks, clutter and angle."""

from hypothesis import strategies as st

from ca_evac.scenario.sketch import Sketch


def metres(low, high):
    return st.integers(round(low * 20), round(high * 20)).map(lambda steps: steps / 20)


@st.composite
def buildings(draw, sealed=True, clutter=True):
    """The exit is in the first room's west wall. With `sealed`, some doors are mere cracks."""
    depth, exit_m = draw(metres(4, 7)), draw(metres(0.8, 2))
    low = draw(metres(0.3, depth - exit_m - 0.3))
    floor, starts, blocks, left = [], [], [], 0.0
    for _ in range(draw(st.integers(1, 3))):
        right = left + draw(metres(4, 6))
        floor.append((left, 0, right, depth))
        starts.append(floor[-1])
        if clutter and draw(st.booleans()):
            x, y = left + draw(metres(1.2, 2)), draw(metres(0, depth - 2.5))
            blocks.append((x, y, x + draw(metres(0.1, 0.8)), y + draw(metres(0.1, 1.5))))
        if left:
            door = draw(metres(0.7, 1.6) | metres(0.05, 0.2) if sealed else metres(0.7, 1.6))
            y = draw(metres(0, depth - door))
            floor.append((left - 0.5, y, left, y + door))
        left = right + draw(metres(0.1, 0.4))
    exits = ((-0.2, low, 0, low + exit_m),)
    angle = draw(st.sampled_from([0, 45]) | st.integers(0, 359))
    return Sketch(tuple(floor), exits, tuple(starts), tuple(blocks), angle)
