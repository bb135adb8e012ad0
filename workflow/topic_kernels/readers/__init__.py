"""Reading a user's own files, however they were saved."""
