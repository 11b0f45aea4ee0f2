"""From an edit in the workshop to its typeset equations, for graphs of 30 bonds, in the built book.

The peer is this Python, which gets the same texts and computes the same answers, with no page around it.
Each edit renames every parameter, so that neither side has seen its formulas before. The page's time holds
its pause after a keystroke, the drawing, and MathJax.
"""

import shutil
import statistics
import sys
import threading
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from pendule.publishing.build import server
from pendulum_lib.workshop.model import read
from pendulum_lib.workshop.study import report

SITE = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "_build" / "html"
BONDS, RUNS, TARGET_SECONDS = 30, 5, 1
# Gives the seconds until the drawing is painted, then until the study is.
EDIT = """async ([text, isStudied]) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const [field, start] = [document.querySelector(".pl-bg-source textarea"), performance.now()];
    field.value = text;
    field.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }));
    await painted();
    const drawn = performance.now();
    while (isStudied && document.querySelector(".pl-study").ariaBusy === "true") await painted();
    return [(drawn - start) / 1000, (performance.now() - start) / 1000];
}"""


def chain(mark: str) -> str:
    """Six masses, with springs and dampers."""
    lines = ["Se:F > 1:v0 > I:m0@", "1:v0 > R:b0@", "1:v5 > C:c0@", "1:v5 > Se:P@"]
    for i in range(1, 6):
        lines += [f"1:v{i - 1} > 0:F{i} > 1:v{i} > I:m{i}@", f"0:F{i} > C:c{i}@", f"1:v{i} > R:b{i}@"]
    return "\n".join(lines).replace("@", mark)


def geared(mark: str) -> str:
    """Two stages of resistors, which make a loop, feed a motor with four wheels, three of them dependent."""
    lines = ["Se:U > 1:i1 > R:R1@", "1:i1 > 0:u1 > R:R2@", "0:u1 > 1:i2 > R:R3@", "1:i2 > 0:u2 > R:R4@"]
    lines += [
        "0:u2 > 1:i > I:L@",
        "1:i > GY:k@ > 1:w0 > I:J0@",
        "1:w0 > R:b0@",
        "1:w3 > C:c@",
        "1:w3 > Se:P@",
    ]
    for i in range(1, 4):
        lines += [f"1:w{i - 1} > TF:r{i}@ > 1:w{i} > I:J{i}@", f"1:w{i} > R:b{i}@"]
    return "\n".join([*lines, "1:i > R:R@", "1:w2 > Se:Q@"]).replace("@", mark)


def nonlinear(mark: str) -> str:
    """Four pendulums with drag, joined by springs that harden."""
    lines = ["Se:A@*sin(w@*t) > 1:w0"]
    for i in range(4):
        lines += [f"1:w{i} > I:J{i}@", f"1:w{i} > MTF:l{i}@*sin(a{i}) > Se:P{i}@", f"1:w{i} > R:drag{i}"]
        lines += [f"a{i} = integral(w{i})", f"drag{i}(f) = c{i}@*f*abs(f)", f"1:w{i} > R:b{i}@"]
    for i in range(1, 4):
        lines += [f"1:w{i - 1} > 0:T{i} > 1:w{i}", f"0:T{i} > C:E{i}", f"E{i}(q{i}) = K{i}@*q{i}**4/4"]
    return "\n".join(lines).replace("@", mark)


GRAPHS = {"chain": chain, "derivative stores, loop": geared, "nonlinear": nonlinear}


def natively(text: str) -> float:
    start = time.perf_counter()
    answers = [report(print, stage, text) for stage in ("causality", "equations")]
    seconds = time.perf_counter() - start
    assert answers[0]["state"] == "sound" and len(read(text).graph.bonds) == BONDS
    return seconds


def in_page(page: Page, text: str) -> float:
    _, seconds = page.evaluate(EDIT, [text, True])
    assert page.locator("[data-stage=equations] mjx-container").count() >= 3
    return seconds


def main() -> None:
    with server(SITE, 0) as listening, sync_playwright() as playwright:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
        page = browser.new_page(viewport={"width": 1366, "height": 800})
        address = f"http://127.0.0.1:{listening.server_port}/book/bond-graphs/atelier.html"
        page.route("**/python.json", lambda _: None)  # Python never arrives
        page.goto(address)
        # In turn, so that each edit has a new graph to lay out.
        runs = [
            [page.evaluate(EDIT, [make(m), False])[0] for make in GRAPHS.values()] for m in "abcde"[:RUNS]
        ]
        page.close()
        page = browser.new_page(viewport={"width": 1366, "height": 800})
        page.goto(address)
        print(f"First edit, with Python's start: {in_page(page, chain('z')):.1f} s")
        natively(chain("z"))
        for (name, make), drawn in zip(GRAPHS.items(), zip(*runs, strict=True), strict=True):
            pairs = [(in_page(page, make(mark)), natively(make(mark))) for mark in "abcde"[:RUNS]]
            ours, peer = (statistics.median(side) for side in zip(*pairs, strict=True))
            worst = max(seconds for seconds, _ in pairs)
            print(
                f"{name:24} drawn {statistics.median(drawn):.3f} s",
                f" equations {ours:.2f} s, worst {worst:.2f}",
                f" CPython {peer:.3f} s  ×{ours / peer:.1f}",
                " target met" if worst <= TARGET_SECONDS else " TARGET MISSED",
            )
        listening.shutdown()


if __name__ == "__main__":
    main()
