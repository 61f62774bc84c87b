"""A Kronecker product of factors, which is never formed, applied to one block of signals.

An operator is held in *columns*: the transposes of its factors stand side by side, so that each
lane holds one filter. Zeros pad every factor to whole registers, and to the height of the tallest.
Row i of its ``plan`` says where factor i stands, and on what it acts.
"""

from ._compile import helper
from ._matrix import Matrix, carve, entry, part, transposed
from ._products import add_overlaps, multiply

# The entries of a row of the plan. The factor has the shape (D, P), and takes up WIDTH columns
# from FIRST on. It acts on the middle axis of signals of the shape (OUTER, P, INNER).
D, P, FIRST, WIDTH, OUTER, INNER = range(6)


@helper
def forward(w: Matrix, plan: Matrix, block: Matrix, stages: Matrix) -> Matrix:
    """Apply one factor after another to the columns of ``block``. Return the responses."""
    before = block
    rows = 0
    for i in range(plan.rows):
        d = entry(plan, i, D)
        p = entry(plan, i, P)
        length = entry(plan, i, INNER) * block.columns
        factor = transposed(part(w, 0, entry(plan, i, FIRST), p, d))
        after = carve(stages, i * stages.columns, d, length)
        multiply(factor, carve(before, 0, p, length), after, entry(plan, i, OUTER), False)
        before = after
        rows = entry(plan, i, OUTER) * d
    return carve(before, 0, rows, block.columns)


@helper
def backward(w: Matrix, plan: Matrix, block: Matrix, stages: Matrix, gradient: Matrix) -> None:
    """Add to the gradient, once each response has been replaced by a cost's slope in it."""
    i = plan.rows
    while i > 0:
        i -= 1
        d = entry(plan, i, D)
        p = entry(plan, i, P)
        first = entry(plan, i, FIRST)
        outer = entry(plan, i, OUTER)
        length = entry(plan, i, INNER) * block.columns
        slopes = carve(stages, i * stages.columns, d, length)
        before = carve(stages, (i - 1) * stages.columns, p, length)
        if i == 0:
            before = carve(block, 0, p, length)
        add_overlaps(before, slopes, part(gradient, 0, first, p, d), outer)
        if i > 0:
            multiply(part(w, 0, first, p, d), slopes, before, outer, False)
