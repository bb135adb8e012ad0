"""Figures, each a function of a config entry and of stored results."""
