"""The integrator is written in Python and in JavaScript. tests/browser/test_agreement.py compares motions."""

import re

import pytest
from hard_motions import system_of, x

from pendulum_lib.simulation import tuning
from pendulum_lib.widgets._motion import BROWSER_TUNING, motion_data
from pendulum_lib.widgets.bundle import HERE

PYTHON = HERE.parent / "simulation"
# NumPy does the job of linear.js, and types.js holds no code.
MODULES = sorted({path.stem for path in (HERE / "js/motion").glob("*.js")} - {"linear", "types"})
THRESHOLDS = {name for name in vars(tuning) if name.isupper()}
# Names of cases, which are no thresholds.
CODES = {"ADAPTIVE", "BESIDE", "SLIDES", "UNDETERMINED", "SOLVED", "NO_ROOT", "SEVERAL_ROOTS", "STRICTLY"}


def javascript(module):
    """Without its comments and its messages."""
    source = (HERE / f"js/motion/{module}.js").read_text("utf-8")
    return re.sub(r'/\*\*.*?\*/|//[^\n]*|"[^"\n]*"|`[^`]*`', "", source, flags=re.DOTALL)


def names_in(source):
    return set(re.findall(r"\b[A-Z][A-Z_]+\b", source))


# Only the browser has these, for its maps. test_surveys.py compares those with Python's.
@pytest.mark.parametrize("module", sorted(set(MODULES) - {"sprint", "unrolled"}))
def test_namesakes_read_the_same_thresholds(module):
    python = names_in((PYTHON / f"_{module}.py").read_text("utf-8")) & THRESHOLDS
    # The browser's `sizes` carry this one from position.js to stepping.js.
    assert (names_in(javascript(module)) & THRESHOLDS) ^ python <= {"NOISIEST"}


@pytest.mark.parametrize("module", MODULES)
def test_the_browser_has_no_constant_of_its_own(module):
    numbers = set(re.findall(r"(?<![\w.])\d[\d_.]*(?:e-?\d+)?", javascript(module)))
    assert numbers <= {"0", "0.5", "1", "2", "3", "4"}, "Name it in simulation/tuning.py."


def test_every_threshold_is_handed_over_and_read():
    handed = motion_data(system_of({x: 1}))["tables"]["tuning"]
    assert handed == {name: getattr(tuning, name) for name in THRESHOLDS} | BROWSER_TUNING
    read = names_in("".join(map(javascript, MODULES))) - CODES
    assert read == set(handed)
