import json

import numpy as np
import pytest
from PIL import Image

from nertz_datasets.pictures.spread import DUTCH, in_rows, lettered_deck, spread
from nertz_engine import DECK, Card
from nertz_vision.media import load_photo, save_photo

CARDS = ["10H", "QS", "4D"]


def laid_out(cards, size=(600, 300), ranks=None):
    rng = np.random.default_rng(0)
    deck = lettered_deck(rng, ranks) if ranks else lettered_deck(rng)
    return spread(np.full((*size[::-1], 3), (60, 100, 50), np.uint8), in_rows(deck, cards, rng), 1.6)


@pytest.fixture
def photo(tmp_path):
    save_photo(tmp_path / "é 牌.JPG", laid_out([Card.parse(name) for name in CARDS]))
    return tmp_path / "é 牌.JPG"


def named(line):
    return [card for pile in json.loads(line)["piles"] for card in pile["cards"]]


def test_photos_as_phones_save_them_read_alike(nertzcam, tmp_path, photo):
    upright, exif = Image.open(photo), Image.Exif()
    exif[0x0112] = 6
    upright.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=exif)
    upright.convert("RGBA").save(tmp_path / "alpha.png")
    upright.save(tmp_path / "phone.heic")
    lines = nertzcam("read", "--json", photo, "turned.jpg", "alpha.png", "phone.heic").stdout.splitlines()
    assert [named(line) for line in lines] == [CARDS] * 4
    assert json.loads(lines[1])["piles"][1]["at"] == pytest.approx([300, 150], abs=8)


def test_a_grey_photo_comes_with_a_warning(nertzcam, tmp_path, photo):
    Image.open(photo).convert("L").save(tmp_path / "grey.jpg")
    result = nertzcam("read", "grey.jpg")
    assert (result.returncode, "no colour" in result.stderr, "3 piles" in result.stdout) == (0, True, True)


def test_drawing_never_overwrites(nertzcam, tmp_path, photo):
    (tmp_path / "é 牌-cards.jpg").write_text("mine")
    assert nertzcam("read", "--draw", photo).returncode == 0
    assert (tmp_path / "é 牌-cards.jpg").read_text() == "mine"
    assert np.abs(load_photo(tmp_path / "é 牌-cards-2.jpg").astype(int) - load_photo(photo)).max() > 100


@pytest.mark.slow
@pytest.mark.parametrize("command", ["read", "teach", "score"])
@pytest.mark.parametrize(
    ("content", "cause"), [(None, "does not exist"), (b"", "is empty"), (b"a shopping list", "not a")]
)
def test_a_bad_file_gets_one_line(nertzcam, tmp_path, command, content, cause):
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    result = nertzcam(command, "file")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr


@pytest.mark.slow
def test_teaching_is_remembered_until_it_is_forgotten(nertzcam, tmp_path, home):
    save_photo(tmp_path / "deck.png", laid_out(DECK, (1700, 750), DUTCH))

    def right():
        return len(set(named(nertzcam("read", "--json", "deck.png").stdout)))

    untaught = right()
    assert "Learned 52 cards" in nertzcam("teach", "deck.png").stdout
    assert untaught < right() == len(DECK)
    assert nertzcam("teach", "--forget").returncode == 0
    assert not list(home.iterdir())


@pytest.mark.slow
def test_a_deck_that_is_read_well_is_left_alone(nertzcam, tmp_path, home):
    save_photo(tmp_path / "deck.png", laid_out(DECK[:13], (1700, 300)))
    assert "nothing to learn" in nertzcam("teach", "deck.png").stdout
    assert not home.exists()
