"""Scoring a trained model on labelled rows, a batch at a time."""
