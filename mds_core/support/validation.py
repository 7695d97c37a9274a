"""The one way in which choices are checked, whether they come from a caller, a flag, a file or a link."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Self, get_type_hints

import msgspec

from mds_core.errors import InputError
from mds_core.support.wording import listing


@dataclass(frozen=True)
class Option:
    """One value of a choice, as the dashboard offers it."""

    name: str
    use: str
    """A line on when to use it."""
    rare: bool = False


@dataclass(frozen=True)
class Choices:
    """A frozen, hashable record whose fields are converted to their annotated types, and refused if they cannot be.

    Lists and arrays become tuples, and a mapping a tuple of pairs. `choice`, `number` and `rule` narrow a type further.
    """

    def __post_init__(self) -> None:
        for each in fields(self):
            if (given := getattr(self, each.name)) is each.default:
                continue
            try:
                value = msgspec.convert(_plain(given), _types(type(self))[each.name])  # type: ignore[arg-type]
                is_sound = value is None or "holds" not in each.metadata or each.metadata["holds"](value)
                wanted = ""
            except msgspec.ValidationError as error:
                is_sound, wanted = False, f"{str(error).partition(' - at')[0].replace('`', '')}."
            if not is_sound:
                raise InputError(f"{each.name} cannot be {repr(given)[:80]}. {each.metadata.get('wanted', wanted)}")
            object.__setattr__(self, each.name, value)

    def changed(self, **changes: Any) -> Self:
        """A copy with other values for some fields."""
        names = [each.name for each in fields(self)]
        if unknown := [name for name in changes if name not in names]:
            raise InputError(
                f"There is no {listing(unknown)} in {type(self).__name__}. It has {listing(names, len(names))}."
            )
        return replace(self, **changes)

    def __repr__(self) -> str:
        """Only what differs from the defaults."""
        given = ((each.name, getattr(self, each.name), each.default) for each in fields(self))
        shown = (f"{name}={value!r}" for name, value, default in given if value != default)
        return f"{type(self).__name__}({', '.join(shown)})"


def rule(default: Any, wanted: str, holds: Callable[[Any], object] = lambda value: True, **about: Any) -> Any:
    """A field whose value must be `wanted`: of its type, and such that `holds`."""
    return field(default=default, metadata={"wanted": f"It must be {wanted}.", "holds": holds, **about})


def choice(default: str | None, options: Collection[str], title: str = "") -> Any:
    return rule(default, f"one of {listing(options, 20)}", options.__contains__, title=title, options=options)


def number(default: float | None, low: float, high: float, title: str = "") -> Any:
    """Whole, unless `low` is a float."""
    kind = type(low)
    wanted = f"a {'whole number' if kind is int else 'number'} from {low:,g} to {high:,.10g}"
    return rule(default, wanted, lambda value: low <= value <= high, title=title, type=kind, range=(low, high))


@cache
def _types(record: type) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


def _plain(value: Any) -> Any:
    """In Python's own types, where it came in NumPy's or pandas'."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        value = list(value.items())
    if not isinstance(value, list | tuple):
        return value
    # A selection may hold a million labels, and those need no second look.
    return value if set(map(type, value)) <= {str} else [_plain(each) for each in value]
