"""What the reader did to a file's values."""

from mds_core.data.facts import Fact


class PairsAveraged(Fact, frozen=True):
    """Each pair's value is the mean of several."""

    fewest: int
    most: int

    @property
    def sentence(self) -> str:
        each = f"{self.fewest:,}" + (f" to {self.most:,}" if self.most > self.fewest else "")
        return f"They were each the mean of {each} values."
