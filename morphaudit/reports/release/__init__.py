"""The files that describe a release, and the result of its gate."""
