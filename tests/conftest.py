"""The built site, a browser, and servers on the loopback address."""

import gc
import os
import shutil
import threading
import weakref
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from book_files import PAGES, ROOT, pendule
from filelock import FileLock
from playwright.sync_api import Error, expect, sync_playwright
from prerequisites import cannot_run

from pendule.publishing.build import server

# The headless shell opens a page in a quarter of the time that the whole browser takes.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")
# Only a failing test waits this long. Playwright's 5 s are too few for a long page on a busy machine.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)
# SymPy makes many objects and few cycles: looking for those would take a tenth of the time.
gc.set_threshold(100_000)
# What `make quick` leaves out, with all that uses a browser or the site: each takes many seconds.
SLOW = (
    "browser/",
    "book/assignments/test_stock_nbgrader.py",
    "book/test_pages.py",
    "book/test_revision_sheets.py",
    "pendulum_lib/workshop/test_graph_judging.py",
    "pendule/desk/",
    "pendule/folder/test_migration.py",
    "pendule/folder/test_refresh.py",
    "pendule/grading/",
    "pendule/publishing/",
    "pendule/test_install.py",
    "pendule/test_library_in_the_runtime.py",
    "pendule/test_runtime.py",
    "pendule/test_wheels.py",
    "pendule/test_windows.py",
    "pendulum_lib/bondgraph/jumps/",
    "pendulum_lib/bondgraph/test_nonlinear_loops.py",
    "pendulum_lib/simulation/test_bad_input.py",
    "pendulum_lib/simulation/test_compiled.py",
    "pendulum_lib/simulation/test_hard_motions.py",
    "pendulum_lib/systems/test_what_systems_load.py",
    "pendulum_lib/views/",
)
# A worker takes a whole file, so one that lasts minutes must not start late.
FIRST = ("browser/test_site.py", "browser/test_other_browsers.py", "pendule/test_windows.py")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.removeprefix("tests/").startswith(FIRST))
    for item in items:
        needs_more = {"browser", "site"} & set(getattr(item, "fixturenames", ()))
        if needs_more or item.nodeid.removeprefix("tests/").startswith(SLOW):
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def sphinx_in_process(monkeypatch):
    """An extension of Sphinx walks every live object, and trips on the dead proxies of other tests."""

    def get_objects():
        return [each for each in gc.get_objects() if type(each) not in weakref.ProxyTypes]

    monkeypatch.setattr("sphinx_external_toc.collectors.gc", SimpleNamespace(get_objects=get_objects))


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The book, built once for all workers, unless PENDULE_TEST_SITE names one that is built already."""
    if built := os.environ.get("PENDULE_TEST_SITE"):
        return Path(built)
    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent
    with FileLock(shared / "site.lock"):
        if not (shared / "site.built").exists():
            done = pendule("build", cwd=ROOT)
            assert done.returncode == 0, done.stdout + done.stderr
            (shared / "site.built").touch()
    return ROOT / "_build" / "html"


@pytest.fixture(scope="module")
def browser():
    # Not for the whole session: Playwright's event loop would get in the way of kernel clients.
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(
                executable_path=next(filter(None, map(shutil.which, BROWSERS)), None)
            )
        except Error as error:
            reason = (
                "BROWSER TESTS NOT RUN: no usable Chromium. Put `chromium` on PATH, or run "
                f"`.venv/bin/playwright install chromium`. ({error.message.splitlines()[0]})"
            )
            cannot_run(reason)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def axe():
    """The source of axe-core."""
    script = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not script.is_file():
        cannot_run("ACCESSIBILITY TESTS NOT RUN: axe-core is missing. Install Node, and run `npm ci`.")
    return script.read_text(encoding="utf-8")


@contextmanager
def _watched(browser, address, *, width=1280, before=None, **options):
    """A page on which a script error, a failed request or one to another host fails the test."""
    faults = []
    options = {"viewport": {"width": width, "height": 900}, "reduced_motion": "reduce"} | options
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        home = "file:" if address.startswith("file:") else "/".join(address.split("/")[:3]) + "/"
        allowed = (home, "data:", "blob:")
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("console", lambda line: line.type == "error" and faults.append((line.text, line.location)))
        page.on("request", lambda r: r.url.startswith(allowed) or faults.append(f"outside request: {r.url}"))
        if before:
            page.add_init_script(before)
        page.goto(address)
        yield page
    assert not faults


@pytest.fixture(scope="module")
def watch(browser):
    """For a page that the tests of a module share: `with watch(address) as page`."""
    return partial(_watched, browser)


@pytest.fixture
def visit(browser):
    """Opens an address, and watches it until the test ends."""
    with ExitStack() as stack:
        yield lambda address, **options: stack.enter_context(_watched(browser, address, **options))


@pytest.fixture(scope="module", params=PAGES)
def book_page(request, browser, site_url):
    """Each page in turn, on a phone and unfolded. Its tests share it: typesetting takes seconds."""
    with _watched(browser, f"{site_url}/{request.param}.html", width=390, color_scheme="dark") as page:
        page.evaluate("async () => { await window.MathJax?.startup?.promise; await document.fonts.ready; }")
        page.evaluate("document.querySelectorAll('article details').forEach((each) => (each.open = true))")
        yield page


@contextmanager
def _serving(folder: Path):
    with server(folder, 0) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}"
        listening.shutdown()


@pytest.fixture(scope="session")
def serve():
    """Serves a folder until the tests end, and gives its address."""
    with ExitStack() as stack:
        yield lambda folder: stack.enter_context(_serving(folder))


@pytest.fixture(scope="session")
def site_url(site, serve):
    """Under a sub-path, as on a project's Pages site."""
    return f"{serve(site.parent)}/{site.name}"


@pytest.fixture(scope="session")
def modules_url(serve, tmp_path_factory):
    """An empty page beside the browser's modules, from which a test can import them."""
    folder = tmp_path_factory.mktemp("modules")
    for scripts in ("widgets/js", "live/js", "questions/js", "workshop/js"):
        shutil.copytree(ROOT / "pendulum_lib" / scripts, folder / scripts)
    shutil.copy(ROOT / "tests/browser/clipping.js", folder)
    (folder / "index.html").write_text('<!doctype html><link rel="icon" href="data:,">')
    return f"{serve(folder)}/index.html"


@pytest.fixture(scope="session")
def _assigned(tmp_path_factory):
    """Made once: creating a gradebook takes seconds."""
    from hand_ins import make_course

    from pendule.grading import assign

    assign(folder := make_course(tmp_path_factory.mktemp("assigned")))
    return folder


@pytest.fixture(scope="session")
def new_course(_assigned, tmp_path_factory):
    """Makes a course whose only assignment is the demonstration one."""
    return lambda: shutil.copytree(_assigned, tmp_path_factory.mktemp("course") / "cours d'été")


@pytest.fixture(scope="session")
def blank(_assigned):
    from hand_ins import Notebook

    return Notebook(_assigned / "exercises/demo/demo.ipynb")


@pytest.fixture(scope="module")
def quick_grader():
    """The real marking, but in this process: a test of many runs would spend its time starting workers."""
    from pendule.grading.commands import _grading
    from pendule.grading.marking import _examiner, workers

    examiners = {}

    def mark_all(assignment, jobs, count, seconds, sandbox):
        if (key := (assignment.name, assignment.digest)) not in examiners:
            examiners[key] = _examiner.Examiner(assignment, seconds, sandbox)
        workers._examiner = examiners[key]
        workers._examiner.assignment = assignment
        return (workers._mark(*job) for job in jobs)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_grading, "mark_all", mark_all)
        patch.setattr(_grading, "prepared", lambda *_: "auto")
        yield
    for examiner in examiners.values():
        examiner.close()
