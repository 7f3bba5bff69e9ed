import pytest

import ca_evac
from ca_evac.analysis.hand import hand_calculation
from ca_evac.scenario.sketch import Sketch, passage, room


def by_hand(keys, **settings):
    result = ca_evac.run(**keys, runs=4, **settings)
    return hand_calculation(result.setup, result.runs)


def test_one_door_gives_the_textbook_figures(draw):
    hand = by_hand(draw(room(8, 5, 1)), people=100)
    assert hand.sfpe.time_s == pytest.approx(100 / 0.91 + 0.5, abs=0.5)
    assert hand.togawa.time_s == pytest.approx(100 / 1.3 + 0.5, abs=0.5)
    assert (hand.sfpe.place.text, hand.sfpe.controlled_by, hand.beyond) == ("exit E1", "queue", ())


@pytest.mark.parametrize("angle", [0, 17, 45, 70])
def test_an_inner_door_controls_a_wide_exit(draw, angle):
    sketch = passage(1.0, 0.2, 8, 6, angle=angle)
    sfpe = by_hand(draw(sketch, 0.025), people=100).sfpe
    assert (sfpe.place.kind, sfpe.people) == ("doorway", pytest.approx(100, abs=1))
    assert sfpe.place.at == pytest.approx(sketch.place(0, -0.1), abs=0.3)
    assert sfpe.capacity_per_s == pytest.approx(0.91, rel=0.07)


def test_a_crowd_takes_both_sides_of_a_pillar(draw):
    corridor = Sketch(
        ((0, 0, 20, 3),), ((20, 0, 20.2, 3),), ((0, 0, 10, 3),), ((14, 0.8, 14.6, 1.4),)
    )
    hand = by_hand(draw(corridor), people=100)
    assert (hand.sfpe.place.kind, hand.sfpe.people) == ("gaps", pytest.approx(100))
    assert hand.sfpe.place.width_m == pytest.approx(2.4, abs=0.1)
    assert "Obstacles" in " ".join(hand.beyond)


@pytest.mark.parametrize(("speed", "walked"), [(1.5, 1.199), (0.5, 0.5)])
def test_a_lone_walker_needs_the_wait_and_the_walk(draw, speed, walked):
    corridor = Sketch(((0, 0, 41, 2),), ((41, 0, 41.2, 2),), ((0.5, 0.5, 1.5, 1.5),))
    hand = by_hand(draw(corridor), people=1, speed=speed, pre_movement=30)
    assert hand.sfpe.time_s == pytest.approx(30 + 40 / walked, abs=1.5)


def test_there_is_no_figure_if_someone_has_no_way_out(draw):
    floor = (0, 0, 5, 5), (6, 0, 9, 5)
    hand = by_hand(draw(Sketch(floor, ((2, -0.2, 3, 0),), floor)), people=30)
    assert (hand.sfpe, hand.togawa) == (None, None)
