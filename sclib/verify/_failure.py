"""The checker's one exception."""


class CheckFailed(AssertionError):
    """A step is false, undecided, or unable to fail.

    Examples
    --------
    >>> from sclib.verify import CheckFailed, Claim
    >>> try:
    ...     Claim("sum", verdict="new").identity("2 + 2 = 5", 2 + 2, 5)
    ... except CheckFailed as failure:
    ...     print(failure)
    ...
    sum, step '2 + 2 = 5': false or undecided: the sides differ by -1
    """
