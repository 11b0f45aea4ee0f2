"""A bare page for the bond-graph editor, and texts to give it."""

from pathlib import Path

from pendulum_lib import workshop
from pendulum_lib.systems import (
    dc_motor_model,
    elastic_pendulum_model,
    gimbal_model,
    oscillator_model,
    plate_capacitor_model,
    pushed_body_model,
    suspension_model,
    two_point_body_model,
)
from pendulum_lib.widgets.bundle import linked, style_sheet

WORKSHOP = Path(workshop.__file__).parent
MODELS = (
    dc_motor_model,
    elastic_pendulum_model,
    gimbal_model,
    oscillator_model,
    plate_capacitor_model,
    two_point_body_model,
)
BOOK = [
    *(model.GRAPH for model in MODELS),
    *suspension_model.GRAPHS.values(),
    pushed_body_model.ROTATION + pushed_body_model.TRANSLATION + pushed_body_model.POSE,
]
# In a form, as in a question. The linked modules are the globals `$editor_NAME`.
PAGE = """<!doctype html><html lang="fr"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,"><style>{styles} body {{ background: var(--pl-paper) }}</style>
<form style="max-width: 640px; margin-bottom: 200vh" onsubmit="submitted = true; return false">
<button>Vérifier</button></form>
<script>{script}
function start(options) {{
  window.editor?.element.remove();
  Object.assign(window, {{ changes: 0, submitted: false }});
  window.editor = $editor_editor.graphEditor({{ changed: () => changes++, ...options }});
  document.forms[0].prepend(editor.element);
  scrollTo(0, 0);
}}</script>"""


def editor_page(folder):
    page = folder / "editor.html"
    script, styles = linked(WORKSHOP / "js/editor/editor.js"), style_sheet(WORKSHOP / "editor.css")
    page.write_text(PAGE.format(script=script, styles=styles), encoding="utf-8")
    return page.as_uri()


def any_text(dice):
    """One that the notation reads, however odd: its ports and its physics may be wrong."""
    junctions = ["1:v", "0:u", "1:ω_1", "0:v", "1:V[3]", "1:V", "1", "0", "0:[2]", "1:a'"]
    elements = [
        "I:m",
        "I(h):J",
        "I(p1, p2):M",
        "C:1/K",
        "C:E",
        "I:E",
        "R:drag",
        "MR:b*abs(v)",
        "Se:F",
        "Sf:V",
    ]
    elements += ["MSe:k*(x - 1)", "Se:min(t, 1)", "TF:r", "MTF:x / r", "GY:k", "EJS-C", "EJS-F:omega"]
    definitions = ["E(q, x) = q**2*x", "drag(f) = c*f", "m = 2 kg", "x = integral(v)", "M = [[1, 0], [0, 1]]"]

    def space():
        return dice.choice(["", " ", " ", "  ", "\t", "\u00a0"])

    def chain():
        parts = []
        for _ in range(dice.randint(1, 5)):
            after_element = not parts or parts[-1][0] not in "(01"
            if after_element and dice.random() < 0.15:
                parts += [f"({', '.join(dice.sample(junctions, 2))})", dice.choice(elements)]
            else:
                part = dice.choice(dice.choice([junctions, elements]))
                parts += [part] * (not parts or part.split("[")[0] != parts[-1].split("[")[0])
        return ">".join(space() + part.replace(":", f"{space()}:{space()}") + space() for part in parts)

    lines = [chain() for _ in range(dice.randint(1, 7))] + dice.sample(definitions, dice.randint(0, 4)) + [""]
    dice.shuffle(lines)
    return "\n".join(line + dice.choice(["", "", f" # note {n} : a > b = c"]) for n, line in enumerate(lines))


def machine(dice, bonds):
    """A sound model: junctions that branch, some through a TF or a GY, each with a few elements."""
    lines, junctions, count = ["Se:F > 1:v0 > I:m0"], ["1:v0"], 2
    while count < bonds:
        n = len(junctions)
        junction = f"{dice.choice(['1:v', '0:e'])}{n}"
        through = dice.choice(["", "", f"TF:r{n} > ", f"GY:k{n} > "])
        lines.append(f"{dice.choice(junctions[-2:])} > {through}{junction}")
        elements = dice.sample([f"I:m{n}", f"C:1/K{n}", f"R:b{n}", "I:m"], dice.choice([1, 1, 2]))
        lines += [f"{junction} > {element}" for element in elements]
        junctions.append(junction)
        count += 1 + bool(through) + len(elements)
    return "\n".join(lines)
