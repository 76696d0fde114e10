"""Chapter 13's workbench: choose a file, compare the course's models on it, and leave with scikit-learn code."""

from .files import PENGUINS
from .picker import Picker, choose
from .report import scores, weights
from .script import sklearn_code
from .study import Study, compare

__all__ = ["PENGUINS", "Picker", "Study", "choose", "compare", "scores", "sklearn_code", "weights"]
