"""UI review in a real browser. The command line is public; every Python name is private."""
