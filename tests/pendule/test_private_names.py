"""The packages of which we use names that their makers do not promise to keep.

Each is bounded in pyproject.toml. To raise a bound: install the new version, mend what the first test lists,
run tests/pendule and `pendule build --pdf`, then edit pyproject.toml and compile requirements.txt again.
"""

import tomllib
from importlib.metadata import distribution, version

import pytest
from book_files import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# For each package: a file of it, the words that we count on finding there, and the module of ours that does.
USES = {
    "sympy": [
        ("sympy/physics/vector/frame.py", "self._dcm_dict", "questions/_setting.py"),
        ("sympy/physics/vector/point.py", "self._pos_dict", "questions/_setting.py"),
    ],
    "sphinx": [
        ("sphinx/builders/__init__.py", "= make_chunks(docnames, nproc)", "publishing/build.py"),
        ("sphinx/builders/html/__init__.py", "if self.search:", "publishing/search.py"),
        ("sphinx/domains/math.py", "has_equations", "publishing/assets.py"),
        ("sphinx/locale/__init__.py", "admonitionlabels", "publishing/printing"),
        ("sphinx/util/texescape.py", "def escape(", "publishing/printing"),
        ("sphinx/util/logging.py", "warning_handler.setLevel(logging.WARNING)", "publishing/progress_bar.py"),
    ],
    "jupyter-book": [
        ("jupyter_book/sphinx.py", "def build_sphinx(", "publishing/build.py"),
        ("jupyter_book/config.py", "def get_final_config(", "publishing/build.py"),
    ],
    "jupyter-cache": [("jupyter_cache/executors/utils.py", "executenb(", "publishing/build.py")],
    "myst-nb": [
        ("myst_nb/sphinx_.py", "env.mystnb_config", "publishing/cache.py"),
        ("myst_nb/core/read.py", "def read_myst_markdown_notebook(", "publishing/notebooks.py"),
        ("myst_nb/sphinx_.py", 'nb_element="mime_bundle"', "publishing/printing/_outputs.py"),
    ],
    "myst-parser": [
        ("myst_parser/sphinx_ext/main.py", "env.myst_config", "publishing/notebooks.py"),
        ("myst_parser/sphinx_ext/myst_refs.py", 'node["refdomain"] == "doc"', "publishing/given_pages.py"),
        ("myst_parser/mdit_to_docutils/base.py", '"id_link"', "publishing/players.py"),
        ("myst_parser/parsers/directives.py", "def parse_directive_text(", "publishing/plain_markdown.py"),
    ],
    "sphinx-mathjax-offline": [
        ("sphinx-mathjax-offline/static/mathjax/startup.js", "preLoad", "publishing/assets.py")
    ],
    "nbgrader": [
        ("nbgrader/apps/api.py", "glob.glob(", "grading/_brackets.py"),
        ("nbgrader/dbutil.py", "ALEMBIC_DIR =", "grading/records/gradebook.py"),
        ("nbgrader/converters/generate_assignment.py", "submissions associated", "grading/subjects"),
    ],
    "nbval": [
        ("nbval/plugin.py", "nbformat.read(", "publishing/nbval_pages.py"),
        ("nbval/plugin.py", "def raise_cell_error(", "publishing/nbval_pages.py"),
        ("nbval/plugin.py", "check_exception", "publishing/nbval_pages.py"),
        ("nbval/kernel.py", "def get_message(", "publishing/nbval_pages.py"),
    ],
}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
DECLARED = {
    canonicalize_name(requirement.name): requirement.specifier
    for lines in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values())
    for requirement in map(Requirement, lines)
}


@pytest.mark.parametrize("package", USES)
def test_the_private_names_are_still_there(package):
    def has(file, words):
        path = distribution(package).locate_file(file)
        return path.is_file() and words in path.read_text(encoding="utf-8")

    gone = [
        f"{ours} needs `{words}` in {file}" for file, words, ours in USES[package] if not has(file, words)
    ]
    assert not gone, f"{package} {version(package)} has changed: {gone}. {__doc__}"


@pytest.mark.parametrize("package", USES)
def test_the_installed_version_is_within_an_upper_bound(package):
    bounds = DECLARED[package]
    assert any(bound.operator == "<" for bound in bounds), f"{package} has no upper bound. {__doc__}"
    assert version(package) in bounds, f"{package} {version(package)} is outside {bounds}. {__doc__}"


def test_the_pins_are_within_the_bounds():
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = [(pin.name, next(iter(pin.specifier)).version) for pin in map(Requirement, lines)]
    assert USES.keys() <= dict(pins).keys()
    outside = [(name, pinned) for name, pinned in pins if name in DECLARED and pinned not in DECLARED[name]]
    assert not outside, "Compile requirements.txt again, with the command of docs/architecture.md."
