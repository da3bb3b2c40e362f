"""One hand as a timeline of moments, each with its evidence."""

import re
from collections import Counter
from collections.abc import Iterator

from nertz_engine import Card, Doubt, Judged, Rules, Topic, Verdict, judge_hand
from nertz_engine.cards import KING
from nertz_engine.disputes import could_mean
from nertz_engine.events import Accusation, Audit, Play, Stack, Timeout
from nertz_engine.places import Behind, Column, Lake, Pile, Source, Target
from nertz_engine.verdicts import sentence
from nertzcam.output.game_json import card_name
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.record.changes import PlayId, Ruled
from nertzcam.record.plays import origin_of
from nertzcam.record.question_view import QuestionView
from nertzcam.review.charges import Charge, charge_of, charges_in, play_in
from nertzcam.review.focus import Locator
from nertzcam.review.moments import ChargeDetail, Moment, MomentKind, Played, moment_key
from nertzcam.review.races import Races
from nertzcam.session.decisions import may_vote

_BEFORE_SECONDS = 1.5
_AFTER_SECONDS = 1.2
_AT_THE_CALL_SECONDS = 1.0

_SEEN = "The camera saw this clearly. It can still be wrong, so look before you rule."
_SUSPECTED = "Only a suspicion: the camera could not be sure, and accuses no one."
_REPORTED = "This comes from people at the table, and not from the camera."


class Timeline:
    def __init__(self, game: JudgedGame, hand: JudgedHand, size: tuple[int, int] | None) -> None:
        self.words = game.words
        self.locator = Locator(game, hand, size)
        self._game = game
        self._hand = hand
        self._result = hand.result
        self._ids: dict[object, PlayId] = {known.now: known.id for known in hand.plays}
        self._plays = [(play, entry) for entry in hand.result.judged if isinstance(play := entry.event, Play | Stack)]

    def moments(self) -> list[Moment]:
        plays = (self._play(play, entry) for play, entry in self._plays)
        races = Races(self._hand, self.words, self.locator).moments()
        moments = [*plays, *races, *self._flags(), *self._notes(), *self._questions(), *self._stoppages()]
        repeats = Counter[str]()
        for moment in moments:
            first = moment_key(moment.kind, moment.seat, moment.t)
            moment.key = moment_key(moment.kind, moment.seat, moment.t, repeats[first])
            repeats[first] += 1
        return sorted(moments, key=lambda moment: moment.t)

    def _play(self, play: Play | Stack, entry: Judged) -> Moment:
        cards = ", ".join(str(card or "an unread card") for card in play.cards)
        title = sentence(f"{cards}{_from(_source(play))} {_to(play.target)}")
        is_plain = entry.judgement.verdict is Verdict.LEGAL and not entry.judgement.kind
        moment = self._moment("play", play.t, play.seat, title, "" if is_plain else entry.judgement.reason)
        self._add_evidence(moment, play, entry.counted)
        return moment

    def _flags(self) -> Iterator[Moment]:
        by_camera = judge_hand(self._hand.record.account, self._hand.rules).flags
        for charge in (charge for charge in charges_in(self._hand, self.words) if not charge.is_asked):
            seen = any((one.t, one.kind, one.card) == (charge.t, charge.foul, charge.card) for one in by_camera)
            moment = self._about("flag", charge.t, charge.seat, sentence(charge.foul.label), charge.reason, charge.card)
            moment.charge = self._in_detail(charge, _SEEN if seen else _REPORTED)
            yield moment

    def _notes(self) -> Iterator[Moment]:
        ruled = {(ruling.t, ruling.seat) for ruling in self._result.hand.rulings}
        for note in self._result.notes:
            moment = self._about("note", note.t, note.seat, "Note", note.text)
            if note.kind and note.seat is not None and (note.t, note.seat) not in ruled:
                suspicion = charge_of(self._hand, self.words, Accusation(note.t, note.seat, note.kind))
                moment.title = self.words.say(f"Possible {note.kind.label}")
                moment.charge = self._in_detail(suspicion, _SUSPECTED)
            yield moment

    def _questions(self) -> Iterator[Moment]:
        accusations = [event for event in self._result.hand.events if isinstance(event, Accusation)]
        for asked in self._hand.questions:
            meant = (one for one in accusations if (one.t, one.seat) == (asked.t, asked.seat))
            if asked.topic is Topic.RULING and (said := next(meant, None)):
                title = f"Accused: {said.foul.label}"
                moment = self._about("question", said.t, said.seat, title, asked.text, said.card)
                moment.charge = self._in_detail(charge_of(self._hand, self.words, said), _REPORTED)
            elif asked.doubt is Doubt.LATE_CARD and asked.card:
                moment = self._about("question", asked.t, asked.seat, "Question", asked.text, asked.card)
            else:
                moment = self._moment("question", asked.t, asked.seat, "Question", asked.text)
            moment.question = QuestionView.of(asked, self.words)
            yield moment

    def _stoppages(self) -> Iterator[Moment]:
        for stall in self._result.stalls:
            yield self._moment("stall", stall.t, None, "Everyone is stuck", "")
        for entry in self._result.judged:
            if isinstance(event := entry.event, Timeout):
                moment = self._moment("note", event.t, event.seat, "Timeout", entry.judgement.reason)
                moment.text = f"“{event.reason}” {moment.text}" if event.reason else moment.text
                yield moment
            elif isinstance(event, Audit):
                yield self._moment("note", event.t, event.seat, "Audit", entry.judgement.reason)
        for seat in self._result.callers:
            yield self._moment("call", self._result.call_t or 0, seat, "Called Nertz", "")

    def _moment(self, kind: MomentKind, t: float, seat: int | None, title: str, text: str) -> Moment:
        return Moment(
            kind=kind,
            t=t,
            seat=seat,
            title=self.words.say(title),
            text=self.words.say(text),
            names_seat=bool(re.search(rf"\b[Ss]eat {seat}\b", text)),
            focus=self.locator.seat(seat),
            stills=_stills(t),
        )

    def _about(
        self, kind: MomentKind, t: float, seat: int | None, title: str, text: str, card: Card | None = None
    ) -> Moment:
        """A moment that may concern a play, and then has its evidence."""
        moment = self._moment(kind, t, seat, title, text)
        moment.cards = [str(card)] if card else []
        if seat is not None and (play := play_in(self._hand, t, seat, card)):
            self._add_evidence(moment, play, next(entry.counted for other, entry in self._plays if other is play))
        return moment

    def _add_evidence(self, moment: Moment, play: Play | Stack, is_counted: bool) -> None:
        call_t = self._result.call_t
        moment.cards = moment.cards or list(map(card_name, play.cards))
        moment.piles = [*dict.fromkeys(filter(None, map(_pile, (*play.sources, play.target))))]
        moment.focus = self.locator.play(play)
        moment.ring = self.locator.ring(play)
        moment.stills = _stills(play.t, play.lifted)
        moment.called = call_t if call_t is not None and abs(play.t - call_t) <= _AT_THE_CALL_SECONDS else None
        moment.play = Played(
            id=self._ids.get(play),
            racers=sorted({other.seat for other, _ in self._plays if could_mean(other, play.t, play.cards[0])}),
            origin=origin_of(_source(play)),
            lake_pile=play.target.pile if isinstance(play.target, Lake) else None,
            points=_points(play, self._hand.rules) * is_counted,
        )

    def _in_detail(self, charge: Charge, certainty: str) -> ChargeDetail:
        dismissal = Ruled.model_construct(t=charge.t, seat=charge.seat, foul=charge.foul, remedy=None)
        voters = sorted(may_vote(self._game, self._hand, dismissal))
        return ChargeDetail(**dict(charge), rule=self.words.say(charge.foul.rule), certainty=certainty, voters=voters)


def _points(play: Play | Stack, rules: Rules) -> int:
    in_lake = play.cards if isinstance(play.target, Lake) else ()
    kings = sum(card is not None and card.rank == KING for card in in_lake)
    return rules.lake_card * len(in_lake) + rules.king_bonus * kings - rules.nertz_card * play.sources.count(Pile.NERTZ)


def _source(play: Play | Stack) -> Source:
    return play.sources[0] if len(set(play.sources)) == 1 else None


def _stills(t: float, lifted: float | None = None) -> tuple[float, float, float]:
    return min(t - _BEFORE_SECONDS, max(lifted or t, t - 2 * _BEFORE_SECONDS)), t, t + _AFTER_SECONDS


def _pile(place: Source | Target) -> str | None:
    if isinstance(place, Lake):
        return f"lake {place.pile}"
    return "river" if isinstance(place, Behind) else origin_of(place)


def _from(source: Source) -> str:
    if isinstance(source, Column):
        return f" from {_column(source.index)}"
    return "" if source is None else " from the Nertz pile" if source is Pile.NERTZ else f" from the {source}"


def _to(target: Target) -> str:
    match target:
        case Lake():
            return "to the lake"
        case Behind():
            return f"to behind {_column(target.index)}"
        case Column():
            return f"to {_column(target.index)}" + ("" if target.seat is None else f" of seat {target.seat}")
    return "to a place that was not seen"


def _column(index: int | None) -> str:
    return "the river" if index is None else f"column {index + 1}"
