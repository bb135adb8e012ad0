"""The run as a replication article."""
