"""From a file to a `Drawing`."""

import numpy as np

from ca_evac.plan.picture.bands import find_bands
from ca_evac.plan.picture.border import find_border
from ca_evac.plan.picture.cleaning import clean
from ca_evac.plan.picture.drawing import WALL, Drawing
from ca_evac.plan.picture.files import open_picture
from ca_evac.plan.picture.framing import window
from ca_evac.plan.picture.ink import DARK_SHARE, find_ink, paper_tone
from ca_evac.plan.picture.paint import close_jambs, find_paint
from ca_evac.plan.picture.palette import palette
from ca_evac.plan.picture.reducing import preview, sample
from ca_evac.plan.picture.unused import unused_colours
from ca_evac.scenario import Reading


def read_drawing(reading: Reading) -> Drawing:
    """Read the picture, and give each of its pixels a role. Bad input raises `InputError`."""
    with open_picture(reading.picture, reading.page) as picture:
        part = window(reading, picture)
        samples = sample(picture.decode(), part, reading.invert)
    sha256, pixel_m = picture.sha256, part.pixel_m
    del picture  # and the decoded original with it

    painted, daubs = find_paint(samples, palette(reading), pixel_m, reading.invert)
    paper = paper_tone(samples.tone)
    ink = find_ink(samples, painted, paper, pixel_m)
    unused = unused_colours(samples, painted.mask, ink, paper, part)
    roles, small_copy = painted.roles, preview(samples)
    np.putmask(roles, ink, WALL)
    dark = samples.tone <= int(DARK_SHARE * paper)
    bands = find_bands(daubs, ink, dark, samples, part)
    del samples, painted, daubs, ink

    untouched = np.zeros((2, *roles.shape), bool)
    cleaned, shut = clean(roles, dark, pixel_m) if reading.clean else untouched
    close_jambs(roles, pixel_m)
    border = find_border((roles == WALL) & ~shut, pixel_m) if reading.clean else None
    return Drawing(
        frame=part.frame,
        roles=roles,
        cleaned=cleaned,
        pixel_m=pixel_m,
        origin_m=part.origin_m,
        preview=small_copy,
        unused_colours=unused,
        sha256=sha256,
        shut=shut,
        border=border,
        bands=bands,
    )
