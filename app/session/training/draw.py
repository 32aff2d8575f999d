"""Draws one board cell at a time, in made-up looks, for the reader's classifier to learn from."""

import io
import math
import random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

import pixel_art
from paint import (
    CRACKED,
    EMPTY,
    FONTS,
    OTHER,
    PITCH,
    SOLID,
    Colour,
    Point,
    any_colour,
    apart_from,
    blend,
    glyph,
    lightness,
)

PATCH = 32
"""The side of what the classifier sees."""


def outline(centre: Point, radius: float, shape: str) -> list[Point]:
    corners, turn = {"circle": (40, 0.0), "hexagon": (6, 0.5), "octagon": (8, 0.5), "square": (40, 0.0)}[
        shape
    ]
    points = []
    for corner in range(corners):
        angle = 2 * math.pi * (corner + turn) / corners
        x, y = math.cos(angle), math.sin(angle)
        reach = radius / (x**8 + y**8) ** (1 / 8) if shape == "square" else radius
        points.append((centre[0] + reach * x, centre[1] + reach * y))
    return points


def text_mask(text: str, centre: Point, height: float) -> Image.Image:
    own = glyph(random.choice(FONTS), text)
    width = own.width * height / own.height * random.uniform(0.85, 1.2)
    own = own.resize((max(2, round(width)), round(height)), Image.Resampling.BOX)
    mask = Image.new("L", (2 * PITCH, 2 * PITCH))
    mask.paste(own, (round(centre[0] - own.width / 2), round(centre[1] - own.height / 2)))
    return mask


def number(canvas: Image.Image, text: str, centre: Point, radius: float, shape: str, back: Colour) -> None:
    draw, edge = ImageDraw.Draw(canvas), outline(centre, radius, shape)
    is_hollow = random.random() < 0.1
    face = back if is_hollow else apart_from(back, random.choice([0, 10, 25]))
    can_be_white = lightness(face) < 228 and random.random() < 0.7
    ink = (255, 255, 255) if can_be_white else apart_from(face, 70)
    draw.polygon(edge, face)
    if random.random() < 0.25:
        x, y = centre[0] - 0.3 * radius, centre[1] - 0.4 * radius
        shine = Image.new("L", canvas.size)
        ImageDraw.Draw(shine).ellipse((x - radius / 2, y - radius / 3, x + radius / 2, y + radius / 3), 70)
        canvas.paste("white", mask=shine.filter(ImageFilter.BoxBlur(random.choice([0, 5]))))
    height = 2 * radius * random.uniform(0.33, random.choice([0.45, 0.8, 0.8, 0.8]))
    slack = max(0.0, radius - 0.55 * height)
    place = (centre[0] + random.gauss(0, 0.04 * radius), centre[1] + slack * random.triangular(-1, 0.4, 0))
    mask = text_mask(text, place, height)
    if lightness(ink) > lightness(face) and random.random() < 0.6:
        shadow, inside = mask, Image.new("L", canvas.size)
        right, down = random.choice([(-1, 1), (-1, 1), (1, 1), (0, 1)])
        for step in (1, 2, 4, 8, 16)[: random.choice([2, 5, 5])]:
            shadow = ImageChops.lighter(shadow, ImageChops.offset(shadow, right * step, down * step))
        ImageDraw.Draw(inside).polygon(edge, random.randrange(40, 210))
        canvas.paste("black", mask=ImageChops.multiply(shadow, inside))
    if random.random() < 0.08:
        canvas.paste(apart_from(ink, 70), mask=mask.filter(ImageFilter.MaxFilter(random.choice([3, 5]))))
    canvas.paste(ink, mask=mask)
    if is_hollow or random.random() < 0.15:
        rim = ink if is_hollow else random.choice([ink, blend(face, (0, 0, 0), 0.5)])
        draw.line([*edge, edge[0]], rim, random.randint(1, 4))


def gray(
    canvas: Image.Image, is_cracked: bool, centre: Point, radius: float, shape: str, back: Colour
) -> None:
    draw, core = ImageDraw.Draw(canvas), apart_from(back, 40, is_gray=True)
    style = random.choice(["gap", "gap", "gap", "border", "border", "plain"])
    dark = back if random.random() < 0.7 else blend(core, (0, 0, 0), random.uniform(0.6, 1))
    inner = radius * random.uniform(0.72, 0.9)
    if style == "plain" and is_cracked and random.random() < 0.4:
        points, turn, dent = (
            2 * random.randint(4, 8),
            random.choice([0, random.random()]),
            random.uniform(0.3, 0.6),
        )
        spokes = [
            (radius * (dent if at % 2 else 1), 2 * math.pi * at / points + turn) for at in range(points)
        ]
        draw.polygon([(centre[0] + r * math.cos(a), centre[1] + r * math.sin(a)) for r, a in spokes], core)
        return
    ring = core if style != "border" else apart_from(core, 30, is_gray=True)
    draw.polygon(outline(centre, radius, shape), ring)
    if is_cracked and style != "plain":
        count, turn, part = random.randint(5, 20), 360 * random.random(), random.uniform(0.2, 0.55)
        box = (centre[0] - radius - 1, centre[1] - radius - 1, centre[0] + radius + 1, centre[1] + radius + 1)
        gap = dark if style == "gap" or random.random() < 0.4 else core
        for at in range(count):
            start = turn + 360 * (at + random.choice([0, 0, 0.15])) / count
            draw.pieslice(box, start, start + 360 * part / count, gap)
    if style == "gap":
        draw.polygon(outline(centre, inner, shape), dark)
        inner -= radius * random.uniform(0.06, 0.22)
    draw.polygon(outline(centre, inner, shape), core)
    if is_cracked and (style == "plain" or random.random() < 0.1):
        turn, count = 7 * random.random(), random.randint(2, 6)
        for at in range(count):
            angles = [(r, turn + 2 * math.pi * at / count + random.gauss(0, 0.25)) for r in (0, 0.35, 0.7, 1)]
            crack = [
                (centre[0] + radius * r * math.cos(a), centre[1] + radius * r * math.sin(a))
                for r, a in angles
            ]
            draw.line(crack, dark, random.randint(2, 4))


def socket(canvas: Image.Image, shape: str, back: Colour) -> None:
    """What marks an empty cell: a dot, or a ring with the background inside it."""
    draw, ink = ImageDraw.Draw(canvas), blend(back, apart_from(back, 60), random.uniform(0.2, 1))
    if random.random() < 0.15:
        draw.polygon(outline((PITCH, PITCH), random.uniform(1.5, 7), shape), ink)
        return
    edge = outline((PITCH, PITCH), PITCH * random.uniform(0.22, 0.48), shape)
    draw.polygon(edge, blend(back, any_colour(), random.choice([0, 0, 0.05, 0.1])))
    width, dash = random.choice([1, 1, 2, 2, 3, 4, 5, 6]), random.choice([0, 0, 0, 0, 1, 2])
    for at, start in enumerate(edge):
        if not dash or at // dash % 2:
            draw.line([start, edge[(at + 1) % len(edge)]], ink, width)


def floating_button(canvas: Image.Image) -> None:
    """A phone's own: pale rings on a dark, see-through plate."""
    centre = (PITCH + random.gauss(0, 4), PITCH + random.gauss(0, 4))
    radius, level = PITCH * random.uniform(0.44, 0.62), random.randrange(10, 60)
    layer = Image.new("RGBA", canvas.size)
    pen = ImageDraw.Draw(layer)
    plate = outline(centre, radius, random.choice(["circle", "square"]))
    pen.polygon(plate, (level, level, level, random.randrange(200, 256)))
    rings = random.randint(3, 4)
    for ring in range(rings):
        level = 90 + (random.randrange(215, 256) - 90) * ring // (rings - 1)
        part = random.uniform(0.74, 0.8) - 0.35 * ring / rings
        pen.polygon(outline(centre, radius * part, "circle"), (level, level, level, 255))
    canvas.paste(layer, mask=layer)


def clutter(canvas: Image.Image, back: Colour) -> None:
    """Scenery, such as may lie around the board and behind the disc in hand."""
    draw, tint = ImageDraw.Draw(canvas), any_colour()
    shades = [blend(tint, (level,) * 3, 0.6) for level in (0, 80, 160, 255)]
    colours = random.choice([shades, [blend(back, any_colour(), 0.6) for _ in range(4)]])
    largest, edge = random.choice([16, 28, 40]), random.choice([None, shades[0]])
    for _ in range(random.randint(40, 160)):
        x, y, side = random.uniform(-9, 2 * PITCH), random.uniform(-9, 2 * PITCH), random.uniform(5, largest)
        shape = random.choice([draw.rectangle, draw.ellipse, draw.ellipse])
        shape((x, y, x + side, y + side), random.choice(colours), edge, 2)


def dither(canvas: Image.Image, back: Colour) -> None:
    """The speckles with which pixel art shades a ground."""
    draw, side = ImageDraw.Draw(canvas), random.randint(2, 5)
    ink = blend(back, any_colour(), random.uniform(0.1, 0.35))
    for _ in range(random.randint(30, 400)):
        x, y = (random.randrange(0, 2 * PITCH, side) for _ in range(2))
        draw.rectangle((x, y, x + side - 1, y + side - 1), ink)


def cursor(canvas: Image.Image, back: Colour) -> None:
    """A frame that marks the chosen column."""
    half = PITCH * random.uniform(0.34, 0.46)
    box = (PITCH - half, PITCH - half, PITCH + half, PITCH + half)
    ImageDraw.Draw(canvas).rectangle(box, None, apart_from(back, 60), random.randint(2, 5))


def other(canvas: Image.Image, radius: float, shape: str, back: Colour) -> None:
    """What is no cell of a board at rest: words, symbols, buttons, scenery, or a disc between two cells."""
    kind, draw = random.randrange(7), ImageDraw.Draw(canvas)
    if kind == 0:
        number(canvas, random.choice("089AEHKMNPRUWX+#%"), (PITCH, PITCH), radius, shape, back)
    elif kind == 1:
        angle, away = 7 * random.random(), PITCH * random.uniform(0.3, 0.6)
        centre = (PITCH + away * math.cos(angle), PITCH + away * math.sin(angle))
        disc(canvas, random.randint(1, 9), centre, radius, shape, back)
    elif kind == 2:
        for _ in range(random.randint(2, 9)):
            x, y = (random.uniform(0.5, 1.3) * PITCH for _ in range(2))
            box = (x, y, x + random.uniform(6, 30), y + random.uniform(6, 30))
            random.choice([draw.rectangle, draw.ellipse])(box, apart_from(back, 30))
    elif kind == 3:
        floating_button(canvas)
    elif kind == 4:
        clutter(canvas, back)
    else:
        text = random.choice(
            [str(random.randint(1, 7)), str(random.randrange(10, 400)), "LEVEL", "+39", "Best"]
        )
        place = (PITCH * random.uniform(0.8, 1.2), PITCH * random.uniform(0.75, 1.25))
        canvas.paste(apart_from(back, 60), mask=text_mask(text, place, PITCH * random.uniform(0.2, 0.8)))


def disc(canvas: Image.Image, label: int, centre: Point, radius: float, shape: str, back: Colour) -> None:
    if random.random() < 0.17:
        sprite = pixel_art.disc(label, back).resize((round(2 * radius),) * 2, Image.Resampling.NEAREST)
        canvas.paste(sprite, (round(centre[0] - radius), round(centre[1] - radius)), sprite)
    elif label in (SOLID, CRACKED):
        gray(canvas, label == CRACKED, centre, radius, shape, back)
    else:
        number(canvas, str(label), centre, radius, shape, back)


def cell(label: int) -> Image.Image:
    """A patch as the reader cuts it: a little off centre, from a scaled and compressed picture."""
    back = any_colour()
    canvas = Image.new("RGB", (2 * PITCH, 2 * PITCH), back)
    draw = ImageDraw.Draw(canvas)
    if random.random() < 0.3:
        slope = Image.linear_gradient("L").resize(canvas.size).rotate(random.choice([0, 90, 180]))
        canvas.paste(blend(back, any_colour(), 0.25), mask=slope)
    if random.random() < 0.1:
        dither(canvas, back)
    if random.random() < 0.04:
        cursor(canvas, back)
    if random.random() < 0.8:
        line, width = (
            blend(back, any_colour(), random.uniform(0.1, 1)),
            random.choice([1, 1, 2, 2, 3, 5, 8, 10]),
        )
        if random.random() < 0.3:
            draw.rectangle((0, 0, 2 * PITCH, 2 * PITCH), line)
            box = (
                PITCH / 2 + width / 2,
                PITCH / 2 + width / 2,
                1.5 * PITCH - width / 2,
                1.5 * PITCH - width / 2,
            )
            draw.rounded_rectangle(box, random.randint(0, 12), back)
        else:
            for at in (PITCH / 2, 1.5 * PITCH):
                draw.line((at, 0, at, 2 * PITCH), line, width)
                draw.line((0, at, 2 * PITCH, at), line, width)
    shape = random.choice(["circle"] * 8 + ["hexagon", "octagon", "square"])
    radius = PITCH * random.uniform(0.36, 0.5)
    for right, down in ((-1, 0), (1, 0), (0, 1), (0, -1)):
        if random.random() < 0.35:
            draw.polygon(outline((PITCH * (1 + right), PITCH * (1 + down)), radius, shape), any_colour())
    if label == OTHER:
        other(canvas, radius, shape, back)
    elif label != EMPTY:
        if random.random() < 0.04:
            clutter(canvas, back)
        disc(canvas, label, (PITCH, PITCH), radius, shape, back)
    elif random.random() < 0.45:
        socket(canvas, shape, back)

    pitch = random.choice([random.randint(20, 36), random.randint(30, PITCH)])
    canvas = canvas.resize(
        (2 * pitch, 2 * pitch), random.choice([Image.Resampling.BOX, Image.Resampling.BICUBIC])
    )
    if random.random() < 0.6:
        file = io.BytesIO()
        canvas.save(file, "JPEG", quality=random.randint(35, 90))
        canvas = Image.open(file)
    x, y = (pitch * (1 + random.triangular(-0.12, 0.12)) for _ in range(2))
    half = pitch * random.uniform(0.47, 0.53)
    return canvas.resize((PATCH, PATCH), Image.Resampling.BILINEAR, (x - half, y - half, x + half, y + half))
