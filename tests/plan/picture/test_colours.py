import numpy as np
import pytest
from PIL import Image, ImageFilter
from scipy import ndimage

from ca_evac.plan.picture import EXIT, FLOOR, START, WALL
from tests.plan.picture.sketch import LOWER, UPPER, Sketch, read, two_rooms


def swatch(colour, columns=20, rows=20, ground="white"):
    image = Image.new("RGB", (100, 80), ground)
    image.paste(colour, (30, 30, 30 + columns, 30 + rows))
    return image


@pytest.mark.parametrize(
    ("colour", "settings", "role"),
    [
        ("#00c800", {}, EXIT),
        ("#267f00", {}, EXIT),
        ("#508cff", {}, START),
        ("#57584f", {}, WALL),
        ("#909090", {}, WALL),
        ("#e0f5e0", {}, FLOOR),
        ("#cdcdcd", {}, FLOOR),
        ("#ff0000", {}, FLOOR),
        ("#ed1c24", {"exit_color": "red"}, EXIT),
        ("#ffb0b0", {"exit_color": "red"}, FLOOR),
        ("#00c800", {"exit_color": "red"}, FLOOR),
        ("#00a2e8", {"exit_color": "#00a2e8"}, EXIT),
        ("#00c800", {"start_color": "green"}, START),
        ("#ff0000", {"exit_color": "red", "colors": {"red": "wall"}}, EXIT),
        ("#cdcdcd", {"colors": {"#cdcdcd": "wall"}}, WALL),
        ("#404040", {"colors": {"#404040": "floor"}}, FLOOR),
        ("#00c800", {"colors": {"#00c800": "wall"}}, WALL),
    ],
)
def test_meaning_of_a_colour(tmp_path, colour, settings, role):
    roles = read(swatch(colour), tmp_path, scale=0.05, **settings).roles
    expected = np.full(roles.shape, FLOOR)
    expected[30:50, 30:50] = role
    assert np.array_equal(roles, expected)


@pytest.mark.parametrize(
    ("colour", "columns", "rows", "scale", "role"),
    [
        ("lime", 10, 1, 0.05, EXIT),
        ("lime", 50, 1, 0.011, EXIT),
        ("lime", 1, 1, 0.8, EXIT),
        ("lime", 4, 4, 0.05, FLOOR),
        ("blue", 8, 8, 0.05, START),
        ("blue", 60, 2, 0.05, FLOOR),
        ("navy", 60, 6, 0.05, WALL),
    ],
)
def test_paint_must_be_large_enough_to_use(tmp_path, colour, columns, rows, scale, role):
    roles = read(swatch(colour, columns, rows), tmp_path, scale=scale).roles
    assert set(np.unique(roles)) == {FLOOR, role}


def test_the_coloured_fringe_of_text_is_no_exit(tmp_path):
    image = swatch("black", 3, 14)
    image.paste("#d08030", (30, 30, 31, 44))
    image.paste("#30a0e0", (32, 30, 33, 44))
    drawing = read(image, tmp_path, scale=0.05, exit_color="#00a2e8")
    assert not np.any(drawing.roles == EXIT) and not drawing.unused_colours


def test_colours_without_a_meaning_are_listed(tmp_path):
    image = swatch("red")
    image.paste("#ffa000", (50, 30, 60, 40))
    image.paste("#cdcdcd", (0, 0, 20, 25))
    unused = read(image, tmp_path, scale=0.1).unused_colours
    assert [each.colour for each in unused] == ["#cdcdcd", "#ff0000", "#ffa000"]
    assert [each.area_m2 for each in unused] == pytest.approx([5, 4, 1])
    assert unused[1].at_m == pytest.approx((4, 4), abs=0.1)


@pytest.mark.parametrize("shift", range(4))
@pytest.mark.parametrize(("name", "blur"), [("plan.jpg", 0), ("plan.webp", 0), ("plan.png", 0.8)])
def test_noise_and_soft_edges_leave_an_exit_in_its_doorway(tmp_path, name, blur, shift):
    image = Image.new("RGB", (120, 80), "white")
    image.paste("black", (0, 40 + shift, 120, 44 + shift))
    image.paste("#00c800", (50 + shift, 40 + shift, 70 + shift, 44 + shift))
    roles = read(image.filter(ImageFilter.GaussianBlur(blur)), tmp_path, name, scale=0.05).roles
    assert abs((roles == EXIT).any(0).sum() - 20) <= 1
    floors = ndimage.label(roles == FLOOR)[0]
    assert floors[0, 0] != floors[-1, 0]
    assert not np.any(roles[: 35 - shift] == WALL) and not np.any(roles[41 - shift :] == WALL)


@pytest.mark.parametrize("grey", ["#808080", "#c0c0c0", "#e0e0e0"])
@pytest.mark.parametrize("name", ["plan.png", "plan.jpg"])
def test_light_grey_walls_are_walls(tmp_path, grey, name):
    sketch = two_rooms(gap=0, style=grey, angle=20, scale=0.04)
    drawing = sketch.read(tmp_path, name)
    assert not sketch.joined(drawing, LOWER, UPPER, 0) and not sketch.leaks(drawing, LOWER)


@pytest.mark.parametrize("ground", ["white", "#d8d8d8", "#f0dcb4", "#508cff"])
@pytest.mark.parametrize("angle", [0, 7, 45])
def test_a_soft_hairline_is_a_wall_on_any_floor(tmp_path, ground, angle):
    sketch = Sketch(4 + 4j, scale=0.05, angle=angle, weight=0.34)
    sketch.box(-0.5 - 0.5j, 4.5 + 4.5j, ground)
    sketch.box(0j, 4 + 4j)
    drawing = sketch.read(tmp_path)
    assert not sketch.leaks(drawing, 2 + 2j)
    assert np.sum(drawing.roles == WALL) * 0.05**2 < 16 * 0.15


def test_a_noisy_grey_page_is_floor(tmp_path):
    page = np.random.default_rng(1).normal(205, 4, (200, 200))
    page[100:104] = 40
    roles = read(Image.fromarray(page.astype(np.uint8)), tmp_path, "scan.jpg", scale=0.05).roles
    assert np.sum(roles == WALL) == 4 * 200


def test_an_inverted_plan_keeps_its_colours_and_transparent_floor(tmp_path):
    image = swatch("white", ground="black").convert("RGBA")
    image.paste("lime", (0, 0, 20, 5))
    image.paste((255, 255, 255, 0), (60, 60, 90, 80))
    roles = read(image, tmp_path, scale=0.05, invert=True).roles
    assert np.bincount(roles.ravel()).tolist() == [7500, 400, 100]


@pytest.mark.parametrize(
    ("colour", "settings"), [("black", {}), ("red", {"colors": {"red": "wall"}})]
)
def test_reducing_loses_no_hairline(tmp_path, colour, settings):
    sketch = Sketch(2 + 2j, scale=0.005, angle=31, soft=False)
    sketch.line(0j, 2 + 0j, 2 + 2j, 2j, 0j, colour=colour)
    drawing = sketch.read(tmp_path, **settings)
    assert drawing.pixel_m == pytest.approx(0.025)
    assert not sketch.leaks(drawing, 1 + 1j)


def test_reducing_does_not_bias_a_doorway(tmp_path):
    errors = []
    for left, width in np.ndindex(5, 5):
        image = Image.new("1", (400, 100), 1)
        image.paste(0, (0, 40, 100 + left, 80))
        image.paste(0, (300 + left + width, 40, 400, 80))
        roles = read(image, tmp_path, scale=0.005).roles
        errors.append(np.sum(roles[8] == FLOOR) * 0.025 - (200 + width) * 0.005)
    assert abs(np.mean(errors)) < 0.003 and np.abs(errors).max() <= 0.025
