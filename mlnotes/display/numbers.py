"""Numbers and names as text, for read-outs, labels and tables."""

import numpy as np


def escaped(name: object) -> str:
    """A name for use in a figure, where matplotlib would read what stands between two dollar signs as mathematics."""
    return str(name).replace("$", r"\$")


def unescaped(text: object) -> str:
    """Text that may hold such names, for use outside the figure."""
    return str(text).replace(r"\$", "$")


def number(value: float, digits: int = 3) -> str:
    """A number as a person writes it: 0.0001, 12.3, 200,000, −4, 1.2e+30."""
    if not 1e-6 <= abs(value) < 1e9 and value != 0:
        text = f"{value:.2g}"
    elif abs(value) >= 10**digits:
        text = f"{value:,.0f}"
    else:
        text = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    return text.replace("-", "−")


def fixed(value: float, decimals: int = 1) -> str:
    """A number with this many decimals, a true minus sign, and never −0."""
    return f"{value:z,.{decimals}f}".replace("-", "−")
