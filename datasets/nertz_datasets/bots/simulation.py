"""Dealing, and running the bots side by side on one clock."""

import heapq
from collections.abc import Iterable, Sequence
from random import Random

from nertz_datasets.bots.actions import BotHand, BotStall, Planted
from nertz_datasets.bots.bot import Bot
from nertz_datasets.bots.cheats import PLANTABLE
from nertz_datasets.bots.manner import Manner, Patience, Role
from nertz_datasets.bots.scene import Scene
from nertz_engine import CASUAL, DECK, Deal, Foul, Game, Hand, InputError, Pile, Rules, Seat
from nertz_engine.table import Table

_SEATS = range(2, 7)
_CHEAT_FROM_S = (3.0, 35.0)
_STUCK_AFTER_PASSES = 2
_GIVE_UP_AFTER_BURNS = 6
_BETWEEN_HANDS_S = 30.0
_AFTER_LONE_BURN_S = 12.0


def play_hand(
    seed: int,
    seats: int = 4,
    rules: Rules = CASUAL,
    *,
    pace: float = 1.0,
    cheats: Iterable[Foul] = (),
    start: float = 0.0,
    manners: Sequence[Manner] = (),
    patience: Patience | None = None,
) -> BotHand:
    """Play one hand; the same arguments always give the same one.

    A `pace` of 2 is twice as fast as a lively family. Each of `cheats` is planted once if the cards give a chance,
    and `BotHand.planted` lists those that were. A hand in which nobody can move ends with no call.

    `manners`, if given, has one for each seat.
    """
    cheats = list(cheats)
    if seats not in _SEATS or not pace > 0:
        raise InputError(f"Bots cannot play {seats} seats at a pace of {pace}: give 2 to 6 seats and a pace above 0.")
    if beyond := [foul for foul in cheats if foul not in PLANTABLE]:
        raise InputError(f"Only a person can call {beyond[0]}: plant one of {', '.join(PLANTABLE)}.")
    if manners and len(manners) != seats:
        raise InputError(f"{len(manners)} manners were given for {seats} seats: give one for each, or none.")
    rng, start = Random(seed), round(start, 3)
    short = rng.sample(range(seats), min(cheats.count(Foul.SHORT_NERTZ_PILE), seats))
    deals = tuple(_deal(seat, rules, rng, short=seat in short) for seat in range(seats))
    wanted = [(start + rng.uniform(*_CHEAT_FROM_S) / pace, foul) for foul in cheats]
    scene = Scene(Table(deals, rules, complete=True), rng, start, wanted)
    scene.planted += (Planted(start, seat, Foul.SHORT_NERTZ_PILE) for seat in sorted(short))
    _run(scene, pace, manners or [Manner()] * seats, patience or Patience())
    record = Hand(deals, tuple(scene.events), start=start, complete=True)
    return BotHand(record, tuple(scene.actions), tuple(scene.planted), tuple(scene.stalls))


def play_game(seed: int, seats: int = 4, rules: Rules = CASUAL, *, hands: int, cheats: Iterable[Foul] = ()) -> Game:
    """Play a number of hands one after another, with the same cheats wanted in each, and return the record."""
    rng = Random(seed)
    cheats = list(cheats)
    start = 0.0
    records = []
    for _ in range(hands):
        played = play_hand(rng.getrandbits(32), seats, rules, cheats=cheats, start=start)
        records.append(played.record)
        start = played.end + _BETWEEN_HANDS_S
    return Game((Seat(),) * seats, tuple(records), rules)


def _deal(seat: int, rules: Rules, rng: Random, short: bool) -> Deal:
    deck = rng.sample(DECK, len(DECK))
    river, rest = deck[: rules.columns], deck[rules.columns :]
    size = rules.nertz_pile_for(seat) - short
    return Deal(seat, tuple((card,) for card in river), tuple(rest[:size]), tuple(rest[size:]))


def _run(scene: Scene, pace: float, manners: Sequence[Manner], patience: Patience) -> None:
    scripts = [
        Bot(scene, seat, pace, manner, role).play()
        for seat, manner in enumerate(manners)
        for role in ((Role.EXTERMINATOR, Role.RUNNER) if manner.partners else (Role.ALONE,))
    ]
    waking = [(scene.now, player) for player in range(len(scripts))]
    while waking and (scene.burns_in_a_row <= _GIVE_UP_AFTER_BURNS or scene.burns_due or scene.reaching):
        scene.now, player = heapq.heappop(waking)
        if (seconds := next(scripts[player], None)) is not None:
            heapq.heappush(waking, (round(scene.now + max(seconds, 0.001), 3), player))
        _burn_if_stuck(scene, patience)


def _is_stuck(scene: Scene, patience: Patience) -> bool:
    if all(scene.idle_passes.get(seat, 0) >= _STUCK_AFTER_PASSES for seat in scene.table.seats):
        return True
    idle = scene.now - max(scene.last_play, scene.last_burn)
    return idle > patience.idle_seconds and not scene.burns_due and not scene.reaching


def _burn_if_stuck(scene: Scene, patience: Patience) -> None:
    seats = scene.table.seats
    is_stopped = scene.called_at is not None or scene.now < scene.dispute.end
    if is_stopped or not _is_stuck(scene, patience):
        return
    if any(p.kind is Foul.BURNING_ALONE and scene.now - p.t < _AFTER_LONE_BURN_S for p in scene.planted):
        return
    after = scene.table.rules.nertz_burn_after
    pile = Pile.NERTZ if after and scene.burns_in_a_row % (after + 1) == after else Pile.STREAM
    scene.burns_due = dict.fromkeys(seats, pile)
    scene.burns_in_a_row += 1
    scene.idle_passes.clear()
    if patience.stall_seconds:
        stall = BotStall(scene.now, round(scene.now + patience.stall_seconds * scene.rng.uniform(0.6, 1.4), 3))
        scene.stalls.append(stall)
        for seat in seats:
            scene.hold(seat, stall.end)
