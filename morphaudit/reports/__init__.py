"""Results for people: terminal, HTML and the review app."""
