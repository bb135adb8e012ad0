"""Looking at a corpus before it is labelled: its topics, a map, and what to label first."""
