"""What a step did to the data, as a record from which the methods paragraph is worded."""

import msgspec

from mds_core.support.wording import count


class Fact(msgspec.Struct, frozen=True, tag=True, tag_field="fact", forbid_unknown_fields=True):
    """Facts go out with links and reports, so they hold counts, and never a value or name that may be withheld.

    They are saved under the names of their classes and fields.
    """

    @property
    def sentence(self) -> str:
        """As the methods paragraph states it."""
        raise NotImplementedError


class ObjectsLeftOut(Fact, frozen=True):
    """Excluded, or lacking values."""

    objects: int

    @property
    def sentence(self) -> str:
        return f"A further {count(self.objects, 'object')} {'was' if self.objects == 1 else 'were'} left out."


def kinds_of_fact() -> list[type[Fact]]:
    """Those of every step that has been imported, as `dataset` imports them all."""
    return Fact.__subclasses__()
