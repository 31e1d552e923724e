"""Which pages a review has: the named ones, those in a sitemap, and those that a crawl finds."""
