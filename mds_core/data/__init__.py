"""The dataset, the shaping that decides what its objects are, and the limits on its size."""
