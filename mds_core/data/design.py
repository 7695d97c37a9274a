"""How the rows were collected, which decides how a permutation test may shuffle them."""

from collections.abc import Collection
from dataclasses import dataclass

from mds_core.support.validation import Choices, choice

TERM_KINDS = ("groups", "trend")


@dataclass(frozen=True, repr=False)
class Design(Choices):
    """The design of a study, by the names of its columns. By default, every row is independent of the others."""

    unit: str | None = None
    """Rows that share a value are shuffled together: the samples of one animal."""
    within: str | None = None
    """Rows are shuffled only among those that share a value: the plots of one block."""
    after: str | None = None
    """A covariate, whose effect is taken out first."""
    after_as: str | None = choice(None, TERM_KINDS)
    """What a numeric covariate is taken for. By default, whole numbers that repeat are groups, and others a trend."""
    independent: tuple[str, ...] = ()
    """Columns that are nested in the groups, but whose rows the analyst has declared independent."""
    pairs: bool = False
    """Test every pair of groups too."""

    @property
    def columns(self) -> list[str]:
        """The columns that the design names."""
        names = (self.unit, self.within, self.after, *self.independent)
        return list(dict.fromkeys(name for name in names if name is not None))

    def among(self, columns: Collection[str]) -> "Design":
        """The design without the choices whose columns are not among these."""
        lost = {role: None for role in ("unit", "within", "after") if getattr(self, role) not in columns}
        return self.changed(independent=[name for name in self.independent if name in columns], **lost)
