"""Where the watcher chooses to look, on drawn thumbnails in which a cell is four pixels wide."""

import numpy as np
import pytest

from nertz_vision.sightings import Look, Surface
from nertz_vision.watcher.changes import Changes
from nertz_vision.watcher.motion import Motion

ROWS, COLUMNS = 40, 60
WHOLE = slice(0, ROWS), slice(0, COLUMNS)
PAPER = 230
TABLES = {"dark": 60, "pale": 185, "white": PAPER}


class Table:
    """A row of cards along the top, which has been looked at."""

    def __init__(self, shade):
        self.picture = np.full((4 * ROWS, 4 * COLUMNS, 3), shade, np.uint8)
        self.surfaces = np.full((ROWS, COLUMNS), Surface.TABLE, np.uint8)
        for column in range(4, 28, 4):
            self.lay_card(2, column)
        self.motion = Motion(self.picture)
        self.changes = Changes(self.motion)
        self.wait()
        self.look()

    def lay_card(self, row, column):
        card = self.picture[4 * row : 4 * row + 16, 4 * column : 4 * column + 12]
        card[:] = PAPER
        card[1::5, 1::4] = 120
        self.surfaces[row : row + 4, column : column + 3] = Surface.CARD

    def reach_in(self, column, colour):
        self.picture[80:, 4 * column : 4 * column + 24] = colour
        self.surfaces[20:, column : column + 6] = Surface.PERSON

    def wait(self):
        for _ in range(3):
            self.motion.update(self.picture, np.ones((ROWS, COLUMNS), bool))

    def look(self):
        self.changes.looked(WHOLE, Look(0, (0, 0), self.surfaces, ()))
        self.motion.learn_table_colour()


def holds(windows, row, column):
    return any(rows.start <= row < rows.stop and across.start <= column < across.stop for rows, across in windows)


@pytest.mark.parametrize("shade", TABLES.values(), ids=TABLES)
def test_a_card_that_is_put_down_is_looked_at_once(shade):
    table = Table(shade)
    table.lay_card(25, 40)
    table.wait()
    assert holds(table.changes.settled(), 27, 41)
    table.look()
    table.wait()
    assert not table.changes.settled()


def test_the_edge_of_an_arm_on_a_pale_table_is_not_looked_at():
    table = Table(TABLES["pale"])
    table.reach_in(40, (70, 100, 150))
    table.wait()
    assert table.motion.covered[30, 42]
    assert not table.changes.settled()


def test_a_white_sleeve_is_not_looked_at_again_when_its_folds_shift():
    table = Table(TABLES["dark"])
    table.reach_in(40, PAPER)
    table.wait()
    assert holds(table.changes.settled(), 30, 42)
    table.look()
    table.picture[84::6, 164:180] = PAPER - 50
    table.wait()
    assert not table.changes.settled()


def test_a_card_that_a_white_sleeve_leaves_behind_is_looked_at():
    table = Table(TABLES["dark"])
    table.reach_in(40, PAPER)
    table.wait()
    table.look()
    table.reach_in(40, TABLES["dark"])
    table.lay_card(25, 41)
    table.wait()
    assert holds(table.changes.settled(), 27, 42)


def test_a_survey_takes_in_the_cards_and_a_new_back_but_not_the_bare_table():
    table = Table(TABLES["dark"])
    table.picture[100:116, 160:172] = (160, 40, 40)
    table.wait()
    assert not table.changes.settled()
    windows = table.changes.may_hold_cards()
    assert [holds(windows, *cell) for cell in ((3, 5), (27, 41), (27, 10))] == [True, True, False]
