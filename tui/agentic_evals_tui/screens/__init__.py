"""One screen for each step of the wizard, and the dialogs they open."""
