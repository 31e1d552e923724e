"""Writing patches for findings, verifying them in a copy of the project, and committing them."""
