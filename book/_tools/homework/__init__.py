"""Weekly assignments for nbgrader, with numbers that are drawn from a seed."""
