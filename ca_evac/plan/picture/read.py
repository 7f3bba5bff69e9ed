"""From a file to a `Drawing`."""

import numpy as np
from PIL import ImageColor

from ca_evac.plan.picture.drawing import EXIT, FLOOR, START, WALL, Drawing
from ca_evac.plan.picture.files import open_picture, rgba
from ca_evac.plan.picture.framing import window
from ca_evac.scenario import Reading


def read_drawing(reading: Reading) -> Drawing:
    """Read the picture, and give each of its pixels a role."""
    with open_picture(reading.picture, reading.page) as picture:
        part = window(reading, picture)
        pixels = rgba(picture.decode().crop((part.left, part.top, part.right, part.bottom)))[::-1]
    rgb = np.where(pixels[..., 3:] < 128, 255, pixels[..., :3]).astype(np.int16)
    r, g, b = np.moveaxis(rgb, -1, 0)
    roles = np.where((rgb.max(-1) < 160) != reading.invert, WALL, FLOOR).astype(np.uint8)
    if not reading.exit_color:
        roles[(g > r + 50) & (g > b + 50)] = EXIT
    if not reading.start_color:
        roles[(b > r + 50) & (b > g + 50)] = START
    meanings = {"floor": FLOOR, "wall": WALL, "exit": EXIT, "start": START}
    given = (*reading.colors, (reading.start_color, "start"), (reading.exit_color, "exit"))
    for colour, meaning in given:
        if colour:
            roles[np.abs(rgb - ImageColor.getrgb(colour)[:3]).max(-1) < 40] = meanings[meaning]
    step = -(-max(roles.shape) // 2000)
    preview = rgb[::step, ::step].astype(np.uint8)
    cleaned = np.zeros(roles.shape, bool)
    return Drawing(
        part.frame, roles, cleaned, part.frame.scale, part.origin_m, preview, (), picture.sha256
    )
