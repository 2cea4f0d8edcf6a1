"""What each view of the app shows, as plain data."""
