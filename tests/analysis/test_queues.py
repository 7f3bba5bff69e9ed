import pytest

import ca_evac
from ca_evac.analysis.queues import find_queues
from ca_evac.scenario.sketch import Sketch, passage, room


def queues(keys, people):
    result = ca_evac.run(**keys, people=people, runs=3, maps=True)
    return find_queues(result.setup, result.runs, result.crowding), result


def test_the_queue_at_an_exit_holds_the_time_that_people_lose(draw):
    (queue,), result = queues(draw(room(8, 5, 1)), 100)
    waited = ca_evac.summary(result)["mean_exit_time_s"] - 3
    assert queue.place.text == "exit E1"
    assert queue.lost_s == pytest.approx(100 * waited, rel=0.1)


def test_a_passage_is_blamed_at_its_mouth(draw):
    sketch = passage(1.0, 5, 8, 6)
    found, _ = queues(draw(sketch), 100)
    assert found[0].place.at == pytest.approx(sketch.place(0, 0), abs=0.7)
    assert found[0].share > 0.8


def test_a_queue_that_backs_through_a_wide_door_belongs_to_the_exit(draw):
    floor = (0, 0, 4, 2), (1, 2, 3, 2.2), (-2, 2.2, 6, 10)
    found, _ = queues(draw(Sketch(floor, ((1.6, -0.2, 2.4, 0),))), 150)
    assert (found[0].place.kind, found[0].share > 0.8) == ("exit", True)


def test_a_few_people_make_no_queue(draw):
    assert queues(draw(room(15, 15, 2)), 5)[0] == []
