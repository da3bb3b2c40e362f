"""A table that tests play on move by move, and that reports itself as a perfect watcher would."""

from dataclasses import fields, replace

import numpy as np
import pytest

from nertz_engine import CASUAL, DECK, Card, Column, HandResult, Lake, Play, judge_game
from nertz_models.pose import Pose, scaling
from nertz_models.reader import normalised
from nertz_vision.inference import Referee
from nertz_vision.media import Loudness
from nertz_vision.sightings import CELLS, CardDetection, Cover, Framing, Look, Surface, Word

SIZE = np.array([16, 14])
WIDE = np.array([26, 14])
MIDDLES = (SIZE / 2, SIZE / 2, SIZE / 2 + (11, 0))
SHORT_GAME = replace(CASUAL, nertz_pile=3)
STEP = 0.1
QUIET = -50
TINTS = ([0.5, -0.2, 1.2], [-0.3, 0.6, 1.2], [0.6, 0.6, 0.8])
DOWN = np.array([0, 1.0])


def chances(name):
    """`5H` is read surely, and `5H?5D` is a 5H that looks rather more like a 5D."""
    logits = np.full(len(DECK), -14.0)
    for logit, card in zip((0, 1), name.split("?"), strict=False):
        logits[DECK.index(Card.parse(card))] = logit
    return normalised(logits)


class ReadableHand(HandResult):
    """A hand's result, with short forms for tests to compare."""

    @staticmethod
    def of(result):
        return ReadableHand(**{field.name: getattr(result, field.name) for field in fields(result)})

    @property
    def counts(self):
        return [(score.lake, score.nertz_left, score.sure) for score in self.scores]

    @property
    def fouls(self):
        return [(flag.seat, flag.kind, str(flag.card)) for flag in self.flags]

    @property
    def asked(self):
        return [(question.seat, question.topic) for question in self.questions]

    @property
    def plays(self):
        return [describe(event) for event in self.hand.events if isinstance(event, Play)]


def describe(play):
    source = "river" if isinstance(play.source, Column) else play.source
    target = "lake" if isinstance(play.target, Lake) else "river"
    return f"{play.seat} {' '.join(map(str, play.cards))} {source}>{target}"


class ScriptedTable:
    """Seat 0 is at the foot of the picture, seat 1 at its head, and any seat 2 beside seat 0.

    Piles are named `0n`, `0w`, `0c2` and `L3`, and `0s` is a spread.
    """

    def __init__(self, rules=SHORT_GAME, sound=True, room_for_three=False):
        self.referee, self.t, self.sound, self.size = Referee(rules), 0.0, sound, WIDE if room_for_three else SIZE
        self.piles, self.pushed, self.face_down, self.tints = {}, {}, set(), TINTS
        self.hidden, self.arm, self.loud, self.imagined = set(), None, QUIET, []
        self.papers, self.decks = None, {}
        """The look of each deck's faces, if they have one, and the deck of each lake pile's top card."""
        self._before, self._rng = (False, 0), np.random.default_rng(0)
        self.referee.feed(Framing(0, scaling(70), tuple(70 * self.size), fresh=True))

    def deal(self, first="AH 9S 7D KC / 2H 3H 4H", second="AS 8H 6C QD / 10D 5S 9C", third=""):
        """Each seat as its four river cards, a slash, and its Nertz pile from the top down."""
        for seat, cards in enumerate((first, second, third)):
            if not cards:
                continue
            river, nertz = (part.split() for part in cards.split("/"))
            self.piles |= {f"{seat}c{n}": [card] for n, card in enumerate(river)} | {f"{seat}n": nertz[::-1]}
        return self.wait(1.5)

    def turn(self, seat, card):
        self.hidden.add(f"{seat}w")
        self.wait(0.4).piles.setdefault(f"{seat}w", []).append(card)
        self.hidden.discard(f"{seat}w")
        return self.wait(0.6)

    def move(self, source, target, cards=1, behind=False, rest=0.7, seat=None):
        """With `rest` at 0 the hand does not leave the target before the next move. A Nertz card's back shows first."""
        hidden = set(self.hidden)
        self.hidden.add(source)
        self.wait(0.3)
        taken = self.piles[source][-cards:]
        del self.piles[source][-cards:]
        self.face_down |= {source} if source.endswith("n") else set()
        self.hidden, self.arm = hidden | {target}, (int(source[0]) if seat is None else seat, target)
        self.wait(0.4)
        pile = self.piles.setdefault(target, [])
        pile[:] = taken + pile if behind else pile + taken
        self.decks[target] = self.arm[0]
        self.hidden, self.arm = hidden | ({target} if not rest else set()), None
        self.wait(rest or STEP).face_down.discard(source)
        return self.wait(0.5)

    def imagine(self, pile, card, seconds, by, held=0.0, whole=True):
        """For a while, the watcher also reports a card that is not on top of the pile."""
        pose = Pose(self._at(pile) + by, np.array([1.0, 0]), 1.42 * DOWN)
        self.imagined = [CardDetection(pose, chances(card), whole, () if whole else (pose.point(0.1, 0.11),), held)]
        self.wait(seconds).imagined = []
        return self

    def shout(self, decibels=-20, says_nertz=False):
        self.loud, began = decibels, self.t
        self.wait(0.4).loud = QUIET
        if says_nertz:
            self.referee.feed(Word(began, 0.9))
        return self

    def unwatched(self, seconds, happens=lambda table: None):
        """A gap in the recording, during which something may be done to the piles."""
        happens(self)
        self.t = round(self.t + seconds, 2)
        return self.wait(1)

    def lay_out(self, seat, cards, seconds=2):
        """Whatever the seat had laid out is taken up first."""
        self.piles.pop(f"{seat}s", None)
        self.wait(0.5).piles[f"{seat}s"] = cards.split()
        return self.wait(seconds)

    def gather_lake(self):
        self.piles = {name: cards for name, cards in self.piles.items() if name[0] != "L"}
        return self.wait(3)

    def sweep(self):
        self.piles.clear()
        return self.wait(4)

    def wait(self, seconds):
        for _ in range(round(seconds / STEP)):
            self._report()
            self.t = round(self.t + STEP, 2)
        return self

    def play_out(self):
        """Seat 0 plays its ace and its three Nertz cards."""
        self.move("0c0", "L0")
        for _ in range(3):
            self.move("0n", "L0")
        return self

    def finish(self):
        return self.play_out().shout().wait(5).hand()

    def hands(self):
        return [ReadableHand.of(hand) for hand in self.result().hands]

    def result(self):
        return judge_game(self.referee.game())

    def hand(self):
        return self.hands()[-1]

    def _at(self, pile):
        if pile[0] == "L":
            at = np.array([2.5 + 2 * int(pile[1:]), 7.0])
        elif pile[1] == "s":
            at = MIDDLES[int(pile[0])] + np.array([-1.5, 5.3]) * (1, -1, 1)[int(pile[0])]
        else:
            x = {"n": -3.5, "w": 3.5}.get(pile[1]) or 1.25 * (int(pile[2]) - 1.5)
            at = MIDDLES[int(pile[0])] + np.array([x, 3.0]) * (1, -1, 1)[int(pile[0])]
        return at + self.pushed.get(pile, 0)

    def _detections(self, name, cards):
        towards_player = DOWN * (-1 if name[0] == "1" else 1)
        if name in self.face_down:
            tint = np.array(self.tints[int(name[0])]) if name[0] != "L" else None
            yield CardDetection(Pose(self._at(name), np.array([1.0, 0]), 1.42 * DOWN), None, True, appearance=tint)
            return
        fanned = cards if name[1] in "cs" else cards[-1:]
        step = 0.3 * (towards_player[::-1] if name[1] == "s" else towards_player)
        for depth, card in enumerate(fanned):
            crop = np.zeros((88, 64, 3), np.uint8) if "?" in card else None
            down = 1.42 * towards_player
            pose = Pose(self._at(name) + depth * step, np.array([down[1], 0]) / 1.42, down)
            is_top, indices = depth == len(fanned) - 1, (pose.point(0.1, 0.11),)
            yield CardDetection(pose, chances(card), is_top, indices, crop=crop, appearance=self._paper(name))

    def _paper(self, pile):
        if self.papers is None:
            return None
        return self.papers[self.decks[pile] if pile[0] == "L" else int(pile[0])] + self._rng.normal(0, 0.2, 3)

    def _report(self):
        surfaces = np.full(self.size[::-1] * CELLS, Surface.TABLE, np.uint8)
        showing = {name: list(self._detections(name, cards)) for name, cards in self.piles.items() if cards}
        for detection in (detection for detections in showing.values() for detection in detections):
            (left, top), (right, bottom) = (
                (detection.pose.centre + side * np.array([0.5, 0.7])) * CELLS for side in (-1, 1)
            )
            surfaces[int(top) : int(bottom) + 1, int(left) : int(right) + 1] = Surface.CARD
        for name in self.hidden:
            x, y = (self._at(name) * CELLS).astype(int)
            length = 3 + len(self.piles.get(name, ())) * ("c" in name)
            surfaces[
                y - (length if name[0] == "1" else 3) : y + (length if name[0] in "02" else 3) + 1, x - 2 : x + 3
            ] = Surface.PERSON
        cover = (surfaces == Surface.PERSON) | (self.t == 0)
        if self.arm:
            shoulder = MIDDLES[self.arm[0]] + DOWN * 6.9 * (1, -1, 1)[self.arm[0]]
            for x, y in (np.linspace(self._at(self.arm[1]), shoulder, 40) * CELLS).astype(int):
                cover[max(y - 1, 0) : y + 2, x - 1 : x + 2] = True
        # What has changed counts as covered until it has been looked at.
        cover, self._before = cover | self._before[0] | (surfaces != self._before[1]), (cover, surfaces)
        seen = tuple(
            detection for name, detections in showing.items() if name not in self.hidden for detection in detections
        )
        self.referee.feed(Cover(self.t, cover))
        self.referee.feed(Look(self.t, (0, 0), surfaces, (*seen, *self.imagined)))
        for t in (self.t, self.t + STEP / 2) if self.sound else ():
            self.referee.feed(Loudness(t, self.loud))


@pytest.fixture
def tabletop():
    return ScriptedTable
