import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from sclib import plots
from sclib.models import Analysis


def test_bounds_and_gap_draws_what_it_was_given():
    bounds, ax = Analysis([(3, 2)]).bounds(), Figure().subplots()
    plots.bounds_and_gap(bounds, [10, 100], [2, 1], up_to=1e4, delta=0.1, ax=ax)
    lines = {line.get_label(): line.get_xydata() for line in ax.lines}
    assert_allclose(lines["mr"][-1], [1e4, bounds["mr"](1e4, 0.1)])
    assert_allclose(lines["trivial bound"][:, 1], 3 * np.log(501))
    assert_allclose(lines["measured gap"], [[10, 2], [100, 1]])
    with pytest.raises(ValueError, match="gaps has shape"):
        plots.bounds_and_gap(bounds, [10, 100], [2], ax=ax)


def test_filters_are_tiled_in_reading_order():
    rows = np.arange(18).reshape(3, 6)
    mosaic = plots.filters(rows, (2, 3), ax=Figure().subplots()).images[0].get_array()
    assert_allclose(mosaic[:2, 4:], rows[1].reshape(2, 3) / 11)
    assert_allclose(mosaic[3:, :3], rows[2].reshape(2, 3) / 17)
