"""Reports in a subreddit's modmail."""
