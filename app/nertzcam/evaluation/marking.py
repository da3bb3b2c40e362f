"""Mark a report against the truth. Both are in the form that `score --json` prints."""

import math
from collections import Counter
from collections.abc import Sequence

from nertz_engine import Foul, Topic
from nertz_vision.assignment import assign
from nertzcam.output.game_json import Json

Marks = Counter[str]
"""Counts that add up across games."""

_SEAT_MM = 200  # How far a reported seat may be from the true one.
_REACTION = 0.5  # In seconds. A play that begins sooner after the call could not have been stopped.
_WIDTHS = ("ranges of one", "ranges of two", "wider ranges")
_SECONDS = {"lake": 2.0, "river": 2.0, "flag": 3.0, "call": 1.5}  # How far off the time of each event may be.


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
        marks.update(_mark_hand(true, report["hands"][hands[number]] if number in hands else nothing, seats))
    return marks


def figures(marks: Marks) -> dict[str, float]:
    """Shares, and counts of what must never happen. A share of nothing is left out."""
    fouls = sorted(name.removeprefix("true ") for name in marks if name.startswith("true foul "))
    shares = {
        "exact_seats": ("exact", "seats"),
        "exact_seats_once_answered": ("exact once answered", "seats once answered"),
        "exact_seats_once_laid_out": ("exact once laid out", "seats once laid out"),
        "sure_seats_once_laid_out": ("sure once laid out", "seats once laid out"),
        "sure_seats_wrong_once_laid_out": ("silent errors once laid out", "sure once laid out"),
        **({"spreads_a_hand": ("spreads", "hands")} if marks["seats once laid out"] else {}),
        "sure_seats": ("sure", "seats"),
        "sure_seats_wrong": ("silent errors", "sure"),
        "ranges_that_hold": ("range holds", "ranges"),
        **{f"exact_with_{name.replace(' ', '_')}": (f"exact with {name}", name) for name in _WIDTHS},
        "questions_a_hand": ("questions", "hands"),
        "false_flags_a_hand": ("false flags", "hands"),
        "calls": ("right call", "true call"),
        "premature_calls_asked_about": ("premature calls caught", "premature calls"),
        "needless_shout_questions_a_hand": ("shouts wrongly asked about", "hands"),
        "late_plays_flagged": ("late plays caught", "late plays"),
        **{f"{to}_recall": (f"right {to}", f"true {to}") for to in ("lake", "river")},
        **{f"{to}_precision": (f"right {to}", f"reported {to}") for to in ("lake", "river")},
        **{f"{foul.removeprefix('foul ')}_recall": (f"right {foul}", f"true {foul}") for foul in fouls},
        **{f"{foul.removeprefix('foul ')}_flagged_or_noted": (f"raised {foul}", f"true {foul}") for foul in fouls},
    }
    counts = {
        name.replace(" ", "_"): marks[name]
        for name in ("hands", "seats", *_WIDTHS, "silent errors", "short piles unnoticed", "false flags", "phantoms")
    }
    return counts | {
        name: round(marks[part] / marks[whole], 4) for name, (part, whole) in shares.items() if marks[whole]
    }


def _mark_hand(true: Json, hand: Json, seats: dict[int, int]) -> Marks:
    marks = Marks(hands=1, seats=len(true["seats"]), questions=len(hand["questions"]))
    scores = {seats.get(score["seat"]): score for score in hand["seats"]}
    for wanted in true["seats"]:
        score = scores.get(wanted["seat"], {"sure": False})
        exact = all(score.get(name) == wanted[name] for name in ("lake", "nertz_left", "score"))
        # No camera can count a pile that lies face down, so these errors are shown apart.
        short = any(flag["kind"] == "short_nertz_pile" and flag["seat"] == wanted["seat"] for flag in true["flags"])
        silent = "short piles unnoticed" if short else "silent errors"
        marks.update({"exact": exact, "sure": score["sure"], silent: score["sure"] and not exact})
        if "lake_range" in score and not short:
            marks.update(_mark_ranges(wanted, score))
    for to in ("lake", "river"):
        wanted, got = ([play for play in one["plays"] if play["to"] == to] for one in (true, hand))
        found = _found(wanted, got, seats, ("card", "from"), _SECONDS[to])
        marks.update({f"true {to}": len(wanted), f"reported {to}": len(got), f"right {to}": len(found)})
    flagged = _found(true["flags"], hand["flags"], seats, ("card", "kind"), _SECONDS["flag"])
    marks.update(f"true foul {flag['kind']}" for flag in true["flags"])
    marks.update(f"right foul {flag['kind']}" for flag in flagged)
    raised = _found(true["flags"], hand["flags"] + hand["notes"], seats, ("kind",), _SECONDS["flag"])
    marks.update(f"raised foul {flag['kind']}" for flag in raised)
    marks.update(_mark_ending(true, hand, flagged))
    marks["false flags"] += len(hand["flags"]) - len(flagged)
    wanted, got = ([one["call"]] if one["call"] else [] for one in (true, hand))
    marks.update({"true call": len(wanted), "right call": len(_found(wanted, got, seats, (), _SECONDS["call"]))})
    return marks


def _mark_ending(true: Json, hand: Json, flagged: Sequence[Json]) -> Marks:
    """Premature calls, which are asked about and never flagged, and plays that began well after the call."""
    shouts = [flag["t"] for flag in true["flags"] if flag["kind"] == Foul.PREMATURE_NERTZ]
    asked = [question["t"] for question in hand["questions"] if question["topic"] == Topic.SHOUT]
    caught = len(assign([[abs(t - other) for other in asked] for t in shouts], limit=_SECONDS["flag"]))
    late = [flag for flag in true["flags"] if "lifted" in flag and flag["lifted"] > true["call"]["t"] + _REACTION]
    return Marks(
        {
            "premature calls": len(shouts),
            "premature calls caught": caught,
            "shouts wrongly asked about": len(asked) - caught,
            "late plays": len(late),
            "late plays caught": sum(flag in flagged for flag in late),
        }
    )


def _mark_ranges(wanted: Json, score: Json) -> Marks:
    """Whether each count's range holds the truth, and whether the count is exact, by how wide its range is."""
    marks = Marks()
    for name, (least, most) in (("lake", score["lake_range"]), ("nertz_left", score["nertz_range"])):
        width = _WIDTHS[min(most - least, len(_WIDTHS) - 1)]
        marks.update({"ranges": 1, "range holds": least <= wanted[name] <= most})
        marks.update({width: 1, f"exact with {width}": score[name] == wanted[name]})
    return marks


def _found(
    wanted: Sequence[Json], got: Sequence[Json], seats: dict[int, int], same: Sequence[str], seconds: float
) -> list[Json]:
    """The wanted events that were reported: as many as can each be paired with a reported one of their own."""

    def matches(event: Json, other: Json) -> bool:
        alike = seats.get(other["seat"]) == event["seat"] and all(other[name] == event[name] for name in same)
        return bool(alike and abs(other["t"] - event["t"]) <= seconds)

    costs = [[not matches(event, other) for other in got] for event in wanted]
    return [wanted[row] for row in assign(costs, limit=1)]
