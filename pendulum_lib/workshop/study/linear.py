"""For a linear graph: a transfer function, the poles, the Bode plot and the matrices."""

from dataclasses import replace

import numpy as np
import sympy as sp

from ...bondgraph.structure import JUNCTIONS
from ...bondgraph.transfer import Transfer
from ...plotting import Chart
from ...views.graphs import readable_name
from ...views.transfers import pole_map, root_formulas
from ..model import Model, parameters_of
from ._blocks import Answer, Block, choice, fold, formula, heading, paragraph, unvalued
from ._collecting import reduced
from ._typesetting import PLAIN_NAME, in_decimals, size_of, tex
from .equations import is_tangled

# In letters and numbers.
LONGEST_TRANSFER, LONGEST_MATRICES = 250, 600
MOST_ROWS = 16
LAWS = (r"\dot{\mathbf{x}} = A\,\mathbf{x} + B\,\mathbf{u}", r"\mathbf{y} = C\,\mathbf{x} + D\,\mathbf{u}")
IN_NUMBERS = "Avec des lettres, {} trop long à lire ou à calculer : le voici avec vos valeurs."


def answer(model: Model, input: str = "", output: str = "", matrices: str = "") -> Answer:
    """An input or an output that the graph no longer has gives way to the default."""
    try:
        linear = model.graph.linear
    except ValueError as error:
        return {"blocks": [paragraph(str(error))]}
    usual_output, usual_input = usual_ends(model)
    if not model.graph.written.stores and not linear.outputs:
        return {"blocks": [paragraph("Nommez une jonction, comme 1:v : sa variable servira de sortie.")]}
    input = input if input in linear.inputs else usual_input
    output = output if output in linear.outputs else usual_output
    values = {name: model.numbers[name] for name in parameters_of(model.graph)}
    fields, figures, poles, zeros = [], [], linear.poles(values), np.zeros(0, complex)
    if input:
        transfer = linear.transfer(output, input, values)
        blocks = [heading("Fonction de transfert"), *_transfer(model, transfer)]
        figures, zeros = _bode(transfer), transfer.zeros
        fields = [
            choice("input", "Entrée", {name: readable_name(name) for name in linear.inputs}, input),
            choice("output", "Sortie", {name: readable_name(name) for name in linear.outputs}, output),
        ]
    else:
        blocks = [paragraph("Sans source, il n'y a pas de fonction de transfert.")]
    return {
        "fields": fields,
        "blocks": [
            *blocks,
            *unvalued(model, None if model.is_numeric else linear.parameters),
            *figures,
            *_poles(poles, zeros),
            fold("Matrices A, B, C et D", _matrices(model, len(poles)) if matrices else [], asks="matrices"),
        ],
    }


def usual_ends(model: Model) -> tuple[str, str]:
    """The output and the input that are shown first: the far end of the graph, and its first source."""
    linear, written = model.graph.linear, model.graph.written
    junctions = [x.name for node in written.nodes if node.kind in JUNCTIONS for x in node.value]
    outputs = [name for name in junctions if name in linear.outputs] or linear.outputs
    return outputs[-1] if outputs else "", linear.inputs[0] if linear.inputs else ""


def _transfer(model: Model, numeric: Transfer) -> list[Block]:
    # The poles have their own part.
    numbers = [formula(line) for line in numeric.formulas() if not line.startswith("p_{")]
    if not (symbolic := _in_letters(model, numeric)):
        return [paragraph(IN_NUMBERS.format("H(p) serait"), "quiet"), *numbers]
    if not symbolic.letters:
        return numbers
    return [
        *map(formula, symbolic.formulas()),
        paragraph("Avec vos valeurs, en unités SI :", "quiet"),
        *numbers,
    ]


def _in_letters(model: Model, numeric: Transfer) -> Transfer | None:
    """None if it is too large, or if the library's printer could not be trusted with a name."""
    if model.is_numeric or not all(map(PLAIN_NAME.fullmatch, parameters_of(model.graph))):
        return None
    try:
        symbolic = model.graph.linear.transfer(numeric.output, numeric.input)
    except ValueError:
        return None
    return symbolic if size_of(symbolic.expression, LONGEST_TRANSFER) <= LONGEST_TRANSFER else None


def _bode(transfer: Transfer) -> list[Block]:
    if transfer.gain == 0:
        return [paragraph("Cette sortie ne dépend pas de cette entrée.")]
    return [_figure(replace(transfer, input="l'entrée", output="la sortie").bode())]


def _poles(poles: np.ndarray, zeros: np.ndarray) -> list[Block]:
    if not len(poles):
        return [heading("Pôles"), paragraph("Sans état, le graphe n'a pas de pôle.")]
    lines = [formula(f"p = {line}") for line in root_formulas(poles)]
    listed = lines if len(lines) <= 4 else [fold(f"Les {len(poles)} pôles", lines)]
    return [
        heading("Pôles du graphe"),
        paragraph(_stability(poles)),
        *listed,
        _figure(pole_map(poles, zeros)),
    ]


def _stability(poles: np.ndarray) -> str:
    if (poles.real > 0).any():
        return "Instable : un pôle au moins a une partie réelle positive, et son mode grandit sans fin."
    if (poles.real < 0).all():
        return "Stable : tous les pôles ont une partie réelle négative, et le régime libre s'éteint."
    causes = ["un pôle nul garde le souvenir de l'état initial"] * bool((poles == 0).any())
    causes += ["des pôles imaginaires purs oscillent sans s'amortir"] * bool(poles[poles.real == 0].any())
    return f"Le régime libre ne s'éteint pas : {', et '.join(causes)}."


def _figure(chart: Chart) -> Block:
    """Its markup holds no word of the reader's."""
    return {"kind": "figure", "markup": chart.html}


def _matrices(model: Model, order: int) -> list[Block]:
    if order > MOST_ROWS:
        return [paragraph("Elles ne tiendraient pas ici : le notebook les donne, par state_space().")]
    if not model.is_numeric and is_tangled(model):
        return _matrices(model.numeric, order)
    space = model.graph.state_space()
    matrices = {name: getattr(space, name) for name in "ABCD" if len(getattr(space, name))}
    entries = sp.Tuple(*(entry for matrix in matrices.values() for entry in matrix if entry != 0))
    if not model.is_numeric and size_of(entries, LONGEST_MATRICES) > LONGEST_MATRICES:
        return _matrices(model.numeric, order)
    written = in_decimals if model.is_numeric else reduced
    vectors = {"x": space.states, "u": space.inputs, "y": space.outputs}
    lines = [
        *(LAWS if space.inputs else [law.partition(" + ")[0] for law in LAWS]),
        r"\quad ".join(
            rf"\mathbf{{{name}}} = {tex(sp.Matrix(each))}" for name, each in vectors.items() if each
        ),
        *(f"{name} = {tex(matrix.applyfunc(written))}" for name, matrix in matrices.items()),
    ]
    notes = [paragraph(IN_NUMBERS.format("ce modèle serait"), "quiet")] * model.is_numeric
    return [*notes, *map(formula, lines)]
