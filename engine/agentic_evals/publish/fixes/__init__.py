"""Writing patches, proving them in a copy of the project, and making a branch of them."""
