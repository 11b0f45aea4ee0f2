"""The models must run where there is no Matplotlib and no SciPy, as in a browser."""

import subprocess
import sys

UNWANTED = ("matplotlib", "scipy", "IPython", "numba", "pendulum_lib.scene", "pendulum_lib.views")


def printed_by(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_building_and_simulating_every_system_loads_nothing_that_draws_or_compiles():
    loaded = printed_by("""
import sys
from pendulum_lib import systems
for name in systems.__all__:
    system = getattr(systems, name)()
    dict(system.results), dict(system.simulate([0, 0.05]).values)
print(*sys.modules)
""")
    assert "pendulum_lib.systems.wheelset_model" in loaded
    assert [name for name in UNWANTED if name in loaded] == []


def test_asking_for_a_system_loads_no_other_and_derives_nothing():
    derived, *loaded = printed_by("""
import sys
from pendulum_lib import systems
systems.ladder
print(systems.ladder_model._declaration.cache_info().misses, *sys.modules)
""")
    assert derived == "0"
    assert [name for name in loaded if name.endswith("_model")] == ["pendulum_lib.systems.ladder_model"]
