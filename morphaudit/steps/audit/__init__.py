"""The work of `audit`: from the files that a user names to their folders."""
