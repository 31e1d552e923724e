"""Getting to an app's pages: starting its server, and signing in."""
