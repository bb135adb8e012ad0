"""Reading a user's own files: bytes (`sources`), rows (`table`), roles (`columns`), `Corpus`."""
