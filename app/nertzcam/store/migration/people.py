"""Format 1 knew players only by name, in any case. Each name becomes a person, whose identity is that name."""

from collections.abc import Iterable

from nertzcam.record import GameRecord, JudgedGame, judge
from nertzcam.record.changes import Named
from nertzcam.record.people import Person, PersonalHandicap, Roster


def judged_alone(record: GameRecord, before: JudgedGame | None = None) -> JudgedGame:
    """The game as judged while the store's people are not known yet. No score depends on who they are."""
    seated = (change.players for entry in record.log for change in entry.changes if isinstance(change, Named))
    people = {player: Person(id=player, name=player) for team in (*record.players, *seated) for player in team}
    return judge(record, Roster(people), before)


def people_named(names: Iterable[str], latest: JudgedGame | None) -> list[Person]:
    """A person for each name, with any handicap from the `latest` game. Later spellings merge into the first."""
    handicaps = {
        name.casefold(): PersonalHandicap(nertz_pile=given.nertz_pile, turns_one=given.stream_turn == 1)
        for given in (latest.rules.handicaps if latest else ())
        if latest and given.seat < len(latest.lineup)
        for name in latest.lineup[given.seat]
    }
    first: dict[str, str] = {}
    return [
        Person(
            id=name,
            name=name,
            handicap=handicaps.get(name.casefold(), PersonalHandicap()),
            merged_into=None if first.setdefault(name.casefold(), name) == name else first[name.casefold()],
        )
        for name in dict.fromkeys(names)
    ]
