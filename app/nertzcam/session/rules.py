"""Commands about the rules. A hand keeps the piles that it was dealt, and is rescored only if people confirm that."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from nertz_engine import InputError, Rules
from nertz_engine.settings import SETTINGS, Value, changes, with_setting
from nertzcam.record import JudgedGame
from nertzcam.record.changes import RulesChosen
from nertzcam.record.fields import Name
from nertzcam.record.judged_game import as_dealt
from nertzcam.record.rule_sets import Customs, RuleSet, is_built_in_name
from nertzcam.session.command import HostCommand
from nertzcam.session.draft import Draft
from nertzcam.session.games import for_next_hand
from nertzcam.session.handicaps import with_handicaps
from nertzcam.session.recordings import reanalyse_if_needed
from nertzcam.session.snapshot import RuleSetName
from nertzcam.store.preferences import MAX_RULE_SETS


class ChooseRules(HostCommand):
    """Choose the rules at the table, or after a win the next game's.

    Any change to `base` is saved under `name`. If `base` is a set of house rules, the new one takes its place.
    """

    kind: Literal["choose_rules"] = "choose_rules"
    base: RuleSetName
    settings: Annotated[dict[str, Value], Field(max_length=len(SETTINGS))] = {}  # noqa: RUF012
    customs: Customs | None = None
    name: Name = "house"

    def carry_out(self, draft: Draft) -> None:
        game = self.at_the_table(draft)
        chosen = draft.snapshot.rule_set(self.base)
        if self.settings or self.customs:
            chosen = self._saved(draft, chosen)
        if chosen == RuleSet(rules=replace(game.rules, handicaps=()), customs=game.customs):
            return
        game = for_next_hand(draft).game
        rules = with_handicaps(chosen.rules, game.lineup, game.roster)
        if rescored := bool(game.result.hands and changes(as_dealt(rules, game.rules), game.rules)):
            consequence = (
                "The hands played so far in this game would be scored by the new rules too. "
                "To leave them as they are, tap Next game first."
            )
            self.confirm(consequence, "Rescore this game")
        draft.log(game, [RulesChosen(rules=rules, rescored=rescored, customs=chosen.customs)])

    def _saved(self, draft: Draft, base: RuleSet) -> RuleSet:
        if is_built_in_name(self.name):
            raise InputError(f"The name {self.name} is taken by built-in rules; choose another.")
        rules = replace(base.rules, name=self.name)
        for key, value in self.settings.items():
            rules = with_setting(rules, key, value)
        saved = RuleSet(rules=rules, customs=self.customs or base.customs)
        sets = {each.rules.name: each for each in draft.snapshot.preferences.house_rules if each != base}
        for namesake in [name for name in sets if name.casefold() == self.name.casefold()]:
            if sets.pop(namesake) != saved:
                self.confirm(f"There are rules called {namesake} already, and these would take their place.", "Replace")
        if len(sets) >= MAX_RULE_SETS:
            raise InputError(f"nertzcam keeps up to {MAX_RULE_SETS} sets of house rules; delete one first.")
        draft.prefer(house_rules=(*sets.values(), saved))
        return saved


class DeleteRules(HostCommand):
    """Delete saved house rules. Games that were played by them keep their own copy."""

    kind: Literal["delete_rules"] = "delete_rules"
    name: RuleSetName

    def carry_out(self, draft: Draft) -> None:
        saved = draft.snapshot.preferences.house_rules
        draft.prefer(house_rules=tuple(each for each in saved if each.rules.name != self.name))


class ChooseRecordingRules(HostCommand):
    kind: Literal["choose_recording_rules"] = "choose_recording_rules"
    name: RuleSetName

    def carry_out(self, draft: Draft) -> None:
        if not draft.game(self.game).record.is_recording:
            raise InputError("This game was played live; change it in Set-up.")
        if (chosen := draft.snapshot.rule_set(self.name)).customs.winners_pile_grows:
            raise InputError("In a recording, the referee cannot follow Nertz piles that grow; choose other rules.")
        judge_recording_by(draft, self.game, chosen.rules)


def judge_recording_by(draft: Draft, game_id: str, rules: Rules) -> JudgedGame:
    """Rescore a recording by other rules. If the analysis depends on one that changed, it is marked to be redone."""
    game = draft.game(game_id)
    if rules == game.rules:
        return game
    return reanalyse_if_needed(draft, game, draft.log(game, [RulesChosen(rules=rules, rescored=bool(game.hands))]))
