import numpy as np
import pytest

from nertz_datasets.art import Art
from nertz_datasets.paint import Shadow, paste, rectangle
from nertz_datasets.pictures import Studio

WHITE = np.full((40, 40, 4), 255, np.uint8)


def shoot(seed):
    return Studio(Art(), np.random.default_rng(seed)).shoot(320, 1.0)


@pytest.fixture(scope="module")
def picture():
    return shoot(1)


def test_a_seed_gives_the_same_picture(picture):
    assert np.array_equal(picture.bgr, shoot(1).bgr)


def test_each_card_shows_only_within_its_outline(picture):
    assert len(picture.cards) > 4
    for number, card in enumerate(picture.cards):
        shown = np.argwhere(picture.uppermost == number)[:, ::-1]
        assert ((shown >= card.quad.min(axis=0) - 1) & (shown <= card.quad.max(axis=0) + 1)).all()


def test_some_cards_show_whole_and_some_are_covered():
    picture = shoot(0)
    shares = [picture.share_seen(number) for number in range(len(picture.cards))]
    assert max(shares) == 1
    assert min(shares) < 0.5


def test_a_sprite_is_pasted_where_its_corners_say():
    table = np.zeros((60, 60, 3), np.uint8)
    paste(table, WHITE, rectangle(np.array([30, 20]), (20, 10), np.pi / 2))
    covered = np.argwhere(table[..., 0] > 127)
    assert (*covered.min(axis=0), *covered.max(axis=0)) == (10, 25, 29, 34)


def test_a_shadow_falls_on_one_side():
    table = np.full((60, 60, 3), 200, np.uint8)
    paste(table, WHITE, rectangle(np.array([30, 30]), (20, 20), 0), Shadow((6, 0), 1, 0.5))
    assert table[30, [16, 30, 43], 0] == pytest.approx((200, 255, 100), abs=2)


def test_a_sprite_outside_the_picture_leaves_it_alone():
    table = np.zeros((60, 60, 3), np.uint8)
    assert paste(table, WHITE, rectangle(np.array([-50, 30]), (20, 20), 0)) is None
    assert not table.any()
