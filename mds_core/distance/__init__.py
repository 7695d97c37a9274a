"""From a dataset to the dissimilarities between its objects."""
