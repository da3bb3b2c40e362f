"""One hand as a timeline of moments, each with its evidence."""

import re
from collections import Counter
from collections.abc import Iterator

from nertz_engine import (
    Accusation,
    Audit,
    Behind,
    Card,
    Column,
    Doubt,
    Judged,
    Lake,
    Pile,
    Play,
    Source,
    Stack,
    Status,
    Target,
    Timeout,
    Topic,
    Verdict,
    judge_hand,
)
from nertz_engine.cards import KING
from nertz_engine.disputes import could_mean
from nertz_engine.verdicts import sentence
from nertzcam.output.game_json import card_name
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.record.changes import PlayId, Ruled
from nertzcam.record.plays import origin_of
from nertzcam.record.question_view import QuestionView
from nertzcam.review.charges import Case, cases_in, outcome_text, play_in, rulings_on
from nertzcam.review.focus import Locator
from nertzcam.review.moments import Charge, Moment, MomentKind, Played, moment_key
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
        self.result = hand.result
        self.words = game.words
        self.locator = Locator(game, hand, size)
        self._game = game
        self._hand = hand
        self._rules = hand.rules
        self._ids: dict[object, PlayId] = {known.now: known.id for known in hand.plays}
        self._plays = [(play, entry) for entry in self.result.judged if isinstance(play := entry.event, Play | Stack)]

    def moments(self) -> list[Moment]:
        races = Races(self._hand, self.words, self.locator).moments()
        plays = (self._play(play, entry) for play, entry in self._plays)
        moments = sorted((*plays, *races, *self._flags(), *self._remarks(), *self._calls()), key=lambda one: one.t)
        repeats = Counter[str]()
        for moment in moments:
            first = moment_key(moment.kind, moment.seat, moment.t)
            moment.key = moment_key(moment.kind, moment.seat, moment.t, repeats[first])
            repeats[first] += 1
        return moments

    def _play(self, play: Play | Stack, entry: Judged) -> Moment:
        cards = ", ".join(str(card or "an unread card") for card in play.cards)
        source = play.sources[0] if len(set(play.sources)) == 1 else None
        points = -self._rules.nertz_card * play.sources.count(Pile.NERTZ)
        if isinstance(play.target, Lake):
            kings = sum(card is not None and card.rank == KING for card in play.cards)
            points += self._rules.lake_card * len(play.cards) + self._rules.king_bonus * kings
        plain = entry.judgement.verdict is Verdict.LEGAL and not entry.judgement.kind
        call_t = self.result.call_t
        return Moment(
            kind="play",
            t=play.t,
            seat=play.seat,
            title=self.words.say(sentence(f"{cards}{_from(source)} {_to(play.target)}")),
            text="" if plain else self.words.say(entry.judgement.reason),
            cards=list(map(card_name, play.cards)),
            piles=[*dict.fromkeys(filter(None, map(_pile, (*play.sources, play.target))))],
            focus=self.locator.play(play),
            ring=self.locator.ring(play),
            stills=_stills(play.t, play.lifted),
            called=call_t if call_t is not None and abs(play.t - call_t) <= _AT_THE_CALL_SECONDS else None,
            play=Played(
                id=self._ids.get(play),
                racers=sorted({other.seat for other, _ in self._plays if could_mean(other, play.t, play.cards[0])}),
                origin=origin_of(source),
                lake_pile=play.target.pile if isinstance(play.target, Lake) else None,
                points=points * entry.counted,
            ),
        )

    def _flags(self) -> Iterator[Moment]:
        by_camera = judge_hand(self._hand.record.account, self._rules).flags
        for case in (case for case in cases_in(self._hand) if not case.is_asked):
            seen = any((one.t, one.kind, one.card) == (case.t, case.foul, case.card) for one in by_camera)
            moment = self._about("flag", case.t, case.seat, sentence(case.foul.label), case.reason, case.card)
            moment.charge = self._charge(case, _SEEN if seen else _REPORTED)
            yield moment

    def _remarks(self) -> Iterator[Moment]:
        ruled = {(ruling.t, ruling.seat) for ruling in self.result.hand.rulings}
        for note in self.result.notes:
            if note.kind and note.seat is not None and (note.t, note.seat) not in ruled:
                moment = self._about("note", note.t, note.seat, f"Possible {note.kind.label}", note.text)
                moment.charge = self._charge(Case(note.t, note.seat, note.kind, None, "", Status.OPEN), _SUSPECTED)
                yield moment
            else:
                yield self._about("note", note.t, note.seat, "Note", note.text)
        accusations = [event for event in self.result.hand.events if isinstance(event, Accusation)]
        for asked in self._hand.questions:
            charges = (one for one in accusations if (one.t, one.seat) == (asked.t, asked.seat))
            if asked.topic is Topic.RULING and (charge := next(charges, None)):
                title = f"Accused: {charge.foul.label}"
                moment = self._about("question", asked.t, asked.seat, title, asked.text, charge.card)
                case = Case(charge.t, charge.seat, charge.foul, charge.card, "", Status.OPEN)
                moment.charge = self._charge(case, _REPORTED)
            elif asked.doubt is Doubt.LATE_CARD and asked.card:
                moment = self._about("question", asked.t, asked.seat, "Question", asked.text, asked.card)
            else:
                moment = self._moment("question", asked.t, asked.seat, "Question", asked.text)
            moment.question = QuestionView.of(asked, self.words)
            yield moment
        for stall in self.result.stalls:
            moment = self._moment("stall", stall.t, None, "Everyone is stuck", "")
            moment.until = stall.until
            yield moment
        for entry in self.result.judged:
            if isinstance(event := entry.event, Timeout):
                moment = self._moment("note", event.t, event.seat, "Timeout", entry.judgement.reason)
                moment.text = f"“{event.reason}” {moment.text}" if event.reason else moment.text
                yield moment
            elif isinstance(event, Audit):
                yield self._moment("note", event.t, event.seat, "Audit", entry.judgement.reason)

    def _calls(self) -> Iterator[Moment]:
        for seat in self.result.callers:
            yield self._moment("call", self.result.call_t or 0, seat, "Called Nertz", "")

    def _about(
        self, kind: MomentKind, t: float, seat: int | None, title: str, text: str, card: Card | None = None
    ) -> Moment:
        """A moment that may concern a play, and then takes its cards, piles and place."""
        moment = self._moment(kind, t, seat, title, text)
        moment.cards = [str(card)] if card else []
        if seat is not None and (play := play_in(self._hand, t, seat, card)):
            shown = self._play(play, next(entry for other, entry in self._plays if other is play))
            moment.cards = moment.cards or shown.cards
            moment.piles = shown.piles
            moment.play = shown.play
            moment.focus = shown.focus
            moment.ring = shown.ring
            moment.stills = shown.stills
            moment.called = shown.called
        return moment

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

    def _charge(self, case: Case, certainty: str) -> Charge:
        dismissal = Ruled.model_construct(t=case.t, seat=case.seat, foul=case.foul, remedy=None)
        return Charge(
            foul=case.foul,
            rule=self.words.say(case.foul.rule),
            certainty=certainty,
            status=case.status,
            penalty=self._rules.penalty_for(case.foul),
            voters=sorted(may_vote(self._game, self._hand, dismissal)),
            entry=max(rulings_on(self._hand, case), default=None),
            outcome=outcome_text(self._hand, case, self.words),
        )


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
