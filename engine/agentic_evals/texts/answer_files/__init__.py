"""The three Markdown files of an evaluation: its questions, its answers and its key."""
