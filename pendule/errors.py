"""What the `pendule` command reports without a traceback."""


class CommandError(Exception):
    """A fault that the user can mend. The message, in French, says how."""
