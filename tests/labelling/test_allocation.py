"""A short run of benchmarks/allocation.py."""

import pytest

from benchmarks.allocation import simulate


@pytest.mark.slow
def test_the_critical_votes_give_the_same_error_with_half_the_labels():
    found = {(design, size): figures for design, size, figures in simulate(400, 0.05, 0)}
    new, old = found["critical votes", 100], found["any flag", 200]
    assert all(ours <= theirs for ours, theirs in zip(new[:3], old[:3], strict=True))
    assert new[-1] >= 0.94
