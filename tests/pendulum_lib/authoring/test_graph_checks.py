"""A graph is accepted under its true equations, and under no slip of them."""

import pytest

from pendulum_lib.authoring import WrongResult, check_graph

SHAKEN = "Sf:V*sin(t) > 1:road > 0:T > 1:v > I:m \n 0:T > C(x):1/K"


def test_junctions_states_and_their_derivatives_can_be_named():
    check_graph(SHAKEN, "m*v_dot = T = K*x", "x_dot = road - v", "road_dot = V*cos(t)")


@pytest.mark.parametrize("slip", ["m*v_dot = -K*x", "x_dot = road + v", "road_dot = 0", "w_dot = K*x/m"])
def test_a_slip_is_refused(slip):
    with pytest.raises(WrongResult):
        check_graph(SHAKEN, slip)
