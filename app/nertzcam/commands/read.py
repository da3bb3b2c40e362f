"""`nertzcam read`: name the cards in photos."""

from __future__ import annotations

import json
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from nertz_vision.reading.piles import Pile


def read(
    photos: Annotated[list[Path], typer.Argument(help="Photos of cards.", metavar="PHOTO...", readable=False)],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each photo.")] = False,
    draw: Annotated[
        bool, typer.Option("--draw", help="Also write NAME-cards.jpg, with the cards marked, in the current folder.")
    ] = False,
) -> None:
    """Name the cards in photos, pile by pile."""
    from nertz_vision.drawing import mark_cards
    from nertz_vision.media import has_colour, load_photo, save_photo
    from nertz_vision.media.files import require_readable
    from nertz_vision.reading.piles import sort_into_piles
    from nertzcam.household.decks import open_recognizer
    from nertzcam.output.progress import warn

    for path in photos:
        require_readable(path, "photo")
    recognizer = open_recognizer()
    for path in photos:
        picture = load_photo(path)
        cards = recognizer.search(picture)
        if cards and not has_colour(picture):
            warn(f"{path} has no colour, so red suits may be taken for black ones; use a colour photo.")
        piles = sort_into_piles(recognizer.detector, picture, cards)
        drawing = _unused_name(path) if draw else None
        if drawing:
            mark_cards(picture, cards)
            save_photo(drawing, picture)
        print(json.dumps(_as_json(path, piles, drawing)) if as_json else _as_text(path, piles, drawing), flush=True)


def _unused_name(photo: Path) -> Path:
    names = (Path(f"{photo.stem}-cards{f'-{n}' if n > 1 else ''}.jpg") for n in count(1))
    return next(name for name in names if not name.exists())


def _as_json(path: Path, piles: list[Pile], drawing: Path | None) -> dict[str, Any]:
    return {
        "photo": str(path),
        "piles": [
            {
                "at": [round(along) for along in pile.at.tolist()],
                "cards": [str(card.card) for card in pile.cards],
                "chances": [round(card.chance, 4) for card in pile.cards],
                "unnamed": pile.unnamed,
            }
            for pile in piles
        ],
        "drawing": drawing and str(drawing),
    }


def _as_text(path: Path, piles: list[Pile], drawing: Path | None) -> str:
    from nertz_vision.reading.cards import card_name

    lines = [f"{path}: {len(piles) or 'no'} pile{'' if len(piles) == 1 else 's'}"]
    for pile in piles:
        names = " ".join(card_name(card.card, card.chance) for card in pile.cards)
        if pile.unnamed:
            names = f"{names} and {pile.unnamed} unnamed" if names else f"{pile.unnamed} unnamed"
        lines.append(f"  at {pile.at[0]:4.0f},{pile.at[1]:4.0f}  {names or 'face down'}")
    if not all(card.sure for pile in piles for card in pile.cards):
        lines.append("  ? marks a card that could be misread.")
    if drawing:
        lines.append(f"  Marked in {drawing}.")
    return "\n".join(lines)
