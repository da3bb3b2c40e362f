"""Merge people, house rules and games into those here, without doubling or silently dropping any."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from nertzcam.record import GameRecord, judge
from nertzcam.record.fields import MAX_ENTRIES, MAX_NAME
from nertzcam.record.merging import merged
from nertzcam.record.people import Person, Roster
from nertzcam.record.rule_sets import RuleSet
from nertzcam.session.draft import Draft
from nertzcam.session.imported import Imported, Outcome, in_a_line
from nertzcam.session.recordings import find_part
from nertzcam.session.sheet_games import as_imported, is_from_a_sheet, is_undated
from nertzcam.session.twins import Scores, find_twins
from nertzcam.store.files.archive import History
from nertzcam.store.preferences import MAX_RULE_SETS
from nertzcam.store.statistics.summary import summarise

_Verdict = tuple[Outcome, GameRecord | None]
"""What becomes of a game that comes in, and the record to store for it."""


def merge_history(draft: Draft, history: History, is_sheet: bool = False) -> Imported:
    people = _newcomers(draft.snapshot.roster, history.roster)
    roster = draft.snapshot.roster.with_people(*people)
    incoming = [Scores(judge(game.record, roster, game)) for game in history.games]
    twins = find_twins(draft.snapshot, incoming)
    verdicts = [_verdict(draft, new, twins.get(new.game.id), is_sheet) for new in incoming]
    if is_sheet:
        needed = {player for _, record in verdicts if record for team in record.players for player in team}
        people = [person for person in people if person.id in needed]
    draft.save_people(*people)
    imported = Imported(people=[person.name for person in people if not person.merged_into])
    imported.notes += _merge_rules(draft, history.house_rules)
    for new, (outcome, record) in zip(incoming, verdicts, strict=True):
        old = twins.get(new.game.id)
        if old and record:
            draft.delete(old.game.id)  # Its log is never rewritten, so it is stored afresh.
        line = in_a_line(draft.put(record, new.game) if record else new.game)
        was = f" The one here{' was' if record else ' is'} {in_a_line(old.game)}" if old else ""
        imported.games.append((outcome, line + was))
    return imported


def _newcomers(ours: Roster, theirs: Roster) -> list[Person]:
    """The people in their roster whom ours lacks.

    One is merged into a person of ours if each side has just one person of that name. That can be undone.
    """

    def match(person: Person) -> str:
        entries = (person.id, *(entry.id for entry in theirs.by_id.values() if entry.merged_into == person.id))
        if known := next((entry for entry in entries if entry in ours.by_id), None):
            return ours.person(known).id
        namesakes = ours.named(person.name)
        is_plain = len(namesakes) == len(theirs.named(person.name)) == 1 and namesakes[0].id not in theirs.by_id
        return namesakes[0].id if is_plain else person.id

    new = {person: match(theirs.person(person.id)) for person in theirs.by_id.values() if person.id not in ours.by_id}
    return [one.model_copy(update={"merged_into": None if same == one.id else same}) for one, same in new.items()]


def _merge_rules(draft: Draft, theirs: Sequence[RuleSet]) -> Iterator[str]:
    """Add each set that is not here, under a name that is free, and say so of any that cannot come as it is."""
    for new in theirs:
        here = {each.rules.name.casefold(): each for each in draft.snapshot.rule_sets()}
        wanted = new.rules.name
        names = (f"{wanted[: MAX_NAME - 5]} ({n})" if n > 1 else wanted for n in count(1))
        copies = (new.model_copy(update={"rules": replace(new.rules, name=name)}) for name in names)
        copy = next(each for each in copies if here.get(each.rules.name.casefold(), each) == each)
        saved = draft.snapshot.preferences.house_rules
        if copy.rules.name.casefold() in here:
            continue
        if len(saved) >= MAX_RULE_SETS:
            yield f"The rules {wanted} are left out, since {MAX_RULE_SETS} are kept; delete some, and import again."
            continue
        draft.prefer(house_rules=(*saved, copy))
        yield f"New rules: {copy.rules.name}" + ("." if copy == new else f", since other rules here are {wanted}.")


def _verdict(draft: Draft, new: Scores, old: Scores | None, is_sheet: bool) -> _Verdict:
    theirs = new.game.record
    if not old:
        if theirs.parts and all(find_part(draft.snapshot, part) for part in theirs.parts):
            return Outcome.DIFFERING if theirs.log else Outcome.KNOWN, None
        return Outcome.ADDED, theirs
    ours = old.game.record
    if ours.log[:1] == theirs.log[:1] or not (is_from_a_sheet(ours) or is_from_a_sheet(theirs)):
        record = merged(ours, theirs)
        if record == ours:
            return Outcome.KNOWN, None
        is_joined = record and not old.game.open_hand and len(record.log) <= MAX_ENTRIES
        return (Outcome.UPDATED, record) if is_joined else (Outcome.DIFFERING, None)
    if not is_from_a_sheet(ours):
        return Outcome.KNOWN if new.points == old.points[: len(new.points)] else Outcome.DIFFERING, None
    outcome = _against_a_sheet(new, old, is_sheet)
    if outcome is not Outcome.UPDATED:
        return outcome, None
    if is_from_a_sheet(theirs):
        started = ours.started if is_undated(theirs) else theirs.started
        theirs = replace(theirs, id=ours.id, started=started, touched=started)
    return (outcome, theirs) if theirs.id == ours.id or ours.id != draft.current.id else (Outcome.DIFFERING, None)


def _against_a_sheet(new: Scores, old: Scores, is_sheet: bool) -> Outcome:
    """What becomes of a game whose twin here came from a sheet. No hand is dropped, nor a change made on a page."""
    ours, theirs = old.game.record, new.game.record
    if is_from_a_sheet(theirs) and (_says_the_same(new, old) or _says_the_same(new, _unedited(old))):
        return Outcome.KNOWN
    if not is_sheet and new.hands == old.hands[: len(new.hands)] != old.hands:
        return Outcome.KNOWN
    if len(new.hands) < len(old.hands) or (old.hands != _unedited(old).hands and new.hands != old.hands):
        return Outcome.DIFFERING
    if is_sheet or not is_from_a_sheet(theirs) or len(new.hands) > len(old.hands):
        return Outcome.UPDATED
    if new.hands != _unedited(new).hands:
        return Outcome.UPDATED if _unedited(new).hands == old.hands else Outcome.DIFFERING
    return Outcome.UPDATED if theirs.log[0].at > ours.log[0].at else Outcome.KNOWN


def _says_the_same(new: Scores, old: Scores) -> bool:
    def ending(each: Scores) -> object:
        return each.game.is_won, {(each.teams[seat.seat], seat.total) for seat in summarise(each.game).seats}

    is_that_evening = is_undated(new.game.record) or new.evening == old.evening
    return is_that_evening and new.hands == old.hands and ending(new) == ending(old)


def _unedited(scores: Scores) -> Scores:
    return Scores(judge(as_imported(scores.game.record), scores.game.roster, scores.game))
