"""What leaves a session: reports, plans of work and GitHub issues."""
