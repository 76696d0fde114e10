"""The figures of chapters 00 and 01, on an instructor's own data."""

import numpy as np
import pytest

from mlnotes.explore import ch00, ch01, ch08

FIGURES = [ch00.tilt, ch01.fit_by_hand, ch01.loss_surface, ch01.six_steps, ch01.descent]


@pytest.mark.slow
@pytest.mark.parametrize("draw", FIGURES)
@pytest.mark.parametrize(("x_shift", "x_scale", "y_shift", "y_scale"), [(2000, 1, 5e5, -1e4), (-0.003, 1e-4, 0, 1e-3)])
def test_the_data_and_what_moves_are_in_view(draw, x_shift, x_scale, y_shift, y_scale):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 30)
    explorer = draw(x_shift + x_scale * x, y_shift + y_scale * (x + rng.normal(size=30)))
    for line in [line for ax in explorer.figure.axes for line in ax.lines if line.get_marker() != "None"]:
        places = (line.get_transform() - line.axes.transAxes).transform(line.get_xydata())
        assert np.all(np.abs(places - 0.5) < 0.501), line
    for name, control in explorer.controls.items():
        assert explorer.render(**{name: control.values[0]}) != explorer.render(**{name: control.values[-1]})


@pytest.mark.parametrize("draw", [*FIGURES, ch01.trips, ch01.squares])
def test_data_that_cannot_be_drawn_is_refused_with_the_cause(draw):
    with pytest.raises(ValueError, match="exactly 1"):
        draw(np.eye(3), [1, 2, 3])
    with pytest.raises(ValueError, match="same in every row"):
        draw([1, 1, 1], [1, 2, 3])


def test_dollar_signs_in_a_name_are_not_mathematics():
    assert ch00.tilt([1, 2, 3], [2, 1, 4], name="$ spent per ^ 100 $", target="$^$").picture()


def test_dollar_signs_in_a_name_reach_the_page_as_they_are():
    X = np.random.default_rng(0).normal(size=(30, 2))
    explorer = ch08.other_noise(X, X @ [1, 2], names=["$ in per $ out", "price ($)"])
    page = f"{explorer.readout} {explorer.alt} {[c.describe(c.values) for c in explorer.controls.values()]}"
    assert "on $ in per $ out" in page and "favours price ($)" in page and "\\" not in page
