"""Choose art at random, from a folder or from the project's own drawing."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from nertz_datasets.art import faces, novelties, patterns
from nertz_datasets.art.arms import make_arm
from nertz_datasets.art.bodies import draw_head, draw_shoulders
from nertz_datasets.art.clutter import draw_clutter, draw_lookalike
from nertz_datasets.art.decks import Deck
from nertz_datasets.art.glyphs import Typeface, foreign_sign, lettering, suit_signs
from nertz_datasets.art.scans import Scans, load_bgra, without_outline
from nertz_datasets.paint import Image, any_colour, sprite_of
from nertz_engine import Card, InputError, Suit

T = TypeVar("T")
_PICTURES = {".jpeg", ".jpg", ".png", ".webp"}


class Art:
    """Supplies art at random, from a `folder` where it has any, and otherwise drawn.

    The folder may hold `faces/<deck>/`, `backs/`, `tables/`, `hands/`, `limbs/`, `bodies/` and `fonts/`. Hands, limbs
    and bodies are cut-outs. A limb is a hand and forearm, fingers up.
    """

    def __init__(self, folder: Path | None = None, *, without: Collection[str] = (), fonts: Path | None = None) -> None:
        if folder and not folder.is_dir():
            raise InputError(f"There is no art folder at {folder}. Check the path, or leave it out to use drawn art.")
        decks = sorted(folder.glob("faces/*/")) if folder else []
        self.scans = {deck.name: Scans(deck) for deck in decks if deck.name not in without}
        self._lenders = [scans for scans in self.scans.values() if scans.lends_parts]
        self._backs, self._tables, self._hands, self._limbs, self._bodies = (
            _files(folder / kind, _PICTURES) if folder else []
            for kind in ("backs", "tables", "hands", "limbs", "bodies")
        )
        fonts = fonts or (folder / "fonts" if folder else None)
        self._fonts = [file for file in _files(fonts, {".otf", ".ttf"}) if _has_letters(file)] if fonts else []
        self._load = cache(load_bgra)

    def deck(self, rng: np.random.Generator, *, plain: bool = False) -> Deck:
        """Any deck; a `plain` one, if it has to be drawn, has English letters in two corners."""
        if self.scans and rng.random() < 0.45:
            return self.scanned_deck(rng, _any(rng, list(self.scans)))
        signs = self._signs(rng)
        style = faces.any_style(rng, self.typeface(rng), signs, plain=plain)
        lender = _any(rng, self._lenders) if self._lenders and rng.random() < 0.93 else None
        shuffled = rng.random() < 0.5
        seed = int(rng.integers(2**32))

        def court(card: Card) -> Image:
            own = faces.card_rng(seed, card)
            if not lender:
                return faces.draw_court(card, style, own)
            # Courts differ from brand to brand, so the reader must learn to trust the letter over the picture.
            return lender.court(Card(int(own.integers(11, 14)), card.suit) if shuffled else card)

        def face(card: Card) -> Image:
            return faces.print_face(card, style, court, faces.card_rng(seed, card))

        return Deck(face, self._back(rng), rng, style.four_indices)

    def novelty_deck(self, rng: np.random.Generator) -> Deck:
        """A deck in unusual colours, or with giant indices, or both."""
        if rng.random() < 0.76:
            usual = self.deck(rng)
            return Deck(novelties.reinked(usual.print, rng), self.novelty_back(rng), rng, usual.four_indices)
        giant = novelties.giant_faces(faces.any_style(rng, self.typeface(rng), self._signs(rng)), rng)
        return Deck(novelties.reinked(giant, rng) if rng.random() < 0.15 else giant, self._back(rng), rng, False)

    def novelty_back(self, rng: np.random.Generator) -> Image:
        return novelties.draw_novelty_back(rng, self.typeface(rng), self._signs(rng))

    def scanned_deck(self, rng: np.random.Generator, name: str) -> Deck:
        scans = self.scans[name]
        return Deck(_with_margin(scans.face, int(rng.integers(0, 7))), self._back(rng), rng, scans.four_indices)

    def table(self, rng: np.random.Generator, size: tuple[int, int], px_per_mm: float) -> Image:
        if not self._tables or rng.random() < 0.4:
            return patterns.draw_table(rng, size, px_per_mm)
        weights = np.array([file.stat().st_size for file in self._tables]) ** 0.7
        texture = self._load(self._tables[rng.choice(len(weights), p=weights / weights.sum())])
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), px_per_mm * rng.uniform(0.6, 1.8))
        turn[:, 2] = rng.uniform(0, 1000, 2)
        return cv2.cvtColor(cv2.warpAffine(texture, turn, size, borderMode=cv2.BORDER_REFLECT), cv2.COLOR_BGRA2BGR)

    def arm(self, rng: np.random.Generator) -> Image:
        return make_arm(rng, self._load(_any(rng, self._hands)) if self._hands and rng.random() < 0.85 else None)

    def limb(self, rng: np.random.Generator) -> Image | None:
        """A photographed hand and forearm, if the folder has any."""
        return _premultiplied(self._load(_any(rng, self._limbs))) if self._limbs else None

    def body(self, rng: np.random.Generator) -> Image:
        """A head, shoulders or a whole person, at about one pixel to the millimetre."""
        if self._bodies and rng.random() < 0.3:
            body = _premultiplied(self._load(_any(rng, self._bodies)))
            scale = rng.uniform(300, 700) / max(body.shape)
            return cv2.resize(body, None, fx=scale, fy=scale)
        return draw_head(rng) if rng.random() < 0.5 else draw_shoulders(rng)

    def lookalike(self, rng: np.random.Generator) -> Image:
        return draw_lookalike(rng, self.typeface(rng))

    def clutter(self, rng: np.random.Generator) -> Image:
        return draw_clutter(rng, self.typeface(rng))

    def cloth_print(self, rng: np.random.Generator) -> Image:
        """Words, numbers and suit signs in one ink, as on a gaming cloth. One pixel is a millimetre."""
        typeface, signs = self.typeface(rng), self._signs(rng)
        marks = [lettering(patterns.any_word(rng), typeface), lettering(str(rng.integers(2, 22)), typeface), *signs]
        chosen = [_any(rng, marks) for _ in range(rng.integers(1, 6))]
        row = np.hstack([np.pad(cv2.resize(mark, (48 * mark.shape[1] // len(mark), 48)), 6) for mark in chosen])
        scale = rng.uniform(0.15, 0.7)
        row = cv2.resize(row, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return sprite_of(np.full((*row.shape, 3), any_colour(rng), np.uint8), row)

    def foreign_card(self, rng: np.random.Generator, deck: Deck) -> Image:
        """A card whose suit is not French, and so has no name."""
        sign = foreign_sign(rng) if rng.random() < 0.6 else lettering(_any(rng, "O#$@%XUZ"), self.typeface(rng))
        style = faces.any_style(rng, self.typeface(rng), [sign] * 4)
        return deck.cut(faces.print_face(Card(int(rng.integers(1, 11)), _any(rng, list(Suit))), style, deck.print, rng))

    def joker(self, rng: np.random.Generator, deck: Deck) -> Image:
        borrows = self._lenders and rng.random() < 0.4
        figure = _any(rng, self._lenders).court(Card(11, _any(rng, list(Suit)))) if borrows else None
        return deck.cut(faces.print_joker(rng, self.typeface(rng), figure))

    def typeface(self, rng: np.random.Generator) -> Typeface:
        if self._fonts and rng.random() < 0.93:
            return Typeface(_any(rng, self._fonts), int(rng.random() < 0.4))
        return Typeface(None, int(rng.integers(1, 3)))

    def _signs(self, rng: np.random.Generator) -> list[Image]:
        return _any(rng, self._lenders).signs if self._lenders and rng.random() < 0.7 else suit_signs(rng)

    def _back(self, rng: np.random.Generator) -> Image:
        if self._backs and rng.random() < 0.55:
            return without_outline(self._load(_any(rng, self._backs)))
        return patterns.draw_back(rng, self.typeface(rng))


def _any(rng: np.random.Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def _premultiplied(cut_out: Image) -> Image:
    return sprite_of(np.ascontiguousarray(cut_out[..., :3]), np.ascontiguousarray(cut_out[..., 3]))


def _files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in suffixes)


def _has_letters(font: Path) -> bool:
    """A font with no Latin letters prints the same box for each."""
    return not np.array_equal(lettering("K", Typeface(font)), lettering("8", Typeface(font)))


def _with_margin(face: faces.Faces, margin: int) -> faces.Faces:
    """Real cards leave more paper around the index than cards drawn for a screen."""
    return lambda card: np.pad(face(card), ((margin, margin), (margin, margin), (0, 0)), constant_values=255)
