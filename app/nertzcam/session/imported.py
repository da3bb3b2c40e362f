"""What an import does, for people to check before it is stored."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from nertzcam.record import JudgedGame
from nertzcam.store.statistics.player_records import evening_of
from nertzcam.store.statistics.summary import summarise

_AT_ODDS = " at odds with a copy here; to have the file's instead, delete that copy and import again"


class Outcome(StrEnum):
    ADDED = "New"
    UPDATED = "Changed"
    KNOWN = "Here already"
    DIFFERING = "Not imported"


@dataclass
class Imported:
    games: list[tuple[Outcome, str]] = field(default_factory=list)
    """What becomes of each game, and the game in a line."""
    people: list[str] = field(default_factory=list)
    """The names that are new."""
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        """All that there is to check: the notes, and each game that is not here already."""
        notes = [f"New players: {', '.join(self.people)}."] if self.people else []
        games = [f"{outcome}: {line}" for outcome, line in self.games if outcome is not Outcome.KNOWN]
        return [*notes, *self.notes, *games]

    def summary(self, dry_run: bool) -> str:
        games = Counter(outcome for outcome, _ in self.games)
        sentences = (
            f"{would if dry_run else done} {_count_of(games[outcome], 'game')}{rest}."
            for outcome, done, would, rest in (
                (Outcome.ADDED, "Added", "Would add", f" and {_count_of(len(self.people), 'player')}"),
                (Outcome.UPDATED, "Updated", "Would update", ""),
                (Outcome.KNOWN, "Passed over", "Would pass over", " already here"),
                (Outcome.DIFFERING, "Left out", "Would leave out", _AT_ODDS),
            )
            if games[outcome] or outcome is Outcome.ADDED
        )
        return " ".join(sentences)


def in_a_line(game: JudgedGame) -> str:
    summary, day, name = summarise(game), evening_of(game.record), game.words.name
    totals = ", ".join(f"{name(seat.seat)} {seat.total}" for seat in summary.seats)
    winner = "no winner" if summary.winner is None else f"won by {name(summary.winner)}"
    return f"{day.day} {day:%B %Y}, {_count_of(summary.hands, 'hand')}: {totals}; {winner}."


def _count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
