"""What the analyst has said about segments: their names, and groups picked on the map. None of it changes the fit."""

from collections.abc import Collection
from dataclasses import dataclass

from mds_core.errors import InputError
from mds_core.support.validation import Choices, number

MAX_SEGMENTS, MOST_GROUPS, LONGEST_NAME = 10, 20, 60
EVERYONE, THE_REST = "(all)", "(the rest)"


@dataclass(frozen=True, repr=False)
class Named(Choices):
    """A name, and the objects that it was given to."""

    name: str
    members: tuple[str, ...]
    """Their labels; for a large segment, a sample of them."""
    unlisted: int = number(0, 0, 10**9)
    """How many more members there were."""
    labelled_by: str | None = None
    """The header of those labels, or '' for none. Under another header, the same labels are other objects."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < len(self.name.strip()) <= LONGEST_NAME:
            raise InputError(f"A name must have from 1 to {LONGEST_NAME} characters, not {len(self.name.strip()):,}.")
        if self.name in (EVERYONE, THE_REST, *map(str, range(1, MAX_SEGMENTS + 1))):
            raise InputError(f"'{self.name}' is what objects without a name are called. Choose another name.")


@dataclass(frozen=True, repr=False, kw_only=True)
class Segments(Choices):
    """The names of Ward's clusters, and the analyst's own groups."""

    held_at: int = number(0, 0, MAX_SEGMENTS)
    """The number of segments from which `held` were kept."""
    held: tuple[Named, ...] = ()
    """Segments that a filter kept. At that number they stay as they were, while the map has no other objects."""
    number: int = number(0, 0, MAX_SEGMENTS)
    """How many segments the table and the workbook have while `View.clusters` is 0."""
    names: tuple[Named, ...] = ()
    """A name rests while no segment has its members."""
    groups: tuple[Named, ...] = ()
    """Picked by hand. An object that two of them list is in the later one."""
    shows_groups: bool = False
    """Colour by `groups`, unless the view colours by something else."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.groups) > MOST_GROUPS:
            raise InputError(f"A map can have {MOST_GROUPS} groups of your own. Remove one first.")
        if not all(_are_distinct([each.name for each in named]) for named in (self.names, self.groups)):
            raise InputError("Two segments, or two groups, cannot have the same name.")


def _are_distinct(names: Collection[str]) -> bool:
    return len(set(names)) == len(names)
