"""Jobs, their events and their posts, in SQL."""
