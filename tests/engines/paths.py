import numpy as np
from PIL import Image

from ca_evac.crowd import draw_crowd, populate


def crowd_of(setup, people, run):
    scenario = setup.scenario.replace(people=people)
    return draw_crowd(scenario, setup.plan, populate(scenario, setup.plan), run)


def crosses_a_wall(result):
    """Whether any step of the typical run touches a black pixel of the picture itself."""
    black = np.array(Image.open(result.scenario.picture).convert("L"))[::-1] == 0
    paths = result.trajectories()
    same = paths.person[1:] == paths.person[:-1]
    for part in np.linspace(0, 1, 12):
        x, y = ((v[:-1] + part * np.diff(v))[same] for v in (paths.x, paths.y))
        row, column = (np.array([y, x]) / result.scenario.scale).astype(int)
        if black[row, column].any():
            return True
    return False
