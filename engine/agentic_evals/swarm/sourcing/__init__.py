"""Finding where in the project a fault on a page was written."""
