"""Find a font on this computer that can write a caption, whatever script its names are in."""

import unicodedata
from contextlib import suppress
from dataclasses import replace
from functools import cache

from fontTools.ttLib import TTFont
from PIL import ImageFont, features

from nertzcam.record import JudgedGame

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Fonts that come with Linux, macOS and Windows. Each has the Latin letters as well as its own script's.
_GENERAL = "DejaVuSans.ttf", "Arial Unicode.ttf", "segoeui.ttf", "NotoSans-Regular.ttf", "Arial.ttf"
_EAST_ASIAN = "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "msyh.ttc", "YuGothR.ttc", "malgun.ttf"
_OTHERS = "Nirmala.ttc", "Nirmala.ttf", "LeelawUI.ttf", "ebrima.ttf", "FreeSerif.ttf"


def font_for(text: str, size: int) -> Font:
    """The first installed font that has the most of the text's letters."""
    return ImageFont.truetype(path, size) if (path := _best(text)) else ImageFont.load_default(size)


def with_writable_names(game: JudgedGame) -> JudgedGame:
    """The game without any names that would be drawn as empty boxes, or backwards. Those seats go by number."""
    font = _best(" ".join(name for seat in game.seats for name in seat.players))
    seats = (seat if _can_write(font, " ".join(seat.players)) else replace(seat, players=()) for seat in game.seats)
    return replace(game, seats=tuple(seats))


def _can_write(font: str | None, text: str) -> bool:
    # Without Raqm, Pillow sets each letter by itself from left to right.
    needs_shaping = any(unicodedata.bidirectional(c) in ("R", "AL", "NSM") for c in text)
    return not _missing(font, text) and (not needs_shaping or bool(features.check("raqm")))


def _best(text: str) -> str | None:
    return min(_installed(), key=lambda name: _missing(name, text))


def _missing(font: str | None, text: str) -> int:
    return len({ord(c) for c in text if not c.isspace() and unicodedata.category(c) != "Cf"} - _installed()[font])


@cache
def _installed() -> dict[str | None, set[int]]:
    """The characters of each installed font, by its path. The last, None, is Pillow's own, with little but ASCII."""
    found: dict[str | None, set[int]] = {}
    for name in (*_GENERAL, *_EAST_ASIAN, *_OTHERS):
        with suppress(OSError), TTFont(path := str(ImageFont.truetype(name).path), fontNumber=0, lazy=True) as tables:
            found[path] = set(tables.getBestCmap())
    return found | {None: set(range(128))}
