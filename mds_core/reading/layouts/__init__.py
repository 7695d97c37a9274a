"""From a block of cells to a dataset: a table, a long table, a matrix or a list of pairs."""
