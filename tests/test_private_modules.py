"""A module whose name starts with an underscore is imported only from within its own package.

import-linter checks the direction of imports, but its patterns cannot match part of a name.
"""

import re

import grimp
from book_files import ROOT


def trespasses(importer, imported):
    owner, private, _ = imported.partition("._")
    # The subpackages of one package are parts of a whole.
    package = ".".join(owner.split(".")[:2])
    return bool(private) and not f"{importer}.".startswith(f"{package}.")


def test_the_rule():
    assert trespasses("pendulum_lib.widgets._spec", "pendulum_lib.simulation._scan")
    assert trespasses("pendule.cli", "pendule.grading.intake._copies")
    assert not trespasses("pendulum_lib.simulation", "pendulum_lib.simulation._compiled.kernels")
    assert not trespasses("pendulum_lib.widgets._spec", "pendulum_lib.simulation.routine")


def test_no_package_imports_a_private_module_of_another():
    graph = grimp.build_graph("pendulum_lib", "pendule", cache_dir=None)
    imports = [
        (module, used) for module in graph.modules for used in graph.find_modules_directly_imported_by(module)
    ]
    assert len(imports) > 500
    assert [pair for pair in imports if trespasses(*pair)] == []


def test_nor_does_a_page_an_assignment_or_a_benchmark():
    private = re.compile(r"\b(?:pendulum_lib|pendule)(?:\.\w+)*(?:\.| import )_[a-z]\w*")
    files = [
        file
        for pattern in ("book/**/*.md", "solutions/dm*/*.*", "benchmarks/*.py")
        for file in ROOT.glob(pattern)
    ]
    assert len(files) > 60
    assert {file.name: found for file in files if (found := private.findall(file.read_text("utf-8")))} == {}
