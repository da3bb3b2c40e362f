"""The shipped networks on drawn cards: one test for each kind of photo that trips other readers."""

from collections import Counter

import cv2
import numpy as np
import pytest

from nertz_datasets.art import Art
from nertz_datasets.paint import paste, rectangle
from nertz_datasets.pictures.spread import in_ribbon, in_rows, lettered_deck, spread
from nertz_engine import DECK, Card
from nertz_vision.reading.piles import sort_into_piles

NUMBERS = tuple(map(str, range(2, 11)))
SOME = [Card.parse(name) for name in ("AS", "6H", "9H", "10C", "JD", "QS", "KH", "3C")]


@pytest.fixture
def rng():
    return np.random.default_rng(3)


@pytest.fixture
def deck(rng):
    return lettered_deck(rng)


def felt(size=(800, 500), colour=(70, 110, 50)):
    return np.full((size[1], size[0], 3), colour, np.uint8)


def piles(recognizer, picture):
    found = sort_into_piles(recognizer.detector, picture, recognizer.search(picture))
    return [[str(card.card) for card in pile.cards] for pile in found]


def names(recognizer, picture):
    return Counter(card.card for card in recognizer.search(picture) if card.face_up)


def lay(deck, *cards):
    return [(deck.face(Card.parse(name)), at, angle) for name, at, angle in cards]


@pytest.mark.parametrize("px_per_mm", [0.7, 1.2, 3, 8])
def test_any_scale(recognizer, deck, rng, px_per_mm):
    table = felt((round(420 * px_per_mm), round(280 * px_per_mm)))
    assert names(recognizer, spread(table, in_rows(deck, SOME, rng, 4), px_per_mm)) == Counter(SOME)


@pytest.mark.parametrize("degrees", [35, 55])
def test_a_slanted_phone(recognizer, deck, rng, degrees):
    lying = [(sprite, (1.5 * x, 1.3 * y), rng.uniform(0, 7)) for sprite, (x, y), _ in in_rows(deck, SOME, rng, 4)]
    assert names(recognizer, spread(felt((1100, 600)), lying, 1.8, np.radians(degrees))) == Counter(SOME)


@pytest.mark.parametrize(
    "style",
    [
        {"four_indices": True},
        {"letter": (28, 44), "index_sign": 26, "field": (42, 66), "pip": (24, 28), "boxed": (200, 245, 255)},
        {"frame": (120, 40, 20)},
        {"ranks": ("1", *NUMBERS, "V", "D", "R")},
        {"ranks": ("A", *NUMBERS, "B", "D", "K")},
    ],
    ids=["four indices", "jumbo", "inner frame", "French", "German"],
)
def test_kinds_of_deck(recognizer, rng, style):
    cards = recognizer.search(spread(felt(), in_rows(lettered_deck(rng, **style), SOME, rng, 4), 1.5))
    assert Counter(card.card for card in cards) == Counter(SOME)
    assert all(card.pose.width == pytest.approx(62 * 1.5, rel=0.12) for card in cards)


def test_a_column_is_read_in_order_from_its_indices(recognizer, deck):
    column = ["KC", "QD", "JS", "10H", "9C"]
    picture = spread(felt(), lay(deck, *((name, (n % 2, 24 * n - 50), 0.02 * n) for n, name in enumerate(column))), 1.5)
    assert piles(recognizer, picture) == [column]


def test_a_fan_and_a_messy_pile(recognizer, deck):
    fan = lay(deck, ("4D", (-150, 4), -0.2), ("8S", (-130, 0), 0), ("KH", (-110, 4), 0.2))
    heap = lay(deck, ("2C", (100, 0), 1.0), ("3C", (108, 6), 0.3), ("4C", (98, -4), -0.4))
    found_fan, found_heap = piles(recognizer, spread(felt(), fan + heap, 1.5))
    assert found_fan == ["4D", "8S", "KH"]
    assert found_heap[-1] == "4C"


@pytest.mark.parametrize("seed", range(3))
def test_two_fans_that_touch_are_each_read_in_order(recognizer, deck, seed):
    rng = np.random.default_rng(seed)
    hands = [[DECK[n] for n in hand] for hand in rng.permutation(52)[:20].reshape(2, 10)]
    upper, lower = (
        in_ribbon(deck, hand, rng, 15, 0.007, at) for hand, at in zip(hands, ((-60, -40), (45, 50)), strict=True)
    )
    found = piles(recognizer, spread(felt((560, 400)), upper + lower, 1.2))
    assert found == [[str(card) for card in hand] for hand in hands]


def test_neighbours_in_a_ribbon_that_read_alike_are_two_cards(recognizer, deck, rng):
    ribbon = ["6C", "6C", "9H", "9H", "9H", "KS"]
    assert piles(recognizer, spread(felt(), in_ribbon(deck, list(map(Card.parse, ribbon)), rng, 16), 1.2)) == [ribbon]


def test_a_card_that_shows_no_index_is_counted_but_not_named(recognizer, deck, rng):
    lying = in_ribbon(deck, SOME, rng, 16)
    blank = deck.cut(np.full((8, 8, 3), 255, np.uint8))
    lying[3] = (blank, *lying[3][1:])
    picture = spread(felt(), lying, 1.2)
    (pile,) = sort_into_piles(recognizer.detector, picture, recognizer.search(picture))
    assert ([card.card for card in pile.cards], pile.unnamed) == (SOME[:3] + SOME[4:], 1)


def test_one_card_with_two_corners_and_two_alike_side_by_side(recognizer, deck):
    assert piles(recognizer, spread(felt(), lay(deck, ("9H", (0, 0), 0.4)), 1.5)) == [["9H"]]
    assert piles(recognizer, spread(felt(), lay(deck, ("9H", (-34, 0), 0), ("9H", (34, 0), 0)), 1.5)) == [
        ["9H"],
        ["9H"],
    ]


def test_small_blurred_look_alikes_are_told_apart_or_unsure(recognizer, deck, rng):
    cards = [Card.parse(name) for name in ("6C", "9C", "6S", "9S") * 3]
    lying = [(sprite, (1.5 * x, 1.2 * y), rng.uniform(0, 7)) for sprite, (x, y), _ in in_rows(deck, cards, rng, 4)]
    found = recognizer.search(cv2.GaussianBlur(spread(felt((480, 360)), lying, 0.75), (0, 0), 0.9))
    assert len(found) == len(cards)
    for card in (card for card in found if card.sure):
        nearest = np.argmin(
            [np.linalg.norm(card.pose.centre - (240, 180) - np.multiply(at, 0.75)) for _, at, _ in lying]
        )
        assert card.card == cards[nearest]


def test_glare_over_one_index_and_a_finger_over_the_other_half(recognizer, deck, rng):
    picture = spread(felt(), lay(deck, ("7D", (-100, 0), 0), ("QC", (100, 0), 0)), 1.5)
    glare = cv2.GaussianBlur(cv2.circle(np.zeros_like(picture), (212, 198), 24, (255,) * 3, -1), (0, 0), 6)
    picture = cv2.add(picture, glare)
    paste(picture, Art().arm(rng), rectangle(np.array([560.0, 250 + 675]), (300, 1350), 0))
    assert piles(recognizer, picture) == [["7D"], ["QC"]]


@pytest.mark.parametrize("seed", range(4))
def test_only_cards_become_piles(recognizer, deck, seed):
    rng, art = np.random.default_rng(seed), Art()
    table = felt((1000, 700), (235, 238, 240)) if seed == 0 else art.table(rng, (1000, 700), 1.3)
    for x in (150, 500, 850):
        thing = art.clutter(rng)
        paste(table, thing, rectangle(np.array([x, 130.0]), (1.3 * thing.shape[1], 1.3 * thing.shape[0]), x))
    lying = [*lay(deck, ("5S", (-200, 130), 0.3), ("KD", (200, 130), 2)), (deck.back, (-70, 130), 0.1)]
    found = piles(recognizer, spread(table, [*lying, (art.joker(rng, deck), (70, 130), 0)], 1.3))
    assert [pile for pile in found if pile] == [["5S"], ["KD"]]
    assert [] in found


def test_an_unknown_brand_is_never_confidently_wrong_about_its_numbers(recognizer, rng):
    odd = lettered_deck(rng, ("E", *NUMBERS, "Kn", "D", "K"))
    cards = [card for card in DECK if card.rank <= 10][::3]
    found = recognizer.search(spread(felt((1000, 500)), in_rows(odd, cards, rng, 7), 1.4))
    assert {card.card for card in found if card.sure} <= set(cards)
    assert len(found) == len(cards)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (64, 64), (900, 600)])
def test_pictures_of_nothing(recognizer, size):
    assert recognizer.search(felt(size)) == []


def test_a_mirrored_photo_reads_as_if_upright(recognizer, deck, rng):
    assert names(recognizer, cv2.flip(spread(felt(), in_rows(deck, SOME, rng, 4), 1.5), 1)) == Counter(SOME)


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_a_cascade_is_in_order_whichever_way_it_runs(recognizer, rng, degrees):
    deck, cascade = lettered_deck(rng, four_indices=True), ["9C", "8D", "7S", "6H"]
    step = np.array([22, 26]) * (np.cos(np.radians(degrees)), np.sin(np.radians(degrees))) * 1.2
    lying = lay(deck, *((name, (n - 1.5) * step, 0.01 * n) for n, name in enumerate(cascade)))
    assert piles(recognizer, spread(felt((500, 500)), lying, 1.6)) == [cascade]


def test_a_card_under_the_stock_is_listed(recognizer, deck):
    lying = [*lay(deck, ("8H", (0, -30), 0), ("KS", (150, 0), 0)), (deck.back, (0, 8), np.pi / 2)]
    assert piles(recognizer, spread(felt(), lying, 1.5)) == [["8H"], ["KS"]]


@pytest.mark.parametrize("seed", range(3))
def test_chips_and_cards_of_other_games_are_no_piles(recognizer, deck, seed):
    rng, table = np.random.default_rng(seed), felt((1000, 600))
    for x in range(100, 1000, 160):
        thing = Art().lookalike(rng)
        paste(table, thing, rectangle(np.array([x, 130.0]), (1.3 * thing.shape[1], 1.3 * thing.shape[0]), x))
    found = piles(recognizer, spread(table, lay(deck, ("5S", (-100, 110), 0.3), ("KD", (100, 110), 2)), 1.3))
    assert [pile for pile in found if pile] == [["5S"], ["KD"]]
