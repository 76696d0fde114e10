"""The lasso and the elastic net as searches for the right signs, for one α or along a path."""

from collections.abc import Callable

import numpy as np

from ..inputs import Array
from .active_set import Bowl, minimise
from .centred import Centred
from .dual import near_minimum
from .from_rows import solve_from_rows

GUESSES = 4  # changing every sign at once is usually right by then, but it can cycle
FEW_ROWS = 20  # up to here, so few weights can be in play that the search needs no help
AHEAD = 12  # how many values of α to try along each straight piece of the path


def _unit_bowl(data: Centred) -> Bowl:
    """Half the objective in terms of u = scale · w, with both strengths at 1."""
    n, scale = len(data.X), data.scale
    if data.well_conditioned:
        A, c = data.XtX / (n * scale) / scale[:, None], data.Xty / (n * scale)
    else:
        A = np.divide(data.rows[0], np.sqrt(n) * scale, order="F")  # the search picks out columns
        c = data.rows[1].dot(A) / np.sqrt(n)
    return Bowl(A, c, 0.5 / scale, 0.5 / scale**2, data.well_conditioned)


def _with(unit: Bowl, l1: float | Array, l2: float) -> Bowl:
    return Bowl(unit.A, unit.c, l1 * unit.l1, l2 * unit.l2, unit.squared)


def resting_point(proximal_step: Callable[[Array], Array], data: Centred, l1: float, l2: float) -> Array:
    """The w that `proximal_step` leaves where it is.

    The step guesses the signs. The active-set search confirms the result or mends it. It does without
    the guess for collinear columns, where a set of signs may have no single best w.
    """
    if l1 == 0:
        return solve_from_rows(data, len(data.X) * l2 / 2)
    bowl, u = _with(_unit_bowl(data), l1, l2), np.zeros(len(data.scale))
    if data.well_conditioned:
        u, signs = np.linalg.solve(bowl.A, bowl.c), np.full(len(u), np.nan)
        for _ in range(GUESSES):
            previous, signs = signs, np.sign(proximal_step(u / data.scale))
            if (signs == previous).all():
                break
            u = bowl.solve(signs != 0, bowl.c - bowl.l1 * signs)
    return _search(bowl, data, u) / data.scale


def _search(bowl: Bowl, data: Centred, u: Array) -> Array:
    """The minimum, searching from u. Among thousands of columns, zero is too poor a start."""
    if FEW_ROWS < len(data.X) < len(u) and not u.any():
        u = near_minimum(bowl, data.rows[1] / np.sqrt(len(data.X)))
    return minimise(bowl, u)


def follow_path(data: Centred, alphas: Array, r: float) -> Array:
    """A row of weights for each α, found from the largest α down."""
    W = np.zeros((len(alphas), len(data.scale)))
    for i in np.flatnonzero(alphas * r == 0):
        W[i] = solve_from_rows(data, len(data.X) * alphas[i] / 2)
    waiting = np.argsort(-alphas)[: np.count_nonzero(alphas * r)]
    unit, u = _unit_bowl(data), np.zeros(len(data.scale))
    signs, reach = u, AHEAD if r == 1 and len(u) < len(data.X) else 1  # only the lasso's path has straight pieces
    while len(waiting):
        ahead = alphas[waiting[:reach], None]
        bowl = _with(unit, ahead * r, ahead[0, 0] * (1 - r))
        for _ in range(GUESSES if unit.squared else 0):
            found, signs = _straight_on(bowl, signs)
            if len(found):
                break
        else:
            u = _search(bowl._replace(l1=bowl.l1[0]), data, u)
            found, signs = u[None], np.sign(u)
            if len(ahead) > 1:
                further, signs = _straight_on(bowl._replace(l1=bowl.l1[1:]), signs)
                found = np.vstack([found, further])
        W[waiting[: len(found)]] = found
        waiting, u = waiting[len(found) :], found[-1]
    return np.where((alphas * r == 0)[:, None], W, W / data.scale)


def _straight_on(bowl: Bowl, signs: Array) -> tuple[Array, Array]:
    """While the signs hold, u is a straight line in l1: its optimal points, and a guess at the next signs."""
    start, turn = bowl.solve(signs != 0, np.array([bowl.c, bowl.l1[0] * signs]).T).T
    U = start - bowl.l1[:, :1] / bowl.l1[0, 0] * turn
    slopes = bowl.slope(U)
    wrong = bowl.miss(U, slopes).max(axis=1) > 0
    if not wrong[first := wrong.argmax()]:
        return U, signs
    pull = U[first] - slopes[first]
    return U[:first], np.sign(pull) * (np.abs(pull) > bowl.l1[first])
