"""Classical scaling: the eigendecomposition of B."""
