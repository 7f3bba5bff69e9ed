import hashlib
import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from ca_evac.errors import InputError, MissingExtraError
from ca_evac.plan.picture import FLOOR, WALL, read_drawing
from ca_evac.plan.picture.files import open_picture, rgba
from ca_evac.scenario import Reading
from tests.plan.picture.sketch import read


def corner_block():
    image = Image.new("RGB", (96, 64), "white")
    image.paste("black", (0, 0, 32, 16))
    return image


def has_corner_block(drawing):
    return np.array_equal(drawing.roles[::-1] == WALL, ~np.asarray(corner_block().convert("1")))


def write_png(path, size, depth, colour_type, row, key=None):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", *size, depth, colour_type, 0, 0, 0))
    header += chunk(b"tRNS", key) if key else b""
    pixels = chunk(b"IDAT", zlib.compress(b"\0" + row))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))
    return path


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [
        *(("png", mode) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
        *(("tif", mode) for mode in ("1", "CMYK", "F", "I", "LAB")),
        ("jpg", "CMYK"),
        ("bmp", "RGB"),
        ("webp", "RGB"),
    ],
)
def test_formats(tmp_path, suffix, mode):
    drawing = read(corner_block().convert(mode), tmp_path, f"平面.{suffix}", scale=0.1)
    assert has_corner_block(drawing)
    assert drawing.preview[-1, 0].max() < 30 and drawing.preview[0, 0].min() > 225
    assert drawing.sha256 == hashlib.sha256((tmp_path / f"平面.{suffix}").read_bytes()).hexdigest()


@pytest.mark.parametrize(
    ("depth", "colour_type", "row", "key", "grey", "alpha"),
    [
        (16, 0, "4000 c000", None, [64, 192], [255, 255]),
        (16, 0, "4000 4001", "4001", [64, 64], [255, 0]),
        (4, 0, "5f", "0005", [85, 255], [0, 255]),
        (2, 0, "60", "0002", [85, 170], [255, 0]),
        (16, 2, "400040004000 400040004001", "400040004001", [64, 64], [255, 0]),
    ],
)
def test_png_depths_and_colour_keys(tmp_path, depth, colour_type, row, key, grey, alpha):
    key = key and bytes.fromhex(key)
    path = write_png(tmp_path / "a.png", (2, 1), depth, colour_type, bytes.fromhex(row), key)
    with open_picture(path) as picture:
        pixels = rgba(picture.decode())[0]
    assert pixels[:, 0].tolist() == grey and pixels[:, 3].tolist() == alpha


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
def test_exif_rotation(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    corner_block().rotate(90, expand=True).save(path := tmp_path / f"a.{suffix}", exif=exif)
    drawing = read_drawing(Reading(picture=path, width=9.6))
    assert has_corner_block(drawing) and drawing.pixel_m == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (b"", "no picture"), (b"words", "no picture"), (b"%PDF-1", "damaged")],
)
def test_bad_files(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.png.*{cause}"):
        read_drawing(Reading(picture=tmp_path / "bad.png", scale=0.1))


@pytest.mark.parametrize("suffix", ["png", "jpg", "bmp", "tif", "webp"])
def test_a_truncated_file(tmp_path, suffix):
    corner_block().save(path := tmp_path / f"cut.{suffix}")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match=r"cut\..*damaged"):
        read_drawing(Reading(picture=path, scale=0.1))


@pytest.mark.parametrize("side", [13_000, 40_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    path = write_png(tmp_path / "a.png", (side, side), 1, 0, b"")
    with pytest.raises(InputError, match="pixels; the limit"):
        read_drawing(Reading(picture=path, scale=0.01))


def test_a_pdf_page_at_its_drawing_scale(tmp_path, monkeypatch):
    blank, path = Image.new("RGB", (96, 64), "white"), tmp_path / "a.pdf"
    blank.save(path, save_all=True, append_images=[corner_block()], resolution=25.4)  # 1 mm a pixel
    drawing = read_drawing(Reading(picture=path, drawing_scale="1:100", page=2))
    assert drawing.bounds_m == pytest.approx((0, 0, 9.6, 6.4), abs=0.03)
    assert np.sum(drawing.roles == WALL) * drawing.pixel_m**2 == pytest.approx(3.2 * 1.6, rel=0.03)
    assert (read_drawing(Reading(picture=path, width=9.6)).roles == FLOOR).all()
    with pytest.raises(InputError, match="no page 3"):
        read_drawing(Reading(picture=path, width=9.6, page=3))
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingExtraError, match="pdf"):
        read_drawing(Reading(picture=path, width=9.6))


def test_a_ruler_and_a_crop(tmp_path):
    ruler = {"line": (0, 0, 30, 40), "length": 5}
    drawing = read(corner_block(), tmp_path, ruler=ruler, crop=(60, 40, 20, -5))
    assert drawing.bounds_m == pytest.approx((2, 2.4, 6, 6.4))
    assert np.sum(drawing.roles == WALL) == 12 * 16


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "--scale.*--width"),
        ({"scale": 0.001}, "scale.*across"),
        ({"scale": 2.5}, "scale.*no door"),
        ({"drawing_scale": 100}, "needs a PDF"),
        ({"scale": 0.1, "crop": (200, 0, 300, 50)}, "crop"),
    ],
)
def test_bad_scales_and_crops(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        read(corner_block(), tmp_path, **settings)


def test_too_large_an_extent_is_refused_before_decoding(tmp_path):
    path = write_png(tmp_path / "a.png", (1000, 1000), 1, 0, b"")
    with pytest.raises(InputError, match=r"scale.*640,000"):
        read_drawing(Reading(picture=path, scale=1))


def test_a_map_carries_its_scale_until_it_is_resized(tmp_path):
    text, path = PngImagePlugin.PngInfo(), tmp_path / "a.png"
    text.add_text("ca-evac-scale", "0.05 96 64")
    corner_block().save(path, pnginfo=text)
    assert read_drawing(Reading(picture=path)).pixel_m == 0.05
    corner_block().reduce(2).save(path, pnginfo=text, dpi=(300, 300))
    with pytest.raises(InputError, match="--scale"):
        read_drawing(Reading(picture=path))
