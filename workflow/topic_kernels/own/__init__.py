"""The study on a user's own corpus: its config, and the model trained from it."""
