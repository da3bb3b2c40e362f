"""Draw card backs, table tops and cloth."""

import cv2
import numpy as np

from nertz_datasets.art.faces import HEIGHT, WIDTH
from nertz_datasets.art.glyphs import Typeface, lettering
from nertz_datasets.paint import Colour, Image, any_colour, clouds, ink, to_bytes


def draw_back(rng: np.random.Generator, typeface: Typeface) -> Image:
    colour = _strong_colour(rng)
    second = (255.0, 255.0, 255.0) if rng.random() < 0.7 else any_colour(rng)
    back = weave(rng, (WIDTH, HEIGHT), (colour, second), rng.uniform(3, 18))
    if rng.random() < 0.25:
        back[:] = colour
    if rng.random() < 0.4:
        for y in (0.3, 0.7) if rng.random() < 0.5 else (0.5,):
            centre = (WIDTH // 2, int(HEIGHT * y))
            radius = int(rng.integers(14, 42))
            cv2.circle(back, centre, radius, colour, -1, cv2.LINE_AA)
            cv2.circle(back, centre, radius, second, 3, cv2.LINE_AA)
    elif rng.random() < 0.3:
        name = np.rot90(lettering(any_word(rng), typeface))
        ink(back, name, (WIDTH / 2, HEIGHT / 2), (rng.uniform(30, 80), 170), second)
    rim = int(rng.integers(6, 14)) if rng.random() < 0.75 else 0
    return cv2.copyMakeBorder(back, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=(255, 255, 255))


def draw_table(rng: np.random.Generator, size: tuple[int, int], px_per_mm: float) -> Image:
    kind = rng.random()
    if kind < 0.35:
        return _wood(rng, size, px_per_mm)
    if kind < 0.65:
        colours = any_colour(rng), any_colour(rng) if rng.random() < 0.5 else any_colour(rng, 215, 250)
        return weave(rng, size, colours, rng.uniform(4, 90) * px_per_mm)
    shade = float(rng.choice([rng.uniform(205, 250), rng.uniform(5, 60)]))
    colour = any_colour(rng, shade - 6, shade + 6) if kind < 0.85 else any_colour(rng, 10, 200)
    mottle = clouds(rng, size, (8, 8)) * rng.uniform(0, 6) + clouds(rng, size, (150, 150)) * rng.uniform(0, 6)
    return to_bytes(np.array(colour, np.float32) + mottle[..., None])


def draw_cloth(rng: np.random.Generator, size: tuple[int, int]) -> Image:
    """What people wear: most often of one colour."""
    main = any_colour(rng) if rng.random() < 0.7 else (float(rng.uniform(15, 240)),) * 3
    return weave(rng, size, (main, any_colour(rng) if rng.random() < 0.3 else main), rng.uniform(8, 40))


def weave(rng: np.random.Generator, size: tuple[int, int], colours: tuple[Colour, Colour], pitch: float) -> Image:
    """Stripes, checks, a lattice, dots or blotches that repeat every `pitch` pixels."""
    x = np.sin(np.arange(size[0], dtype=np.float32) * np.float32(2 * np.pi / pitch))[None]
    y = np.sin(np.arange(size[1], dtype=np.float32) * np.float32(2 * np.pi / pitch))[:, None]
    kind = rng.integers(5)
    if kind == 4:
        wave = clouds(rng, size, (int(size[0] / pitch * 2) + 2, int(size[1] / pitch * 2) + 2))
    else:
        wave = (x + 0 * y, x * y, 0.6 - np.abs(x + y), x + y - 0.7)[kind]
    mix = np.clip((wave - rng.uniform(0, 0.5)) * pitch / 4 + 0.5, 0, 1)[..., None]
    return to_bytes(np.array(colours[0], np.float32) * (1 - mix) + np.array(colours[1], np.float32) * mix)


def any_word(rng: np.random.Generator) -> str:
    return "".join(rng.choice(list("ABCDEFGHIJKLMNOPQRSTUVWYZaeiounrst0123456789"), rng.integers(2, 8)))


def _strong_colour(rng: np.random.Generator) -> Colour:
    hue = rng.choice([rng.uniform(0, 180), 0, 110])
    hsv = np.array([[[hue, rng.uniform(110, 255), rng.uniform(70, 230)]]], np.uint8)
    blue, green, red = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].tolist()
    return blue, green, red


def _wood(rng: np.random.Generator, size: tuple[int, int], px_per_mm: float) -> Image:
    rings = int(size[1] / px_per_mm / rng.uniform(3, 12)) + 2
    grain = clouds(rng, size, (5, rings)) + 0.5 * clouds(rng, size, (24, rings * 3))
    green = rng.uniform(0.55, 0.85)
    colour = np.array([green * rng.uniform(0.25, 0.8), green, 1], np.float32) * rng.uniform(60, 235)
    return to_bytes(colour * (1 + grain[..., None] * rng.uniform(0.03, 0.12)))
