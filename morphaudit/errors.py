"""The error that users see."""


class InputError(Exception):
    """Bad usage or unreadable input. The message names the cause and, where it can, the remedy."""
