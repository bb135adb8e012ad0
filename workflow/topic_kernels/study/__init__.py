"""Experiments: from a config to one tidy table of scores."""
