"""The workflow's stages, a module each, so that a job depends only on the code that it runs."""
