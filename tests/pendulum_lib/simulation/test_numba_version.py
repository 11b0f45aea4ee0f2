"""`_compiled/lanes.py` uses names that numba keeps private, so pyproject.toml bounds its version."""

import inspect
import re
import tomllib
from pathlib import Path

import numba
import pytest
from numba.core import cgutils
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[3]
REMEDY = (
    "Fit pendulum_lib/simulation/_compiled/lanes.py to this numba, pass test_compiled.py with it, "
    "then raise the bound of the extra `fast` in pyproject.toml."
)
# Each name with the first arguments that it is given. The last is a type.
PRIVATE = {
    "get_item_pointer": ["context", "builder", "aryty", "ary", "inds"],
    "get_or_insert_function": ["module", "fnty", "name"],
    "is_not_null": ["builder", "val"],
    "pack_array": ["builder", "values"],
    "unpack_tuple": ["builder", "tup", "count"],
    "int32_t": [],
}


def test_the_installed_and_the_pinned_versions_are_within_the_bound():
    (fast,) = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"][
        "fast"
    ]
    bound = Requirement(fast).specifier
    pinned = re.findall(r"^numba==(\S+)", (ROOT / "requirements.txt").read_text("utf-8"), re.MULTILINE)
    assert pinned and any(each.operator == "<" for each in bound)
    for version in (numba.__version__, *pinned):
        assert version in bound, f"numba {version} is outside {bound}. {REMEDY}"


@pytest.mark.parametrize("name", PRIVATE)
def test_a_private_name_is_still_there(name):
    assert hasattr(cgutils, name), f"numba {numba.__version__} has no cgutils.{name}. {REMEDY}"
    arguments = list(inspect.signature(getattr(cgutils, name)).parameters)
    assert arguments[: len(PRIVATE[name])] == PRIVATE[name], f"cgutils.{name} now takes {arguments}. {REMEDY}"


def test_every_private_name_in_use_is_listed_here():
    source = (ROOT / "pendulum_lib/simulation/_compiled/lanes.py").read_text("utf-8")
    assert set(re.findall(r"cgutils\.(\w+)", source)) == set(PRIVATE)
