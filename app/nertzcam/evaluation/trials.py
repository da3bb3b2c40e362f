"""Trials of the referee on games whose truth is known: simulated, filmed or bundled."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from nertz_datasets.film import truth_of
from nertz_datasets.film.staging.games import any_stage
from nertz_datasets.film.staging.moment import PileKind
from nertz_datasets.film.staging.viewpoint import any_tilt_degrees, place_camera
from nertz_engine import Foul, InputError, Rules, judge_game, load_rules
from nertz_engine.text import read_text
from nertz_engine.topics import CALL_TOPICS, COUNT_TOPICS, Topic
from nertz_vision.inference import Answer, Referee
from nertz_vision.media import Recording
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.sightings import Sighting
from nertzcam.bundle import read_bundle
from nertzcam.evaluation.marking import Marks, mark, match_hands, match_seats
from nertzcam.evaluation.noise import Noise
from nertzcam.evaluation.simulation import Simulation
from nertzcam.household.decks import open_recognizer
from nertzcam.output.game_json import FORMAT, Json, report
from nertzcam.recordings.answers import Answers
from nertzcam.recordings.watching import sightings_in

KnownGame = tuple[Json, Rules, list[Sighting]]
"""A game's truth, its rules, and what a watcher reported of it."""

_VIDEOS = {".avi", ".mkv", ".mov", ".mp4", ".webm"}
_MAX_TRUTH_BYTES = 20_000_000
_ROUNDS_OF_QUESTIONS = 2
_ROUNDS_OF_SPREADS = 3
_LAID_OUT = {
    Topic.NERTZ_LEFT: (PileKind.NERTZ,),
    Topic.LAKE: (PileKind.LAKE,),
    Topic.COUNTS: (PileKind.NERTZ, PileKind.LAKE),
}
_LONGEST_GAP = 8.0
_CHEATS = {
    Foul.SLIDE_UNDER: 0.7,
    Foul.ILLEGAL_LAKE: 0.3,
    Foul.ILLEGAL_RIVER: 0.3,
    Foul.PLAY_AFTER_CALL: 0.2,
    Foul.PREMATURE_NERTZ: 0.15,
    Foul.OTHER_RIVER: 0.15,
    Foul.SHORT_NERTZ_PILE: 0.1,
}


def simulated(seed: int, noise: float, *, lifelike: bool = False, with_gap: bool = False) -> KnownGame:
    """One hand of bots in a home chosen by the seed."""
    return _simulated(seed, noise, lifelike, with_gap)[0]


def simulated_trial(seed: int, noise: float, *, lifelike: bool, spreads: bool) -> Marks:
    """With `spreads`, the seats that are asked for a count go on to lay their cards out, and that is marked too."""
    (truth, rules, sightings), simulation = _simulated(seed, noise, lifelike, with_gap=False)
    referee = _fed(Referee(rules), {}, sightings)
    return _once_laid_out(truth, simulation, referee) if spreads else _once_answered(truth, rules, sightings, referee)


def _simulated(seed: int, noise: float, lifelike: bool, with_gap: bool) -> tuple[KnownGame, Simulation]:
    rng = np.random.default_rng(seed)
    cheats = [foul for foul, chance in _CHEATS.items() if rng.random() < chance]
    stage = any_stage(rng, cheats=cheats, lifelike=lifelike)
    viewpoint = place_camera(stage, any_tilt_degrees(rng), rng) if lifelike else None
    simulation = Simulation(stage, Noise(rng, noise), sound=rng.random() < 0.75, viewpoint=viewpoint)
    hand, gap = stage.hands[0], (0.0, 0.0)
    if with_gap:
        gap = (start := rng.uniform(hand.record.start, hand.end - _LONGEST_GAP)), start + rng.uniform(1, _LONGEST_GAP)
    return (truth_of(stage, simulation.view, 1.0), stage.rules, list(simulation.sightings(gap))), simulation


def games_in(folder: Path) -> list[Path]:
    """The folder's bundles, and its videos that have their truth beside them."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; name one that holds recordings and their truth, or bundles.")
    paths = [path for path in sorted(folder.iterdir()) if _is_bundle(path) or _has_truth(path)]
    if not paths:
        raise InputError(f"{folder} holds no bundle, and no recording with its truth; put NAME.json beside NAME.mp4.")
    return paths


def read_games(paths: Sequence[Path]) -> Iterator[KnownGame]:
    recognizer = open_recognizer()
    return (read_bundle(path) if _is_bundle(path) else recorded(path, recognizer) for path in paths)


def recorded(video: Path, recognizer: CardRecognizer) -> KnownGame:
    """A video that has its truth beside it, in a JSON file of the same name."""
    path = video.with_suffix(".json")
    try:
        truth = json.loads(read_text(path, _MAX_TRUTH_BYTES))
        if truth.get("format", FORMAT) != FORMAT:
            raise InputError(f"{path} is not in format {FORMAT}, which this nertzcam reads; upgrade it.")
        rules = load_rules(truth["rules"])
        rules = replace(rules, columns=int(truth.get("columns", rules.columns)))
        mark(truth, {"seats": [], "hands": []})
        match_seats(truth, truth)
    except InputError:
        raise
    except (ValueError, OverflowError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a game's truth ({error!r}); see docs/evaluating.md for its form.") from None
    with Recording(video) as recording:
        return truth, rules, list(sightings_in(recording, recognizer, lambda _: None))


def trial(truth: Json, rules: Rules, sightings: list[Sighting]) -> Marks:
    """Mark the referee's report, and then its report once its questions have been answered from the truth."""
    return _once_answered(truth, rules, sightings, _fed(Referee(rules), {}, sightings))


def _once_answered(truth: Json, rules: Rules, sightings: list[Sighting], referee: Referee) -> Marks:
    answers, reported = dict[tuple[int, int], Answer](), _report(referee)
    marks = mark(truth, reported)
    for _ in range(_ROUNDS_OF_QUESTIONS):
        if (updated := _answered(truth, reported, answers)) == answers:
            break
        answers = updated
        if not all(referee.tell(*key, answer) for key, answer in answers.items()):
            referee = _fed(Referee(rules), answers, sightings)
        reported = _report(referee)
    marks.share("exact_seats_once_answered", mark(truth, reported)["exact_seats"], marks["seats"])
    return marks


def _once_laid_out(truth: Json, simulation: Simulation, referee: Referee) -> Marks:
    marks, spreads = mark(truth, reported := _report(referee)), 0
    for _ in range(_ROUNDS_OF_SPREADS):
        if asked := _to_lay_out(truth, reported):
            spreads += sum(map(len, asked.values()))
            reported = _report(_fed(referee, {}, simulation.lay_out(asked)))
    marks.share("spreads_a_hand", spreads, marks["hands"])
    after = mark(truth, reported)
    for name in ("exact_seats", "sure_seats", "sure_seats_wrong"):
        marks.share(f"{name}_once_laid_out", after[name], after.whole(name))
    return marks


def _report(referee: Referee) -> Json:
    return report(judge_game(referee.game()))


def _is_bundle(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _has_truth(path: Path) -> bool:
    return path.suffix.lower() in _VIDEOS and path.with_suffix(".json").exists()


def _fed(referee: Referee, answers: Answers, sightings: Iterable[Sighting]) -> Referee:
    for key, answer in answers.items():
        referee.tell(*key, answer)
    for sighting in sightings:
        referee.feed(sighting)
    return referee


def _to_lay_out(truth: Json, reported: Json) -> dict[int, tuple[PileKind, ...]]:
    """What each seat is asked to count, by its true number."""
    seats, asked = match_seats(truth, reported), defaultdict[int, tuple[PileKind, ...]](tuple)
    for question in (question for hand in reported["hands"] for question in hand["questions"]):
        if question["topic"] in COUNT_TOPICS and question["seat"] in seats:
            asked[seats[question["seat"]]] += _LAID_OUT[question["topic"]]
    return asked


def _answered(truth: Json, reported: Json, answers: Answers) -> Answers:
    """The answers so far, and the true answer to each question in the report, but to no other."""
    answers, seats = dict(answers), match_seats(truth, reported)
    for true_number, number in match_hands(truth, reported).items():
        true = truth["hands"][true_number]
        counts = {score["seat"]: score for score in true["seats"]}
        for question, (seat, true_seat) in product(reported["hands"][number]["questions"], seats.items()):
            so_far = answers.get((number, seat), Answer())
            if question["topic"] in CALL_TOPICS and true["call"] and true["call"]["seat"] == true_seat:
                answers[number, seat] = replace(so_far, called=True)
            elif question["topic"] in COUNT_TOPICS and question["seat"] == seat and true_seat in counts:
                asked = ("lake", "nertz_left") if question["topic"] == Topic.COUNTS else (question["topic"],)
                answers[number, seat] = replace(so_far, **{name: counts[true_seat][name] for name in asked})
    return answers
