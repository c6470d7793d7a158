"""The one exception that the command line prints as a message instead of a traceback."""


class Refusal(Exception):
    """The input or the machine does not allow the job. The text says why, and what to do."""
