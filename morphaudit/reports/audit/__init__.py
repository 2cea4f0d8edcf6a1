"""An audit's pages, and its summary for the terminal."""
