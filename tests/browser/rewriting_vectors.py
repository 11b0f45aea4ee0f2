"""Answers to a vector, a torsor or a matrix: rewritings that must stay right, and mutations that must not.

NumPy decides which is which. Nothing here uses the browser's reading of a formula.
"""

import ast
import re

import numpy as np
from rewriting import FUNCTIONS, as_printed, mutant

UNIT = re.compile("([xyz])\u20d7_(\\w+)")
NAME = re.compile("[^\\W\\d][\\w\u20d7]*")


def states_of(spec):
    """For each point, the value of every name."""
    states = []
    for point in spec["points"]:
        state = FUNCTIONS | {
            symbol["name"]: value for symbol, value in zip(spec["symbols"], point, strict=True)
        }
        for basis in spec["bases"]:
            vectors = [eval(text, state) for text in basis["vectors"]] or np.eye(3)
            state |= {f"{axis}\u20d7_{basis['name']}": v for axis, v in zip("xyz", vectors, strict=True)}
        states.append(state)
    return states


def rewritten(spec, text, draw):
    """With some unit vectors in the basis before, as a vector product, or projected on any basis."""
    bases = {basis["name"]: basis["vectors"] for basis in spec["bases"]}

    def other_form(unit):
        rank, other = "xyz".index(unit[1]), draw.choice(list(bases))
        second, third = (f"{'xyz'[(rank + step) % 3]}\u20d7_{unit[2]}" for step in (1, 2))
        projected = "+".join(f"({unit[0]}·{axis}\u20d7_{other})*{axis}\u20d7_{other}" for axis in "xyz")
        column = ";".join("1" if i == rank else "0" for i in range(3))
        forms = [
            f"({second}∧{third})",
            f"(-{third}∧2*{second}/2)",
            f"({projected})",
            f"(({column})_{unit[2]})",
        ]
        return draw.choice([unit[0], *forms, *(f"({each})" for each in bases[unit[2]][rank : rank + 1])])

    return UNIT.sub(other_form, text)


def shuffled(text, draw):
    """Sums and products with their operands swapped at random."""
    tree = ast.parse(text, mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult) and draw.random() < 0.5:
            node.left, node.right = node.right, node.left
    return ast.unparse(tree).replace(" ", "")


def styled(spec, text, draw):
    """As on paper, at a keyboard, or in LaTeX."""
    tex = {symbol["name"]: symbol["tex"] for symbol in spec["symbols"]}
    style = draw.choice(["paper", "keyboard", "latex"])

    def spelt(word):
        if unit := UNIT.fullmatch(word[0]):
            plain = unit[1] + unit[2]
            is_taken = plain in map(str.strip, (as_printed(each).replace("_", "") for each in tex.values()))
            return rf"\vec{{{unit[1]}}}_{{{unit[2]}}}" if style == "latex" or is_taken else plain
        if word[0] not in tex or style == "keyboard":
            return word[0]
        return f"{tex[word[0]]} " if style == "latex" else as_printed(tex[word[0]])

    named = re.sub(f"(?<!\\)){NAME.pattern}", spelt, text).replace("**", "^")
    if style == "paper":
        return re.sub(r"\*(?![\d-])", " ", named).replace("∧", draw.choice(["∧", "×"]))
    if style == "latex":
        return named.replace("∧", r"\wedge ").replace("·", r"\cdot ")
    return named.replace("∧", "^").replace("·", ".")


def mutated(spec, text, draw):
    """With one change that changes its value, if one is found."""
    states = states_of(spec)
    scalars = [symbol["name"] for symbol in spec["symbols"]]
    units = [name for name in states[0] if UNIT.fullmatch(name)]
    if text == "0":
        return draw.choice(units or scalars)
    for _ in range(50):
        changed = mutant(text, scalars, draw, units).replace(" ", "")
        try:
            with np.errstate(all="ignore"):
                pairs = [(eval(changed, state), eval(text, state)) for state in states]
        except (ArithmeticError, ValueError, TypeError):
            continue
        if not all(np.allclose(a, b, rtol=1e-6, atol=1e-9) for a, b in pairs):
            return changed
    return f"2*({text})"


def spatial_cases(spec, draw, count=6):
    """Triples of the parts of an answer, the point of a torsor, and whether it is right."""
    positions = {place["name"]: place.get("position") for place in spec["places"]}
    for right in [True, False] * count:
        parts, at = list(spec["answer"]), spec.get("at")
        if not right:
            rank = draw.randrange(len(parts))
            parts[rank] = mutated(spec, parts[rank], draw)
        parts = [shuffled(part, draw) for part in parts]
        if at:
            at = draw.choice(list(positions))
            for sign, point in zip("+-", (spec["at"], at), strict=True):
                if "0" not in (positions[point], parts[0]):
                    parts[1] += f"{sign}({positions[point]})∧({parts[0]})"
        forms = [styled(spec, rewritten(spec, part, draw), draw) for part in parts]
        if max(map(len, forms)) > spec["longest"]:
            forms = parts
        yield forms, at, right
