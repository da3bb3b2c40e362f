"""Match two sets one to one, at the least total cost."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment


def assign(costs: ArrayLike, limit: float) -> dict[int, int]:
    """The column for each row that gets one. A row left unmatched costs `limit`, so only cheaper pairs are made."""
    matrix = np.fmin(np.array(costs, float, ndmin=2), limit)
    pairs = zip(*linear_sum_assignment(matrix), strict=True)
    return {int(row): int(column) for row, column in pairs if matrix[row, column] < limit}
