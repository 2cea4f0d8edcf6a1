"""The parts of a scheduled audit that need no Prefect."""
