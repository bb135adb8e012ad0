"""From scores to estimates, verdicts, rankings and the check of published numbers."""
