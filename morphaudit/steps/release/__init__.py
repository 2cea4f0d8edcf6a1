"""The work of `release`."""
