"""What people say of a hand: who played it, their counts, who called, and whether it counts."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from nertz_engine import Hand, InputError, SeatScore
from nertz_engine.settings import MAX_SEATS
from nertzcam.record import JudgedGame, JudgedHand, Stage
from nertzcam.record.changes import Called, Change, Counted, LeftOut, Marked, Named, Typed
from nertzcam.record.counts import unknown_count
from nertzcam.record.fields import HandId, HandMark, Players, SeatIds
from nertzcam.record.renumbering import renumbered_change
from nertzcam.session.command import Command, hand_named
from nertzcam.session.consequences import lake_mismatch, upset
from nertzcam.session.contradictions import refuse_contradictions
from nertzcam.session.draft import Draft, check_seats, next_seat
from nertzcam.session.games import for_next_hand
from nertzcam.session.handicaps import follow_handicaps
from nertzcam.session.players import check_seating


class CorrectHand(Command):
    """Say anything about a hand. What is left out stays as it is, so several people may each send their part.

    If `hand` is the identity that the next hand will have, that hand is added, with every seat that is playing. A
    `mark` alone does not add it, and waits for it.
    """

    kind: Literal["correct_hand"] = "correct_hand"
    hand: HandId
    counts: Annotated[tuple[Counted, ...], Field(max_length=MAX_SEATS)] = ()
    """As the page shows them, which is after any ruling."""
    claims: SeatIds = ()
    """Seats that say they called. If that makes more than one, the table is asked."""
    disclaims: SeatIds = ()
    callers: SeatIds | None = None
    """The table's own answer to who called, which settles any claims."""
    left_out: SeatIds = ()
    """Seats that did not play this hand."""
    newcomer: Players | None = None
    """Someone who played this hand and has no seat in the game. Theirs is the count of the seat after the last."""
    mark: HandMark | None = None

    @property
    def _is_about_cards(self) -> bool:
        return bool(self.counts or self.claims or self.disclaims or self.left_out) or self.callers is not None

    def carry_out(self, draft: Draft) -> None:
        game = draft.game(self.game)
        if self.hand != game.record.next_hand or game.record.is_recording:
            self._check(game)
            self._change(draft, game, hand_named(game, self.hand))
        elif self._is_about_cards or not self.mark:
            self._add_hand(draft)
        elif self.mark != self.at_the_table(draft).next_mark:
            game = for_next_hand(draft).game
            draft.log(game, [Marked(mark=self.mark)], game.record.next_hand)

    def has_added_a_hand(self, game: JudgedGame) -> bool:
        return any(entry.command == self.id for entry, _ in game.record.changes(Typed))

    def _check(self, game: JudgedGame) -> None:
        counted = {count.seat for count in self.counts}
        if self.newcomer and next_seat(game) not in counted:
            raise InputError("The new player has no counts; give both.")
        named = {*counted, *self.claims, *self.disclaims, *(self.callers or ()), *self.left_out}
        check_seats(game, named - {len(game.seats)} if self.newcomer else named)
        if len(counted.union(self.left_out)) < len(self.counts) + len(self.left_out):
            raise InputError("A player is counted twice; give each one line.")
        if any(count.points is not None and len(count.given()) > 1 for count in self.counts):
            raise InputError("A player has both counts and a score; give one or the other.")

    def _add_hand(self, draft: Draft) -> None:
        """After a win the hand opens the next game, in which the seats may have other numbers."""
        last = self.at_the_table(draft)
        if last.record.demo:
            raise InputError("This is the demo's game; leave the demo, and count the hand then.")
        self._check(last)
        if last.is_in_play:
            raise InputError(f"Hand {len(last.hands)} is still being played; end it first.")
        counted = {count.seat for count in self.counts if count.seat < len(last.seats)}
        if not (seats := last.playing.union(counted).difference(self.left_out)):
            raise InputError("No one is playing yet; pick the players first.")
        game, numbers = for_next_hand(draft, {*seats, *self.claims, *(self.callers or ())} - {len(last.seats)})
        numbers[len(last.seats)] = len(game.seats)
        blanks = tuple(unknown_count(game.place_of(numbers[seat])) for seat in sorted(seats))
        game = draft.add_hand(game, Hand(counts=blanks), Stage.OVER)
        command = renumbered_change(self, numbers, ("seat", "claims", "callers"))
        command.model_copy(update={"disclaims": (), "left_out": ()})._change(draft, game, game.hands[-1], Typed())

    def _change(self, draft: Draft, game: JudgedGame, hand: JudgedHand, *first: Change) -> None:
        if hand.stage is Stage.PLAYING and self._is_about_cards:
            raise InputError(f"Hand {game.number_of(hand)} is still being played; give its counts once it has ended.")
        changes = [*first, *self._counts(game, hand), *self._call(hand), *self._leaving(game, hand), *self._mark(hand)]
        if self.newcomer:
            check_seating(game, seat := next_seat(game), self.newcomer)
            game = draft.put(game.record.with_place(seat, None))
            changes.append(Named(seat=seat, players=self.newcomer))
        after = draft.log_in(game, hand, changes)
        refuse_contradictions(game, after)
        if self.newcomer:
            follow_handicaps(draft, after)
        if mismatch := lake_mismatch(hand, hand_named(after, hand.id)):
            self.confirm(f"{after.words.say(mismatch)} {upset(game, after)}".strip(), "Save these counts")

    def _counts(self, game: JudgedGame, hand: JudgedHand) -> Iterator[Counted]:
        """A count that agrees with the camera's is logged too, so that it no longer follows the plays."""
        scores = {score.seat: score for score in hand.result.scores}
        for count in self.counts:
            score = scores.get(count.seat)
            if not count.is_whole and (not score or score.points is not None or hand.is_blank(count.seat)):
                raise InputError(f"{game.words.name(count.seat)} has no counts in this hand yet; give both.")
            typed = hand.answers.counts.get(count.seat, Counted(seat=count.seat)).given()
            if count.given() and not (score and count.given().keys() <= typed.keys() and _is_as_shown(count, score)):
                yield count if count.points is not None else _before_rulings(game, hand, count)

    def _call(self, hand: JudgedHand) -> Iterator[Called]:
        if self.callers is not None:
            if hand.asks_who_called or set(self.callers) != set(hand.result.callers):
                yield Called(seats=self.callers)
            return
        is_disputed = hand.answers.is_call_disputed
        before = set(hand.result.callers if is_disputed or not hand.asks_who_called else ())
        if (seats := before.union(self.claims).difference(self.disclaims)) != before:
            yield Called(seats=tuple(sorted(seats)), disputed=len(seats) > 1 and (is_disputed or not seats < before))

    def _leaving(self, game: JudgedGame, hand: JudgedHand) -> Iterator[LeftOut]:
        if self.left_out and not self.counts and set(self.left_out).issuperset(hand.seats):
            raise InputError("That would leave no one in the hand; make it void instead.")
        for seat in sorted(set(self.left_out).intersection(hand.seats)):
            if seat in hand.took_part:
                raise InputError(f"{game.words.name(seat)} has plays or rulings in this hand; look at them in Review.")
            yield LeftOut(seat=seat)

    def _mark(self, hand: JudgedHand) -> Iterator[Marked]:
        if self.mark and self.mark != hand.mark:
            if hand.is_void_by_ruling:
                raise InputError("A ruling made this hand void; undo that in Review first.")
            yield Marked(mark=self.mark)


def _is_as_shown(count: Counted, score: SeatScore) -> bool:
    return all(getattr(score, name) == given for name, given in count.given().items())


def _before_rulings(game: JudgedGame, hand: JudgedHand, count: Counted) -> Counted:
    """The count as it was before rulings moved any card. The engine moves those cards itself, and must do so once."""
    cards = [card for card in hand.moved.values() if card.play.seat == count.seat]
    moved = {
        "lake": -sum(card.from_lake for card in cards),
        "nertz_left": sum(card.to_nertz_pile for card in cards),
        "kings": -sum(card.is_lake_king for card in cards),
    }
    before = {name: shown - moved[name] for name, shown in count.given().items()}
    if min(before.values()) < 0:
        name = game.words.name(count.seat)
        raise InputError(f"A ruling has put a card back in the Nertz pile of {name}; count it, or undo the ruling.")
    return count.model_copy(update=before)
