"""A whole game: running totals, and who has won."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nertz_engine.errors import InputError
from nertz_engine.events import Accusation, Note
from nertz_engine.highlights import quick_callers
from nertz_engine.record import Game
from nertz_engine.referee import judge_hand
from nertz_engine.results import Feat, GameResult, HandResult, Highlight, Standing
from nertz_engine.rules import SCORE_SHEET, Rules
from nertz_engine.verdicts import Verdict

_TIMES_FOR_A_NOTE = 3  # How many quick Nertzes running, or false calls in a game, are worth a remark.


def judge_game(game: Game) -> GameResult:
    """Judge every hand and add them up."""
    return add_up(game, [judge_hand(hand, game.rules, game.seats) for hand in game.hands])


def add_up(game: Game, judged: Sequence[HandResult]) -> GameResult:
    """The game, given each of its hands as judged alone, so that a caller need judge only those that have changed."""
    starts = map(game.rules.head_start_for, range(len(game.seats)))
    standings = [Standing(seat, start, (start, start)) for seat, start in enumerate(starts)]
    results: list[HandResult] = []
    played = 0
    present, everyone = set[int](), set[int]()
    is_finished = False
    winner = None
    outcome = _goal(game.rules)
    for hand, result, notes in zip(game.hands, judged, _habits(judged, game.rules), strict=True):
        if unknown_seats := [score.seat for score in result.scores if not 0 <= score.seat < len(game.seats)]:
            raise InputError(
                f"Hand {len(results) + 1} has a seat {unknown_seats[0]}, which the game lacks: add that seat."
            )
        if game.rules.warm_up_required and not results and not hand.warm_up:
            text = "These rules open with a warm-up hand. This one is not marked as one, so it counts."
            notes.append(Note(hand.start, text))
        if winner is not None:
            notes.append(Note(hand.start, "The game had been won, so this hand does not count."))
            result = replace(result, counted=False)
        else:
            is_finished |= hand.last
            if adds := result.counted and bool(result.scores):
                played += 1
                _add(standings, result)
                present = {score.seat for score in result.scores}
                everyone |= present
            if played and (adds or hand.last):
                # A seat that has left cannot win, but a blank on a score sheet does not say that anyone left.
                seats = everyone if is_finished or game.rules.name == SCORE_SHEET else present
                rules = replace(game.rules, hands=played) if is_finished else game.rules
                winner, outcome = _decide([standings[seat] for seat in sorted(seats)], played, rules)
            result = _with_meaningless_nertz(result, winner if adds else None)
        results.append(_with_notes(result, notes))
    return GameResult(game, tuple(results), tuple(standings), winner, outcome)


def _add(standings: list[Standing], result: HandResult) -> None:
    winners = result.winners
    for score in result.scores:
        before = standings[score.seat]
        standings[score.seat] = Standing(
            score.seat,
            before.total + score.score,
            (before.total_range[0] + score.score_range[0], before.total_range[1] + score.score_range[1]),
            before.hands_won + (score.seat in winners),
            before.sure and score.sure,
        )


def _decide(seats: Sequence[Standing], played: int, rules: Rules) -> tuple[int | None, str]:
    """The winner among the seats still playing, if there is one beyond doubt, and a sentence that says so."""
    leader, *rest = sorted(seats, key=lambda seat: (-seat.total, -seat.hands_won))
    if played < rules.hands if rules.hands else leader.total < rules.target:
        if not rules.hands and any(seat.total_range[1] >= rules.target for seat in seats):
            return None, f"A seat may have reached {rules.target}: settle the counts in doubt."
        return None, _goal(rules)
    if not all(seat.sure for seat in seats) and not _beyond_doubt(leader, rest, rules):
        return None, f"Seat {leader.seat} has won if the counts in doubt are right: settle them first."
    if rest and (rest[0].total, rest[0].hands_won) == (leader.total, leader.hands_won):
        return None, f"Seats {leader.seat} and {rest[0].seat} are tied on {leader.total}: play another hand."
    tie_break = ", on hands won" if rest and rest[0].total == leader.total else ""
    return leader.seat, f"Seat {leader.seat} wins with {leader.total}{tie_break}."


def _beyond_doubt(leader: Standing, rest: Sequence[Standing], rules: Rules) -> bool:
    """Whether the leader wins however the counts in doubt are settled."""
    if any(not seat.sure and seat.total_range[0] == seat.total_range[1] for seat in (leader, *rest)):
        return False  # The doubt has no stated bounds.
    least = leader.total_range[0]
    return (bool(rules.hands) or least >= rules.target) and all(least > seat.total_range[1] for seat in rest)


def _goal(rules: Rules) -> str:
    return f"Most points after hand {rules.hands} wins." if rules.hands else f"First to {rules.target}."


def _with_notes(result: HandResult, notes: Sequence[Note]) -> HandResult:
    return replace(result, notes=tuple(sorted((*result.notes, *notes), key=lambda note: note.t))) if notes else result


def _with_meaningless_nertz(result: HandResult, winner: int | None) -> HandResult:
    if winner is None or result.call_t is None:
        return result
    feats = (
        Highlight(result.call_t, seat, Feat.MEANINGLESS_NERTZ, f"Seat {seat} called as seat {winner} won the game.")
        for seat in result.callers
        if seat != winner
    )
    return replace(result, highlights=(*result.highlights, *feats))


def _habits(judged: Sequence[HandResult], rules: Rules) -> Iterator[list[Note]]:
    """For each hand, notes on what a seat has done over several: quick Nertzes running, and false calls."""
    running: dict[int, int] = {}
    false_calls: Counter[int] = Counter()
    for result in judged:
        notes, t = [], result.call_t or 0
        running = {seat: running.get(seat, 0) + 1 for seat in quick_callers(result.scores, result.callers)}
        for seat, times in running.items():
            if rules.shady_play and times >= _TIMES_FOR_A_NOTE:
                text = f"Seat {seat} has called {times} quick Nertzes running: shady play, or luck. It is no foul."
                notes.append(Note(t, text, seat))
        for entry in result.judged:
            charge = entry.event
            if isinstance(charge, Accusation) and charge.by is not None and entry.judgement.verdict is Verdict.LEGAL:
                false_calls[charge.by] += 1
                if (made := false_calls[charge.by]) >= _TIMES_FOR_A_NOTE:
                    notes.append(Note(charge.t, f"Seat {charge.by} has now made {made} false calls.", charge.by))
        yield notes
