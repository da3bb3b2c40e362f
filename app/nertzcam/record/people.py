"""The people who play. Games name them by identity, so a new name or a merge changes no game."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

from pydantic import Field

from nertzcam.record.fields import MAX_NAME, PersonId, Strict

MAX_PEOPLE = 1000
MAX_NERTZ_PILE = 40


class PersonalHandicap(Strict):
    nertz_pile: Annotated[int, Field(ge=1, le=MAX_NERTZ_PILE)] | None = None
    """None for the size that the rules give."""
    turns_one: bool = False
    """They turn the stream one card at a time."""
    head_start: Annotated[int, Field(ge=0, le=1000)] = 0


class Person(Strict):
    id: PersonId
    name: Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
    handicap: PersonalHandicap = PersonalHandicap()
    merged_into: PersonId | None = None
    """Who this turned out to be. That person is never merged in turn."""


@dataclass(frozen=True, eq=False)
class Roster:
    """Every saved person."""

    by_id: Mapping[str, Person] = field(default_factory=dict)
    """In the order in which they were added."""

    @cached_property
    def people(self) -> list[Person]:
        """The people who have not been merged into someone else."""
        return [person for person in self.by_id.values() if not person.merged_into]

    def person(self, person_id: str) -> Person:
        """The person with this identity, after any merge."""
        found = self.by_id[person_id]
        return self.by_id[found.merged_into] if found.merged_into else found

    def label(self, person_id: str) -> str:
        """The name, with a number after it for all but the first of those who share one."""
        return self._labels[self.person(person_id).id]

    def named(self, name: str) -> list[Person]:
        return [person for person in self.people if person.name.casefold() == name.casefold()]

    def with_people(self, *people: Person) -> "Roster":
        return Roster({**self.by_id, **{person.id: person for person in people}})

    @cached_property
    def _labels(self) -> dict[str, str]:
        seen, labels = Counter[str](), {}
        for person in self.people:
            seen[name := person.name.casefold()] += 1
            labels[person.id] = person.name if seen[name] == 1 else f"{person.name} ({seen[name]})"
        return labels
