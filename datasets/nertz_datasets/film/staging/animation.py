"""Animate one hand: each of the bots' actions becomes a seat's gestures."""

import cmath
import math
from collections.abc import Sequence

from nertz_datasets.bots import Act, Action, BotHand, Role
from nertz_datasets.film.staging.lake import LakePiles
from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.motion import happens, scatter
from nertz_datasets.film.staging.people import PlayerHand
from nertz_datasets.film.staging.seat import StagedSeat
from nertz_datasets.film.staging.setting import DeadPiles
from nertz_datasets.film.staging.tabletop import Goals, Piece, PieceSpot, Tabletop
from nertz_datasets.film.staging.timings import ActionTiming, timings
from nertz_engine import Behind, Card, Column, Lake, Pile, Target
from nertz_engine.cards import KING

_NUDGES = 0.25
"""At the messiest seat, the share of plays that shift the pile on which they land."""
_NUDGE_SECONDS = 0.12
_SLIDE_MM = (6.0, 28.0)
_SLIDE_SECONDS = (0.15, 0.33)


class HandAnimator:
    def __init__(self, table: Tabletop, seats: Sequence[StagedSeat], lake: LakePiles, dead_piles: DeadPiles) -> None:
        self._table, self._seats, self._lake, self._dead_piles, self._rng = table, seats, lake, dead_piles, table.rng

    def perform(self, played: BotHand) -> dict[Action, Goals]:
        """Add the hand's movements to the table, and return where each action's cards came from."""
        homes = {}
        for seat in self._seats:
            seat.set_hovering(True)
        for action, timing in timings(played):
            seat = self._seats[action.seat]
            to = self._goals(seat, action)
            homes[action] = {piece: self._table.spot(piece) for piece in to}
            hand = self._slide(seat, action, to, timing) or seat.bring(to, timing, action.role)
            match action:
                case Action(act=Act.RETURN):
                    self._table.carry(hand, homes[action], action.t + (action.end - action.t) / 4, action.end)
                case Action(act=Act.PLAY, target=Column(index=int(column), seat=None)) if self._nudges(seat):
                    seat.tidy(column, timing, hand)
                case Action(act=Act.PLAY):
                    timing = seat.press(timing, hand)
            if action.role is not Role.RUNNER:
                seat.turn_up_nertz(timing, hand)
            # Only a lone player fidgets, or a partner would find a column moving just as they reached for it.
            if action.role is Role.ALONE:
                seat.fidget(timing, hand)
        for seat in self._seats:
            seat.set_hovering(False)
            if seat.habits.leans_in:
                seat.lean_in(played.actions[0].t, played.end)
        return homes

    def _slide(self, seat: StagedSeat, action: Action, to: Goals, timing: ActionTiming) -> PlayerHand | None:
        """Now and then let cards down short of their spots, to slide the rest of the way. Returns the hand, if so."""
        # A king is turned over at once, and a card behind a column is pushed there.
        may_slide = action.act is Act.PLAY and action.cards[-1].rank != KING and not isinstance(action.target, Behind)
        if not may_slide or not happens(self._rng, seat.habits.slides):
            return None
        short = cmath.rect(self._rng.uniform(*_SLIDE_MM), seat.mat.frame.angle + self._rng.normal(math.pi / 2, 0.4))
        spin = self._rng.normal(0, 0.12)
        end = timing.t + self._rng.uniform(*_SLIDE_SECONDS)
        hand = seat.bring({piece: spot.shifted(short, spin) for piece, spot in to.items()}, timing, action.role)
        self._table.move(to, timing.t, end)
        return hand

    def _goals(self, seat: StagedSeat, action: Action) -> Goals:
        """Where the action takes each piece."""
        match action.act:
            case Act.PLAY | Act.RETURN:
                pieces = [self._find(seat, *pair) for pair in zip(action.cards, action.sources, strict=True)]
                spots = self._landing(seat, action) if action.act is Act.PLAY else self._attempt(seat, action)
                return dict(zip(pieces, spots, strict=True))
            case Act.TURN:
                pieces = [Piece(card, seat.number) for card in action.cards]
                return dict(zip(pieces, seat.on_waste(len(pieces)), strict=True))
            case Act.TAKE_BACK:
                return {Piece(card, seat.number): seat.on_stream() for card in reversed(action.cards)}
            case Act.TURN_OVER:
                return {piece: seat.on_stream() for piece in reversed(seat.pile(PileKind.WASTE))}
            case Act.BURN:
                return self._burn(seat, action.sources[0] is Pile.NERTZ)
            case _:
                return self._dead_pile(seat, _lake_place(action.target))

    def _find(self, seat: StagedSeat, card: Card, source: Pile | Column) -> Piece:
        """A column may hold another seat's card, left there by a foul."""
        if isinstance(source, Pile):
            return Piece(card, seat.number)
        return next(piece for piece in reversed(seat.pile(PileKind.COLUMN, source.index or 0)) if piece.card == card)

    def _landing(self, seat: StagedSeat, action: Action) -> list[PieceSpot]:
        count = len(action.cards)
        match action.target:
            case Behind(index=column):
                return seat.make_room(column, count, action.t, behind=True)
            case Column(index=int(column), seat=host):
                return (seat if host is None else self._seats[host]).make_room(column, count, action.t)
        place = _lake_place(action.target)
        if (lying := self._table.pile(place)) and self._nudges(seat):
            self._table.push(lying, action.t - _NUDGE_SECONDS, action.t, self._lake.nudge(place.number))
        pose = self._lake.landing(place.number, seat.mat.frame, seat.habits.mess)
        return [self._table.on_top(place, pose.place(scatter(self._rng, 2, 0.04)), face_up=True) for _ in range(count)]

    def _attempt(self, seat: StagedSeat, action: Action) -> list[PieceSpot]:
        """Cards that will be taken back touch down askew, and disturb nothing."""
        if isinstance(action.target, Lake):
            pose = self._lake.landing(_lake_place(action.target).number, seat.mat.frame, seat.habits.mess)
        else:
            pose = seat.mat.frame
        pose = pose.place(scatter(self._rng, 14, 0.2))
        return [self._table.on_top(PileId(PileKind.LOOSE, seat.number), pose, face_up=True) for _ in action.cards]

    def _burn(self, seat: StagedSeat, from_nertz: bool) -> Goals:
        """The top card goes to the bottom; the waste comes along, since it is gathered into the stream first."""
        if from_nertz:
            pile = seat.pile(PileKind.NERTZ)
            bottom = self._table.spot(pile[0])
            return {pile[-1]: bottom._replace(face_up=False, layer=bottom.layer - 1)}
        *rest, top = [*seat.pile(PileKind.STREAM), *reversed(seat.pile(PileKind.WASTE))]
        return {piece: seat.on_stream() for piece in (top, *rest)}

    def _dead_pile(self, seat: StagedSeat, place: PileId) -> Goals:
        pieces = self._table.pile(place)
        if self._dead_piles is DeadPiles.TAKEN_AWAY:
            self._lake.clear(place.number)
            corner = complex(seat.mat.nertz.real, seat.mat.edge.imag)
            return seat.face_down(pieces, PileKind.DEAD_PILES, corner - 25j, mess=2)
        top = self._table.spot(pieces[-1]).pose
        turned = pieces[-1:] if self._dead_piles is DeadPiles.KING_TURNED else pieces[::-1]
        return {
            piece: self._table.on_top(place, top.place(scatter(self._rng, 2, 0.05)), face_up=False) for piece in turned
        }

    def _nudges(self, seat: StagedSeat) -> bool:
        return self._rng.random() < _NUDGES * seat.habits.mess


def _lake_place(target: Target) -> PileId:
    if not isinstance(target, Lake) or target.pile is None:
        raise ValueError(f"{target} is not a numbered lake pile")
    return PileId(PileKind.LAKE, None, target.pile)
