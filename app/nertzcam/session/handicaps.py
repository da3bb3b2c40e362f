"""A handicap belongs to a person. A game keeps a copy in its rules, so that a later change leaves it as it was."""

from collections.abc import Sequence
from dataclasses import replace

from nertz_engine import Handicap, Rules
from nertzcam.record import JudgedGame
from nertzcam.record.changes import RulesChosen
from nertzcam.record.game import Lineup
from nertzcam.record.people import PersonalHandicap, Roster
from nertzcam.session.draft import Draft


def with_handicaps(rules: Rules, lineup: Lineup, roster: Roster) -> Rules:
    given = (
        _handicap(seat, [roster.person(player).handicap for player in players], rules)
        for seat, players in enumerate(lineup)
        if players
    )
    return replace(rules, handicaps=tuple(one for one in given if one != Handicap(one.seat)))


def follow_handicaps(draft: Draft, game: JudgedGame) -> None:
    """Bring a game that is still being played into line with its people.

    A head start that changes the total of a seat that has played rescores the game, which can be undone.
    """
    if game.is_won or game.record.is_recording:
        return
    wanted = with_handicaps(game.rules, game.lineup, game.roster)
    # If no one's handicap has just changed, the game keeps its own, so that an undo holds.
    before = draft.before.changed.get(game.id)
    was_wanted = before and with_handicaps(game.rules, before.lineup, before.roster)
    if wanted not in (game.rules, was_wanted):
        played = {score.seat for hand in game.result.hands for score in hand.scores}
        rescored = any(wanted.head_start_for(seat) != game.rules.head_start_for(seat) for seat in played)
        draft.log(game, [RulesChosen(rules=wanted, rescored=rescored, customs=game.customs)])


def _handicap(seat: int, partners: Sequence[PersonalHandicap], rules: Rules) -> Handicap:
    """A seat's handicap. A team gets whichever of its partners' terms is the kinder."""
    pile = min(partner.nertz_pile or rules.nertz_pile for partner in partners)
    return Handicap(
        seat,
        nertz_pile=None if pile == rules.nertz_pile else pile,
        stream_turn=1 if rules.stream_turn != 1 and any(partner.turns_one for partner in partners) else None,
        head_start=max(partner.head_start for partner in partners) or None,
    )
