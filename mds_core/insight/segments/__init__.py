"""Segments: how many there are, what they are called, and what sets each apart."""
