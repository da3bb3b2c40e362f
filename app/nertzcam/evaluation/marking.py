"""Mark a report against the truth. Both are in the form that `score --json` prints."""

import math
from collections import Counter
from collections.abc import Sequence

from nertz_engine import Foul, Topic
from nertz_vision.assignment import assign
from nertzcam.output.game_json import Json

_SEAT_MM = 200  # How far a reported seat may be from the true one.
_REACTION = 0.5  # In seconds. A play that begins sooner after the call could not have been stopped.
_WIDTHS = ("ranges_of_one", "ranges_of_two", "wider_ranges")
_COUNTS = ("hands", "seats", *_WIDTHS, "silent_errors", "short_piles_unnoticed", "false_flags", "phantoms")
_OUT_OF = " out of"
_SECONDS = {"lake": 2.0, "river": 2.0, "flag": 3.0, "call": 1.5}  # How far off the time of each event may be.


class Marks(Counter[str]):
    """Counts that add up across games, by the name of the figure that each gives."""

    def share(self, name: str, part: int, whole: int = 1) -> None:
        self.update({name: part, name + _OUT_OF: whole})

    def whole(self, name: str) -> int:
        return self[name + _OUT_OF]


def figures(marks: Marks) -> dict[str, float]:
    """Counts, and then shares. A share of nothing is left out."""
    shares = {name: round(part / whole, 4) for name, part in marks.items() if (whole := marks.whole(name))}
    return {name: marks[name] for name in _COUNTS} | shares


def match_seats(truth: Json, report: Json) -> dict[int, int]:
    """The true number of each reported seat that lies near a true one."""
    reported, true = report["seats"], truth["seats"]
    distances = [[math.dist(seat["at"], other["at"]) for other in true] for seat in reported]
    pairs = assign(distances, limit=_SEAT_MM * truth["px_per_mm"])
    return {reported[row]["seat"]: true[column]["seat"] for row, column in pairs.items()}


def match_hands(truth: Json, report: Json) -> dict[int, int]:
    """The reported hand for each true one, paired so that the most reported plays fall within their true hands."""
    costs = []
    for true in truth["hands"]:
        start = true["start"]
        end = max((play["t"] for play in true["plays"]), default=start)
        costs.append([-sum(start <= play["t"] <= end for play in hand["plays"]) for hand in report["hands"]])
    return assign(costs, limit=0)


def mark(truth: Json, report: Json) -> Marks:
    seats, hands = match_seats(truth, report), match_hands(truth, report)
    marks = Marks(phantoms=len(report["seats"]) - len(seats) + len(report["hands"]) - len(hands))
    nothing: Json = {"seats": [], "plays": [], "flags": [], "notes": [], "questions": [], "call": None}
    for number, true in enumerate(truth["hands"]):
        hand = report["hands"][hands[number]] if number in hands else nothing
        marks.update(hands=1, seats=len(true["seats"]))
        _mark_scores(marks, true, hand, seats)
        _mark_plays(marks, true, hand, seats)
        _mark_fouls(marks, true, hand, seats)
    return marks


def _mark_scores(marks: Marks, true: Json, hand: Json, seats: dict[int, int]) -> None:
    scores = {seats.get(score["seat"]): score for score in hand["seats"]}
    for wanted in true["seats"]:
        score = scores.get(wanted["seat"], {"sure": False})
        exact = all(score.get(name) == wanted[name] for name in ("lake", "nertz_left", "score"))
        # No camera can count a pile that lies face down, so these errors are shown apart.
        short = any(flag["kind"] == "short_nertz_pile" and flag["seat"] == wanted["seat"] for flag in true["flags"])
        marks["short_piles_unnoticed" if short else "silent_errors"] += score["sure"] and not exact
        marks.share("exact_seats", exact)
        marks.share("sure_seats", score["sure"])
        marks.share("sure_seats_wrong", score["sure"] and not (exact or short), score["sure"])
        if "lake_range" in score and not short:
            for name, (least, most) in (("lake", score["lake_range"]), ("nertz_left", score["nertz_range"])):
                marks[width := _WIDTHS[min(most - least, len(_WIDTHS) - 1)]] += 1
                marks.share("ranges_that_hold", least <= wanted[name] <= most)
                marks.share(f"exact_with_{width}", score[name] == wanted[name])
    marks.share("questions_a_hand", len(hand["questions"]))


def _mark_plays(marks: Marks, true: Json, hand: Json, seats: dict[int, int]) -> None:
    wanted, got = ([one["call"]] if one["call"] else [] for one in (true, hand))
    marks.share("calls", len(_found(wanted, got, seats, (), _SECONDS["call"])), len(wanted))
    for to in ("lake", "river"):
        wanted, got = ([play for play in one["plays"] if play["to"] == to] for one in (true, hand))
        right = len(_found(wanted, got, seats, ("card", "from"), _SECONDS[to]))
        marks.share(f"{to}_recall", right, len(wanted))
        marks.share(f"{to}_precision", right, len(got))


def _mark_fouls(marks: Marks, true: Json, hand: Json, seats: dict[int, int]) -> None:
    flagged = _found(true["flags"], hand["flags"], seats, ("card", "kind"), _SECONDS["flag"])
    raised = _found(true["flags"], hand["flags"] + hand["notes"], seats, ("kind",), _SECONDS["flag"])
    marks["false_flags"] += (false := len(hand["flags"]) - len(flagged))
    marks.share("false_flags_a_hand", false)
    # A premature call is asked about, and never flagged.
    shouts = [flag["t"] for flag in true["flags"] if flag["kind"] == Foul.PREMATURE_NERTZ]
    asked = [question["t"] for question in hand["questions"] if question["topic"] == Topic.SHOUT]
    caught = len(assign([[abs(t - other) for other in asked] for t in shouts], limit=_SECONDS["flag"]))
    marks.share("premature_calls_asked_about", caught, len(shouts))
    marks.share("needless_shout_questions_a_hand", len(asked) - caught)
    for flag in true["flags"]:
        marks.share(f"{flag['kind']}_recall", flag in flagged)
        marks.share(f"{flag['kind']}_flagged_or_noted", flag in raised)
        if "lifted" in flag and flag["lifted"] > true["call"]["t"] + _REACTION:
            marks.share("late_plays_flagged", flag in flagged)


def _found(
    wanted: Sequence[Json], got: Sequence[Json], seats: dict[int, int], same: Sequence[str], seconds: float
) -> list[Json]:
    """The wanted events that were reported: as many as can each be paired with a reported one of their own."""

    def matches(event: Json, other: Json) -> bool:
        alike = seats.get(other["seat"]) == event["seat"] and all(other[name] == event[name] for name in same)
        return bool(alike and abs(other["t"] - event["t"]) <= seconds)

    costs = [[not matches(event, other) for other in got] for event in wanted]
    return [wanted[row] for row in assign(costs, limit=1)]
