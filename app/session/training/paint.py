"""The labels, colours and fonts that every look is drawn with."""

import random
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

EMPTY, SOLID, CRACKED, OTHER = 0, 8, 9, 10
PITCH = 64
"""A cell's side as drawn. The canvas has half a cell more on each side."""
Colour = tuple[int, int, int]
Point = tuple[float, float]

SYMBOL_FONTS = ("D050000L", "StandardSymbols", "Z003", "Math", "Hairline", "Thin")
FONTS = [
    path
    for path in sorted(Path("/usr/share/fonts").rglob("*.[ot]tf"))
    if not any(name in path.name for name in SYMBOL_FONTS)
    and not any(slant in path.name for slant in ("Italic", "Oblique"))
]


@cache
def glyph(font: Path, text: str) -> Image.Image:
    mask = Image.new("L", (100 * len(text) + 40, 160))
    ImageDraw.Draw(mask).text((20, 10), text, 255, ImageFont.truetype(font, 90))
    return mask.crop(mask.getbbox())


def lightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def blend(colour: Colour, other: Colour, part: float) -> Colour:
    red, green, blue = (round(own + part * (theirs - own)) for own, theirs in zip(colour, other))
    return red, green, blue


def any_colour() -> Colour:
    vivid = (random.randrange(256), random.randrange(256), random.randrange(256))
    if random.random() < 0.3:
        vivid = (
            random.choice([0, 255, vivid[0]]),
            random.choice([0, 255, vivid[1]]),
            random.choice([0, 255]),
        )
    return blend(vivid, random.choice([(0, 0, 0), (255, 255, 255)]), random.choice([0, 0, 0.3, 0.7, 0.95]))


def any_gray() -> Colour:
    level = random.choice([random.randrange(70, 256), 250])
    return blend((level, level, level), any_colour(), 0.12 * random.random())


def apart_from(colour: Colour, least: float, is_gray: bool = False) -> Colour:
    while True:
        other = any_gray() if is_gray else any_colour()
        if abs(lightness(other) - lightness(colour)) > least:
            return other
