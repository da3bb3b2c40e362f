"""Judging one hand: from its record to flags, notes, questions and scores."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter

from nertz_engine import doubts, highlights
from nertz_engine.disputes import judge_short_pile, same_moment
from nertz_engine.events import Accusation, Note, Play, Question, Stack
from nertz_engine.piles import nertz_dealt
from nertz_engine.possible import impossible_counts
from nertz_engine.question_text import rule_on
from nertz_engine.questions import open_questions
from nertz_engine.record import Hand, Remedy, Seat
from nertz_engine.replay import Replay
from nertz_engine.results import Flag, HandResult, SeatScore
from nertz_engine.rules import CASUAL, Rules
from nertz_engine.rulings import carry_out, concerns, in_force, mark_flags
from nertz_engine.scoring import Tally
from nertz_engine.topics import CALL_TOPICS
from nertz_engine.verdicts import FairPlay, Foul, Judgement, Verdict, unproven

_BY_TIME = attrgetter("t")


def judge_hand(hand: Hand, rules: Rules = CASUAL, seats: Sequence[Seat] = ()) -> HandResult:
    """Judge and score a hand, finished or not. `seats` matters only if some are teams."""
    numbered, failed_votes = in_force(hand)
    replay = Replay(hand, rules, seats, list(numbered.values()))
    callers = tuple(replay.ending.callers)
    flags, notes = _flags_and_notes(replay, rules)
    notes += (*(event for event in hand.events if isinstance(event, Note)), *replay.missed_plays.held, *failed_votes)

    tallies = {seat: Tally.of(layout) for seat, layout in replay.table.seats.items()}
    close_plays = doubts.close_plays(replay)
    doubts.widen(tallies, close_plays, callers)
    for seat, count in replay.counts.items():
        tallies[seat].overrule(count)
    for seat in callers:
        tallies[seat].bonus = rules.call_bonus // len(callers)
    charges = list(_accusations(replay, flags))
    notes += (charge for charge in charges if isinstance(charge, Note))
    # The call and a stated count of cards left cannot both be right.
    not_out = [seat for seat in callers if tallies[seat].nertz_left.value]
    for seat in (*not_out, *impossible_counts(hand, rules)):
        tallies[seat].sure = False
    mark_flags(flags, replay.rulings, rules)
    notes += carry_out(numbered, replay.judged, tallies, rules)
    void = any(ruling.remedy is Remedy.VOID for ruling in replay.rulings)

    questions = open_questions(replay, tallies, close_plays)
    if rules.call_bonus:
        _doubt_the_bonus(tallies, questions)
    questions += (charge for charge in charges if isinstance(charge, Question))

    scores = _scores(replay, tallies)
    feats = [
        *(feat for deal in hand.deals for feat in highlights.from_deal(deal, hand.start)),
        *highlights.from_moves(replay.judged),
        *replay.missed_plays.missed,
        *highlights.from_scores(scores, callers, replay.end),
    ]
    return HandResult(
        hand=hand,
        call_t=replay.ending.t,
        callers=callers,
        scores=scores,
        judged=tuple(replay.judged),
        flags=tuple(sorted(flags, key=_BY_TIME)),
        notes=tuple(sorted(notes, key=_BY_TIME)),
        questions=tuple(sorted(questions, key=_BY_TIME)),
        highlights=tuple(sorted(highlights.deserved(feats, flags, questions), key=_BY_TIME)),
        void=void,
        counted=not (void or hand.warm_up),
        stalls=replay.stalls,
    )


def _findings(replay: Replay, rules: Rules) -> Iterator[tuple[float, int, Judgement]]:
    """Each judgement that names a foul or a fair play, with its time and seat."""
    for deal in replay.hand.deals:
        judgement = judge_short_pile(deal.seat, nertz_dealt(deal, rules), rules)
        if deal.doubtful:
            judgement = unproven(judgement, "The deal was not seen clearly.")
        yield replay.hand.start, deal.seat, judgement
    for entry in replay.judged:
        event, judgement = entry.event, entry.judgement
        unsettled_charge = isinstance(event, Accusation) and judgement.verdict is not Verdict.ILLEGAL
        if judgement.kind is not None and not unsettled_charge and (seat := getattr(event, "seat", None)) is not None:
            yield event.t, seat, judgement


def _flags_and_notes(replay: Replay, rules: Rules) -> tuple[list[Flag], list[Note]]:
    flags: list[Flag] = []
    notes: list[Note] = []
    for t, seat, judgement in _findings(replay, rules):
        foul = judgement.kind if isinstance(judgement.kind, Foul) else None
        if foul and judgement.verdict is Verdict.ILLEGAL:
            # The deal and an audit may both show the one short pile.
            if foul is not Foul.SHORT_NERTZ_PILE or not any((f.seat, f.kind) == (seat, foul) for f in flags):
                flags.append(Flag(t, seat, foul, judgement.card, judgement.reason, rules.penalty_for(foul)))
        elif judgement.verdict is Verdict.UNKNOWN or judgement.kind is FairPlay.GOES_BACK:
            notes.append(Note(t, judgement.reason, seat, foul))
    return flags, notes


def _accusations(replay: Replay, flags: Sequence[Flag]) -> Iterator[Note | Question]:
    """A note for each charge that the record refutes, and a question for each that it cannot settle."""
    for entry in replay.judged:
        if not isinstance(charge := entry.event, Accusation) or any(concerns(made, charge) for made in replay.rulings):
            continue
        name = charge.foul.label
        flagged = (f for f in flags if (f.seat, f.kind) == (charge.seat, charge.foul))
        if entry.judgement.verdict is Verdict.LEGAL:
            text = f"The charge against seat {charge.seat} ({name}) was a false call. {entry.judgement.reason}"
            yield Note(charge.t, text, charge.by)
        elif not any(same_moment(flag.t, charge.t) for flag in flagged):
            yield rule_on(charge, entry.judgement.reason)


def _doubt_the_bonus(tallies: Mapping[int, Tally], questions: Sequence[Question]) -> None:
    """While the call is in question, mark as unsure each seat that could get the bonus for it."""
    for question in questions:
        if question.topic in CALL_TOPICS:
            for seat, tally in tallies.items():
                tally.sure &= bool(tally.nertz_left.value) and seat not in question.seats


def _scores(replay: Replay, tallies: dict[int, Tally]) -> tuple[SeatScore, ...]:
    plays = Counter(e.event.seat for e in replay.judged if e.counted and isinstance(e.event, Play | Stack))
    minutes = (replay.end - replay.hand.start) / 60
    return tuple(
        tally.score(seat, replay.table.rules, round(plays[seat] / minutes, 1) if plays and minutes > 0 else None)
        for seat, tally in tallies.items()
    )
