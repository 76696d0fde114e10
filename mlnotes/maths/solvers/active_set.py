"""Minimise a bowl plus an L1 penalty exactly, by finding out which weights are zero.

Once the sign of every weight is known, |u| is a straight line and the minimum is one linear solve
away. So: guess the signs, solve, mend the guess, and repeat. Every step lowers the objective.
"""

from typing import NamedTuple

import numpy as np

from ..inputs import Array
from ..models import ConvergenceError
from .factors import cholesky, gram, solve, solve_factored, triangle

TOLERANCE = 1e-12
ROUNDING = 4e-16
SMALLEST_PIVOT = 1e-6  # a column that the others explain so nearly needs QR in place of Cholesky
DAMPING = 1e-20  # gives a flat direction a long but finite step, which ends where a weight reaches zero
WIDE_DAMPING = 1e-13  # the same for Cholesky, which has half the digits


class Bowl(NamedTuple):
    """The objective ½‖Au‖² − c·u + Σ l1·|u| + ½ Σ l2·u², with columns of A about 1 long.

    If `squared`, the field A holds a well-conditioned AᵀA instead.
    `slope` and `miss` also take several u at once, one per row, each with its own row of l1.
    """

    A: Array
    c: Array
    l1: Array
    l2: Array
    squared: bool = False

    def slope(self, u: Array) -> Array:
        """The gradient of everything but the L1 term."""
        return (u if self.squared else u.dot(self.A.T)).dot(self.A) + self.l2 * u - self.c

    def miss(self, u: Array, slope: Array) -> Array:
        """By how much each weight misses its optimality condition, beyond rounding.

        A weight away from zero needs slope = −l1·sign(u). A weight at zero needs |slope| ≤ l1.
        """
        miss = np.abs(slope + self.l1 * np.sign(u)) - self.l1 * (u == 0)
        allowed = TOLERANCE * np.abs(self.c).max() + ROUNDING * np.abs(u).sum(axis=-1, keepdims=True)
        return miss - allowed

    def solve(self, free: Array, pull: Array) -> Array:
        """The move of the free weights that cancels a slope of −pull; the others stay. Pulls may be columns."""
        move, index = np.zeros(pull.shape), free.nonzero()[0]
        if not len(index):
            return move
        A, l2 = self.A.T[index].T, self.l2[index]
        if self.squared:
            H = A.take(index, axis=0)
            H.ravel()[:: len(H) + 1] += l2
            move[index] = np.linalg.solve(H, pull[index])
            return move
        if len(index) > 2 * len(A) and l2.min() > SMALLEST_PIVOT:  # one unknown for each row: Woodbury's identity
            root = np.sqrt(l2)
            B, p = A / root, pull[index].T / root
            move[index] = ((p - solve(gram(B.T, 1), B @ p.T).T @ B) / root).T
            return move
        # Once there are as many weights as centred rows, some directions must be flat, and are no sign of trouble.
        flat = max(0, len(index) + 1 - len(A)) if len(A) < len(free) else 0
        R = cholesky(H := gram(A, l2 + WIDE_DAMPING * bool(flat)))
        if R is None or np.count_nonzero(R.diagonal() ** 2 < SMALLEST_PIVOT * H.diagonal()) > flat:
            R = triangle(np.vstack([A, np.diag(np.sqrt(l2 + DAMPING))]))
            move[index] = solve_factored(R, pull[index])
        else:
            move[index] = solve(H, pull[index])
        return move


def minimise(bowl: Bowl, u: Array) -> Array:
    """The minimiser of `bowl`, searching from u."""
    cornered = bowl.l1 > 0
    settled = True  # u is the best point that has its signs, so new weights may join
    for _ in range(1000 + 100 * len(u)):
        slope = bowl.slope(u)
        miss = bowl.miss(u, slope)
        if miss.max() <= 0:
            return u
        signs = np.sign(u)
        joining = (miss > 0) & (u == 0) & settled
        room = max(len(bowl.A) // 4, len(bowl.A) - int(np.count_nonzero(u)), 1)
        if np.count_nonzero(joining) > room:  # more than the rows can pin down: take the worst
            joining &= miss >= np.sort(miss[joining])[-room]
        signs[joining] = -np.sign(slope[joining])
        signs *= cornered
        while True:
            move = bowl.solve((signs != 0) | ~cornered, -slope - bowl.l1 * signs)
            backwards = joining & (move * signs < 0)
            if not np.count_nonzero(backwards):
                break
            signs[backwards] = 0
        crossing = ((u + move) * signs < 0).nonzero()[0]
        settled = not len(crossing)
        u = u + move if settled else _part_way(bowl, u, slope, move, crossing)
    raise ConvergenceError("The L1 solver did not converge. Standardise X, or raise alpha.")


def _part_way(bowl: Bowl, u: Array, slope: Array, move: Array, crossing: Array) -> Array:
    """Stop where the first weight reaches zero, or later if that is lower, holding each at zero once it is there."""
    shares = -u[crossing] / move[crossing]
    stops = np.sort(shares)[(1 << np.arange(len(shares).bit_length())) - 1, None]  # the 1st, 2nd, 4th, 8th, ...
    U = u + stops * move
    U[:, crossing] = np.where(shares > stops, U[:, crossing], 0)
    if len(U) == 1:
        return U[0]
    rise = ((U - u) * (slope + bowl.slope(U)) / 2 + bowl.l1 * (np.abs(U) - np.abs(u))).sum(axis=1)
    return U[rise.argmin()]
