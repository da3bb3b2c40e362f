"""How well cards are read, beyond plain recall: whether confidence is honest, on unseen decks, and once taught.

python benchmarks/reading.py calibration FOLDER...   photos with a truth.json that lists each one's `cards`
python benchmarks/reading.py decks ART DECK...       rendered pictures of the named decks of an art folder
python benchmarks/reading.py ribbons ART DECK...     rendered ribbons and fans of those decks, at several spacings
python benchmarks/reading.py teaching                rendered pictures of drawn decks, before and after `teach`
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import typer

from nertz_datasets.art import Art, Deck
from nertz_datasets.camera import photographed
from nertz_datasets.pictures.spread import DUTCH, in_ribbon, in_rows, lettered_deck, spread
from nertz_engine import DECK, Card
from nertz_vision.media import load_photo
from nertz_vision.reading.piles import Pile, sort_into_piles
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.teaching import examples_in_rows

app = typer.Typer()


@app.command()
def calibration(folders: list[Path]) -> None:
    recognizer, named = CardRecognizer(), []
    for folder in folders:
        for name, truth in json.loads((folder / "truth.json").read_text()).items():
            left = Counter(truth["cards"])
            faces = [card for card in recognizer.search(load_photo(folder / name)) if card.face_up]
            for card in sorted(faces, key=lambda card: -card.chance):
                named.append((card.chance, left[str(card.card)] > 0))
                left[str(card.card)] -= 1
    chances, right = np.array(named).T
    for low, high in ((0.99, 1.01), (0.9, 0.99), (0, 0.9)):
        band = (chances >= low) & (chances < high)
        print(f"given {low:.0%} up: {right[band].sum():.0f} of {band.sum()} right, {chances[band].sum():.1f} expected")


@app.command()
def decks(art: Path, names: list[str], pictures: int = 10) -> None:
    library, recognizer = Art(art), CardRecognizer()
    for name in names:
        deck = library.scanned_deck(np.random.default_rng(0), name)
        print(f"{name}: {share_named(recognizer, deck, library, pictures):.1%} of {pictures * len(DECK)} cards named")


@app.command()
def ribbons(art: Path, names: list[str], each: int = 24, length: int = 11) -> None:
    library, recognizer = Art(art), CardRecognizer()
    for step_mm in (8, 10, 13, 20):
        counts, named = [], 0
        for number, rng in enumerate(np.random.default_rng(step_mm).spawn(each)):
            deck = library.scanned_deck(rng, names[number % len(names)])
            cards = [DECK[n] for n in rng.permutation(len(DECK))[:length]]
            picture = ribbon_picture(library, deck, cards, step_mm, rng)
            piles = sort_into_piles(recognizer.detector, picture, recognizer.search(picture))
            pile = max(piles, key=size, default=Pile(np.zeros(2), []))
            counts.append(size(pile))
            named += len({found.card for found in pile.cards} & set(cards))
        print(
            f"{step_mm} mm: {np.minimum(counts, length).mean() / length:.0%} of cards counted, "
            f"{named / each / length:.0%} named; of {each} ribbons {counts.count(length)} exact, "
            f"{sum(count > length for count in counts)} over"
        )


@app.command()
def teaching(seeds: int = 4, pictures: int = 4) -> None:
    art = Art()
    for seed in range(seeds):
        rng, recognizer = np.random.default_rng(seed), CardRecognizer()
        odd, usual = lettered_deck(rng, DUTCH), lettered_deck(rng)
        before = [share_named(recognizer, deck, art, pictures) for deck in (odd, usual)]
        table = np.full((900, 1900, 3), (60, 100, 50), np.uint8)
        recognizer.reader.remember(examples_in_rows(recognizer, spread(table, in_rows(odd, DECK, rng), 1.8))[0])
        after = [share_named(recognizer, deck, art, pictures) for deck in (odd, usual)]
        print(
            f"Dutch deck {before[0]:.1%} -> {after[0]:.1%}; an English one beside it {before[1]:.1%} -> {after[1]:.1%}"
        )


def size(pile: Pile) -> int:
    return len(pile.cards) + pile.unnamed


def ribbon_picture(art: Art, deck: Deck, cards: list[Card], step_mm: float, rng: np.random.Generator) -> np.ndarray:
    """Straight or fanned, at any angle, in random light, with cards 45 to 75 pixels wide."""
    px_per_mm, heading = rng.uniform(45, 75) / 63, rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(heading), -np.sin(heading)], [np.sin(heading), np.cos(heading)]])
    laid = in_ribbon(deck, cards, rng, step_mm, bend=rng.choice([0, 0.007]))
    lying = [(sprite, turn @ at, angle + heading) for sprite, at, angle in laid]
    side = round(360 * px_per_mm)
    return photographed(spread(art.table(rng, (side, side), px_per_mm), lying, px_per_mm), rng)


def share_named(recognizer: CardRecognizer, deck: Deck, art: Art, pictures: int) -> float:
    """Whole decks, shuffled and laid at any angle, at 1.2 pixels a millimetre in random light."""
    right = 0
    for rng in np.random.default_rng(1).spawn(pictures):
        cards = [DECK[n] for n in rng.permutation(len(DECK))]
        rows = in_rows(deck, cards, rng, per_row=9)
        lying = [(sprite, (1.5 * x, 1.1 * y), rng.uniform(0, 7)) for sprite, (x, y), _ in rows]
        picture = photographed(spread(art.table(rng, (1300, 880), 1.2), lying, 1.2), rng)
        places = {card: np.array(at) * 1.2 + (650, 440) for card, (_, at, _) in zip(cards, lying, strict=True)}
        found = [card for card in recognizer.search(picture) if card.face_up]
        right += len({one.card for one in found if np.linalg.norm(one.pose.centre - places[one.card]) < 40})
    return right / pictures / len(DECK)


if __name__ == "__main__":
    app()
