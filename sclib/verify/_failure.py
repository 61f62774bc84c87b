"""The checker's one exception."""


class CheckFailed(AssertionError):
    """A step is false, undecided, or unable to fail."""
