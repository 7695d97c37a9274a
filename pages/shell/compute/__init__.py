"""Calls into the core, through one cache and one memory budget."""
