"""The part of a recipe that decides what the objects and the variables are."""

from dataclasses import dataclass
from typing import Literal, get_args

from mds_core.support.validation import Choices, rule
from mds_core.support.wording import listing

Role = Literal["variable", "annotation", "ignored"]
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True, repr=False)
class Shape(Choices):
    """Choices about a dataset as it was read, which name its columns and objects and hold none of its values."""

    roles: tuple[tuple[str, Role], ...] = rule((), f"a role for each column: one of {listing(ROLES)}")
    """Those that take the place of the reader's."""
    excluded: tuple[str, ...] = ()
    """The labels of objects that stay off the map."""
