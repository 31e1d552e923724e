"""From an element or a CSS declaration to a file and a line in the project."""
