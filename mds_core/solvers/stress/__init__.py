"""Least-squares scaling: the configuration of least stress."""
