"""Draws a disc as a sprite of a few pixels."""

import math
import random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from paint import CRACKED, FONTS, SOLID, Colour, apart_from, blend, glyph

STROKES = {
    1: [["20 24"], ["11 20 24"], ["11 20 24", "14 34"], ["10 20 24", "04 44"]],
    2: [["00 40 42 02 04 44"], ["01 10 30 41 04 44"], ["00 30 41 32 12 03 04 44"]],
    3: [["00 40 44 04", "12 42"], ["00 40 44 04", "02 42"], ["00 30 41 32 43 34 04", "12 32"]],
    4: [["00 02 42", "40 44"], ["00 03 43", "30 34"], ["34 30 03 43"]],
    5: [["40 00 02 42 44 04"], ["40 00 02 32 43 34 04"]],
    6: [["40 00 04 44 42 02"], ["00 04 44 42 02"], ["30 10 01 03 14 34 43 32 02"]],
    7: [["00 40 44"], ["00 40 41 23 24"], ["00 40 14"], ["01 00 40 41 22 24"]],
}
"""Ways to write each numeral. A stroke is its corners, each an x and a y from 0 to 4."""


def numeral(number: int, side: int) -> Image.Image:
    height = round(side * random.uniform(0.44, 0.72))
    width = max(3, round(height * random.uniform(0.5, 0.8)))
    if random.random() < 0.3:
        own = glyph(random.choice(FONTS), str(number))
        width = max(2, round(own.width * height / own.height))
        own = own.resize((width, height), Image.Resampling.BOX).point(lambda level: 255 * (level > 70))
    else:
        thickness = random.choice([1, 2]) if height >= 8 and width >= 5 else 1
        own = Image.new("L", (width, height))
        for stroke in random.choice(STROKES[number]):
            corners = [
                (round(int(x) * (width - thickness) / 4), round(int(y) * (height - thickness) / 4))
                for x, y in map(tuple, stroke.split())
            ]
            ImageDraw.Draw(own).line(corners, 255)
        for step in [(1, 0), (0, 1)] * (thickness - 1):
            own = ImageChops.lighter(own, ImageChops.offset(own, *step))
    mask = Image.new("L", (side, side))
    mask.paste(
        own, ((side - width + random.randint(-1, 2)) // 2, (side - height + random.randint(-1, 2)) // 2)
    )
    return mask


def cracks(side: int) -> Image.Image:
    mask, middle = Image.new("L", (side, side)), side / 2 - 0.5
    count, turn, reach = random.randint(3, 8), 7 * random.random(), side * random.uniform(0.22, 0.45)
    for at in range(count):
        angles = [(part, turn + 2 * math.pi * at / count + random.gauss(0, 0.2)) for part in (0, 0.5, 1)]
        corners = [
            (middle + reach * part * math.cos(a), middle + reach * part * math.sin(a)) for part, a in angles
        ]
        ImageDraw.Draw(mask).line([(round(x), round(y)) for x, y in corners], 255)
    return mask


def disc(label: int, back: Colour) -> Image.Image:
    side = random.randint(11, 20)
    face = apart_from(back, 40 if label >= SOLID else 20, is_gray=label >= SOLID)
    whole = Image.new("L", (side, side))
    ImageDraw.Draw(whole).ellipse((0, 0, side - 1, side - 1), 255)
    sprite = Image.new("RGB", whole.size, face)
    # A shadow at the lower right, and a shine at the upper left.
    for shade, step in (((0, 0, 0), -1), ((255, 255, 255), 1)):
        if random.random() < 0.7:
            shift = step * random.randint(1, 3)
            lit = Image.new("L", whole.size)
            lit.paste(whole, (shift, shift))
            sprite.paste(blend(face, shade, random.uniform(0.2, 0.8)), mask=ImageChops.invert(lit))
    if random.random() < 0.4:
        ImageDraw.Draw(sprite).ellipse(
            (0, 0, side - 1, side - 1), None, apart_from(face, 15), random.randint(1, 2)
        )
    if label == CRACKED:
        sprite.paste(blend(face, (0, 0, 0), random.uniform(0.6, 1)), mask=cracks(side))
    elif label != SOLID:
        mask, has_halo = numeral(label, side), random.random() < 0.55
        halo = random.choice(
            [(255, 255, 255), (255, 255, 255), (20, 20, 30), blend(face, (255, 255, 255), 0.7)]
        )
        if has_halo:
            sprite.paste(halo, mask=mask.filter(ImageFilter.MaxFilter(3)))
        sprite.paste(apart_from(halo if has_halo else face, 90), mask=mask)
    sprite.putalpha(whole)
    return sprite
