"""Files, folders, processes and progress bars. Nothing here knows of languages."""
