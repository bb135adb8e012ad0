"""The study that `tmk compare` designs for a user's own corpus."""
