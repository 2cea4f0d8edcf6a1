"""Faults that a row shows by itself. These rules are `check`."""
