"""Running the jobs of a study: their files, their workers and the lock on a run."""
