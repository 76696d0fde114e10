"""The course's figures: the `Explorer` class, the plot style, and one file of figures per chapter."""

from .controls import Choice, Slider, log_steps, steps
from .explorer import Explorer
from .picture import Picture
from .style import panels

__all__ = ["Choice", "Explorer", "Picture", "Slider", "log_steps", "panels", "steps"]
