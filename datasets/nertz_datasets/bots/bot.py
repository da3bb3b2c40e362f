"""One player: looks, thinks, reaches, and sometimes overlooks a play or is beaten to it."""

from collections.abc import Iterable
from dataclasses import replace

from nertz_datasets.bots.actions import Act, Action, BotStall
from nertz_datasets.bots.cheats import CARD_CHEATS, wrong_suits
from nertz_datasets.bots.manner import Manner, Role
from nertz_datasets.bots.scene import Scene, Script
from nertz_datasets.bots.strategy import NEW_PILE, BotMove, choices
from nertz_datasets.bots.stream import burn, work_stream
from nertz_engine import Call, Column, DeadPile, FalseNertz, Foul, Lake, LostRace, Pile, Play, Stack
from nertz_engine.cards import KING

# Seconds at a pace of 1, from least to most.
_THINK = (0.35, 1.45)
_TO_LAKE = (0.45, 0.95)
_TO_RIVER = (0.4, 0.8)
_TURN = (0.35, 0.6)
_SHOUT = (0.25, 0.6)
_HOARD = (3.0, 8.0)
_PAUSE = (3.0, 10.0)
_UNDO_SLIP = (1.0, 2.0)
_DISPUTE = (3.5, 10.0)

_HOARDS = 0.2  # The share of bots that play on for a while before they call.


class Bot:
    def __init__(self, scene: Scene, seat: int, pace: float, manner: Manner, role: Role) -> None:
        self._scene, self._seat, self._rng = scene, seat, scene.rng
        self._table, self._cards = scene.table, scene.table.seats[seat]
        self._pace, self._manner, self._role = pace, manner, role
        self._thinking = self._rng.uniform(0.8, 1.25) * manner.thinking
        self._hoards_for = self._time(_HOARD) if self._rng.random() < _HOARDS else 0.0
        self._paused_until = scene.now

    def play(self) -> Script:
        scene = self._scene
        call_at = None
        while not self._has_stopped():
            if not self._cards.nertz and call_at is None and self._role.works(Pile.NERTZ):
                call_at = scene.now + self._hoards_for
            calling = call_at is not None and scene.now >= call_at
            yield self._time(_SHOUT) * max(self._manner.thinking, 1) if calling else self._time(_THINK) * self._thinking
            if self._has_stopped() or self._is_waiting():
                continue
            if calling and scene.called_at is None:
                scene.called_at = scene.now
                scene.log(Call(scene.now, self._seat), self._action(Act.CALL, scene.now))
                return
            yield from self._act()
        yield from self._play_on()

    def _has_stopped(self) -> bool:
        scene = self._scene
        return scene.called_at is not None and scene.now >= scene.called_at + self._manner.run_on_seconds

    def _is_waiting(self) -> bool:
        """A wrong call stops a player after the same delay as a fair one."""
        scene, dispute = self._scene, self._scene.dispute
        has_reacted = dispute.start + self._manner.run_on_seconds <= scene.now < dispute.end
        return has_reacted or scene.now < scene.held_until.get(self._seat, 0)

    def _act(self) -> Script:
        scene = self._scene
        if self._must_burn():
            yield from self._burn_with_the_table()
        elif scene.now >= self._paused_until and not self._shouts_too_soon():
            yield from (self._cheat_or_slip() if scene.called_at is None else None) or self._play_honestly()
            if self._happens(self._manner.pauses):
                self._paused_until = scene.now + self._time(_PAUSE)

    def _cheat_or_slip(self) -> Script | None:
        scene = self._scene
        for foul in scene.fouls_due(CARD_CHEATS):
            if choice := self._first_open(CARD_CHEATS[foul](self._table, self._seat)):
                scene.claim(foul)
                return self._reach(choice, foul)
        if self._happens(self._manner.slips) and (choice := self._first_open(wrong_suits(self._table, self._seat))):
            return self._slip(choice)
        return None

    def _play_honestly(self) -> Script:
        best = self._best()
        if best and self._rng.random() >= self._manner.overlooks:
            yield from self._reach(best)
        elif self._role.works(Pile.STREAM):
            lifted = self._scene.now
            yield self._time(_TURN)
            if not self._has_stopped():
                work_stream(self._scene, self._action(Act.TURN, lifted))

    def _best(self) -> BotMove | None:
        best = self._first_open(choices(self._table, self._seat, self._rng))
        # Some rules let a slot be filled after the call. Bots never do, so that each of their late plays is a foul.
        may_fill_slot = self._scene.called_at is not None and self._table.rules.slots_after_call != "stay_open"
        to_river = best is not None and best.sources == (Pile.NERTZ,) and not isinstance(best.target, Lake)
        return None if may_fill_slot and to_river else best

    def _first_open(self, among: Iterable[BotMove]) -> BotMove | None:
        """The first that takes only this player's cards, and gets in the way of no partner or neighbour."""
        own = (choice for choice in among if all(map(self._role.works, choice.sources)))
        return next((choice for choice in own if not self._scene.is_in_the_way(self._seat, choice)), None)

    def _reach(self, choice: BotMove, foul: Foul | None = None) -> Script:
        scene, lifted = self._scene, self._scene.now
        if choice.target == NEW_PILE:
            choice = choice._replace(target=Lake(scene.piles_started))
            scene.piles_started += 1
        target = choice.target
        seconds = self._time(_TO_LAKE if isinstance(target, Lake) else _TO_RIVER)
        pile = self._table.lake.get(target.pile) if isinstance(target, Lake) and target.pile is not None else None
        height = len(pile.cards) if pile else 0
        if isinstance(target, Column) and target.seat is not None:
            scene.hold(target.seat, lifted + seconds + 0.01)
        scene.reaching[self._seat, self._role] = choice
        yield seconds

        action = Action(Act.PLAY, self._seat, lifted, scene.now, scene.now, *choice, foul=foul, role=self._role)
        beaten = pile is not None and len(pile.cards) > height
        if foul is not Foul.PLAY_AFTER_CALL and (beaten or self._is_stopped_in_the_air(foul)):
            if beaten and isinstance(target, Lake):
                scene.events.append(LostRace(scene.now, self._seat, choice.cards[0], target))
            if foul:
                scene.wanted.append((scene.now, foul))
            yield from self._take_back(action, seconds * 0.8)
        else:
            yield from self._lay(choice, action)
        del scene.reaching[self._seat, self._role]

    def _is_stopped_in_the_air(self, foul: Foul | None) -> bool:
        return self._scene.is_after_call(self._scene.now) and (
            foul is not None or not (self._table.rules.last_card or self._manner.run_on_seconds)
        )

    def _lay(self, choice: BotMove, action: Action) -> Script:
        scene, target = self._scene, choice.target
        if isinstance(target, Lake) and len(choice.cards) > 1:
            play: Play | Stack = Stack(scene.now, self._seat, choice.cards, choice.sources, target, action.lifted)
        else:
            play = Play(scene.now, self._seat, choice.cards, choice.sources[0], target, action.lifted)
        if scene.is_after_call(action.lifted):
            scene.make(play, replace(action, foul=Foul.PLAY_AFTER_CALL), choice.cards[0])
            return
        scene.make(play, action, choice.cards[-1])
        scene.idle_passes.clear()
        scene.burns_in_a_row, scene.last_play = 0, scene.now
        stands = not action.foul and (self._table.rules.last_card or not scene.is_after_call(scene.now))
        if stands and isinstance(target, Lake) and target.pile is not None and choice.cards[-1].rank == KING:
            yield self._time(_TO_RIVER)
            scene.make(DeadPile(scene.now, target.pile), replace(self._action(Act.DEAD_PILE, action.t), target=target))

    def _slip(self, choice: BotMove) -> Script:
        scene, lifted = self._scene, self._scene.now
        yield self._time(_TO_LAKE)
        action = Action(Act.PLAY, self._seat, lifted, scene.now, scene.now, *choice, role=self._role)
        yield from self._take_back(action, self._time(_UNDO_SLIP))

    def _take_back(self, action: Action, seconds: float) -> Script:
        back = replace(action, act=Act.RETURN, end=round(action.t + seconds, 3), foul=None)
        self._scene.actions.append(back)
        yield back.end - action.t

    def _must_burn(self) -> bool:
        return self._seat in self._scene.burns_due and self._role.works(self._scene.burns_due[self._seat])

    def _burn_with_the_table(self) -> Script:
        scene, lifted = self._scene, self._scene.now
        yield self._time(_TURN)
        burn(scene, self._action(Act.BURN, lifted), scene.burns_due.pop(self._seat))

    def _shouts_too_soon(self) -> bool:
        """If it does, the table stops until it has found that the hand goes on."""
        scene, left = self._scene, len(self._cards.nertz)
        if scene.called_at is not None or scene.burns_due or scene.now < scene.dispute.end:
            return False
        if 0 < left <= 2 and scene.claim(Foul.PREMATURE_NERTZ):
            scene.log(Call(scene.now, self._seat), self._action(Act.CALL, scene.now, Foul.PREMATURE_NERTZ))
        elif left and scene.claim(Foul.FALSE_NERTZ):
            scene.log(FalseNertz(scene.now, self._seat), self._action(Act.CALL, scene.now, Foul.FALSE_NERTZ))
        else:
            return False
        scene.dispute = BotStall(scene.now, round(scene.now + self._rng.uniform(*_DISPUTE), 3))
        scene.hold(self._seat, scene.dispute.end)
        return True

    def _play_on(self) -> Script:
        """After the call: finish a burn that the table had begun, and sneak a card down if that foul is wanted."""
        if self._must_burn():
            yield from self._burn_with_the_table()
        yield self._rng.uniform(2.0, 3.0)
        if (best := self._best()) and self._scene.claim(Foul.PLAY_AFTER_CALL):
            yield from self._reach(best, Foul.PLAY_AFTER_CALL)

    def _action(self, act: Act, lifted: float, foul: Foul | None = None) -> Action:
        return Action(act, self._seat, lifted, self._scene.now, self._scene.now, foul=foul, role=self._role)

    def _happens(self, chance: float) -> bool:
        """Draws no number for a chance of 0, so that a seed's hand does not depend on traits that are off."""
        return chance > 0 and self._rng.random() < chance

    def _time(self, span: tuple[float, float]) -> float:
        return self._rng.uniform(*span) / self._pace
