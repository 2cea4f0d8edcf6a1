"""Results as terminal text and static pages, with a folder for each kind of report."""
