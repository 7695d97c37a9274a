"""What the rows and columns of a grid are: header, labels, numbers and totals."""
