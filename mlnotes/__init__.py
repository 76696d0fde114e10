"""Linear models in plain NumPy: the mathematics behind the mlnotes course.

Every fit minimises the same objective, and none penalises the intercept::

    data loss + alpha * (r * sum(|w|) + (1 - r) / 2 * sum(w**2))
"""

from .descent import Descent, gradient_descent
from .descent_formula import DescentFormula
from .exact import least_squares, ridge
from .features import Standardizer, design_matrix, polynomial_features
from .finite_differences import check_gradient, numerical_gradient
from .losses import class_probabilities, loss_and_gradients, sigmoid
from .metrics import mse, r2_score
from .models import ClassModel, ConvergenceError, LinearModel
from .newton import SeparableError, logistic, softmax
from .penalties import penalty, soft_threshold
from .sparse import alpha_max, elastic_net, lasso, regularization_path
from .tables import Table, read_table

__all__ = [
    "ClassModel",
    "ConvergenceError",
    "Descent",
    "DescentFormula",
    "LinearModel",
    "SeparableError",
    "Standardizer",
    "Table",
    "alpha_max",
    "check_gradient",
    "class_probabilities",
    "design_matrix",
    "elastic_net",
    "gradient_descent",
    "lasso",
    "least_squares",
    "logistic",
    "loss_and_gradients",
    "mse",
    "numerical_gradient",
    "penalty",
    "polynomial_features",
    "r2_score",
    "read_table",
    "regularization_path",
    "ridge",
    "sigmoid",
    "soft_threshold",
    "softmax",
]
