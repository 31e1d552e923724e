"""Which pages a run has: those that are named, those of a sitemap, and those of a crawl."""
