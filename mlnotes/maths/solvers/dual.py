"""A near answer to a wide lasso or elastic net, from Newton's method on one unknown for each row.

The active-set search changes about one sign in each step, which is slow among thousands of columns. Here the
unknowns are the residuals v, from which every weight follows by a soft threshold, so all signs change at once.
That needs an L2 term, so a fading pull towards the last answer is added: the proximal point method.
"""

import numpy as np

from ..inputs import Array
from ..penalties import shrink
from .active_set import Bowl
from .factors import gram

PULLS = 0.3 ** np.arange(14)
WEAKEST = 1e-4  # the pulls would swamp a weaker penalty, and it has nearly the same zeros as this one
MAX_STEPS = 20  # for each pull; the answer is only a start, so it may stop short


def near_minimum(bowl: Bowl, z: Array) -> Array:
    """Nearly the u that minimises ½‖Au − z‖² plus the bowl's penalties."""
    strength = (bowl.l1 / (np.abs(bowl.c).max() or 1) + bowl.l2).mean()
    if strength < WEAKEST:
        bowl = bowl._replace(l1=bowl.l1 / strength * WEAKEST, l2=bowl.l2 / strength * WEAKEST)
    u, v = np.zeros(len(bowl.c)), np.zeros(len(z))
    for pull in PULLS:
        previous, (u, v) = u, _newton(bowl, z, pull * u, bowl.l2 + pull, v)
        # While the pull outweighs a weak penalty, nearly every weight is in use, and steady signs mean nothing.
        penalty_decides = np.count_nonzero(u) <= len(z) or pull <= bowl.l2.mean()
        if penalty_decides and (np.sign(u) == np.sign(previous)).all():
            break
    return u


def _newton(bowl: Bowl, z: Array, shift: Array, l2: Array, v: Array) -> tuple[Array, Array]:
    """The weights u = shrink(Aᵀv + shift) / l2 and the residuals v = z − Au that agree with each other."""

    def dual(v: Array, products: Array) -> tuple[float, Array]:
        kept = shrink(products, bowl.l1)
        u = kept / l2
        return v.dot(v / 2 - z) + kept.dot(u) / 2, u

    products = v.dot(bowl.A) + shift
    value, u = dual(v, products)
    for _ in range(MAX_STEPS):
        used = u.nonzero()[0]
        columns = bowl.A.T[used]
        gradient = v - z + u[used].dot(columns)
        step = -np.linalg.solve(gram(columns / np.sqrt(l2[used, None]), 1), gradient)
        change, promise = step.dot(bowl.A), -gradient.dot(step)
        for halvings in range(30):
            share = 0.5**halvings
            new_value, u = dual(v + share * step, products + share * change)
            if new_value <= value - 0.1 * share * promise + 1e-14 * abs(value):
                break
        v, products, value = v + share * step, products + share * change, new_value
        if share == 1 and len(np.setxor1d(used, u.nonzero()[0], assume_unique=True)) <= len(used) // 50:
            break
    return u, v
