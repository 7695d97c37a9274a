"""Plumbing that knows nothing of multidimensional scaling."""
