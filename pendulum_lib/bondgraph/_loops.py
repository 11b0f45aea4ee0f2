"""Algebraic loops that are not linear: their few unknowns, well named, and the equations that these obey.

The unknowns are what the nonlinear laws read. Each has the residual of the law that gives it, so in a graph
of passive elements each residual rises with its own unknown, and the solver can rely on that.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import sympy as sp

from .. import french
from ._algebra import STEPS, Formulas, size_of, vanishes
from ._elimination import linear_form, lowest_terms
from ._laws import Laws, knots
from .structure import JUNCTIONS, CausalityError, Node, Structure, component_names

LONGEST = 80  # in nodes: a longer formula keeps its own unknown, rather than enter the other equations
MOST_UNKNOWNS = 12


@dataclass(frozen=True)
class Loop:
    """Its `unknowns`, with their `meanings` in French, cancel its `residuals`.

    `nodes` are the elements that it goes through, and `culprits` those among them that are not linear.
    """

    unknowns: tuple[sp.Symbol, ...]
    meanings: tuple[str, ...]
    residuals: tuple[sp.Expr, ...]
    nodes: tuple[Node, ...]
    culprits: tuple[Node, ...]
    leaks: dict[Node, sp.Expr]


def nonlinear_inputs(laws: Laws, unsolved: Collection[sp.Symbol]) -> list[sp.Symbol]:
    """Those of these variables that some law reads in a term that is not linear in them.

    What such a source gives is among them too: an amplifier would magnify the round-off of what it reads.
    """
    among, found = set(unsolved), set()
    for y, law in (laws.explicit | laws.implicit).items():
        for term in sp.Add.make_args(law):
            if not (term.is_Atom or linear_form(term, among)):
                found |= term.free_symbols | ({y} & laws.sources.keys())
    return [x for x in unsolved if x in found]


def torn(
    graph: Structure, laws: Laws, residuals: Formulas, values: Formulas
) -> tuple[tuple[Loop, ...], Formulas]:
    """The loops, each after those that it needs, and what stands for each of the unknowns of `residuals`."""
    # The solver brackets the last unknowns first: a law that saturates may have no inverse.
    residuals = {x: residuals[x] for x in sorted(residuals, key=lambda x: x in laws.implicit)}
    residuals = {x: -residual if x in laws.implicit else residual for x, residual in residuals.items()}
    aside, (residuals, known) = list(residuals), _fewer(residuals, last=laws.sources)
    names = _names(graph, laws, residuals, {x: value.xreplace(known) for x, value in values.items()})
    renamed = {x: name for x, (name, _) in names.items()}
    leaders, of_laws, loops = knots(residuals), knots(laws.explicit | laws.implicit), []
    for leader in reversed(dict.fromkeys(leaders.values())):
        unknowns = [x for x in residuals if leaders[x] == leader]
        knot = {of_laws.get(x, x) for x in unknowns}
        members = [x for x in laws.owners if of_laws.get(x, x) in knot]
        nodes = tuple(dict.fromkeys(laws.owners[x] for x in members))
        formulas = {x: laws.explicit.get(x, laws.implicit.get(x, x)) for x in members}
        culprits = [laws.owners[x] for x, law in formulas.items() if not linear_form(law, set(aside))]
        rows = [_collected(residuals[x], unknowns) for x in unknowns]
        _check(unknowns, rows, culprits := list(dict.fromkeys(culprits or nodes)))
        symbols, meanings = zip(*(names[x] for x in unknowns), strict=True)
        named = tuple(row.xreplace(renamed) for row in rows)
        loops.append(Loop(symbols, meanings, named, nodes, tuple(culprits), laws.leaks))
    return tuple(loops), {x: value.xreplace(renamed) for x, value in known.items()} | renamed


def _fewer(residuals: Formulas, last: Collection[sp.Symbol]) -> tuple[Formulas, Formulas]:
    """Without the unknowns that their own residual gives outright, and the values of those."""
    known: Formulas = {}
    while True:
        leaders, options = list(knots(residuals).items()), {}
        powers = sp.Tuple(*residuals.values()).atoms(sp.Pow)
        under_roots = {x for power in powers if not power.exp.is_Integer for x in power.base.free_symbols}
        for x, leader in leaders:
            form = linear_form(residuals[x], {x})
            if form and x in form[0] and not form[0][x].free_symbols & residuals.keys():
                is_alone = sum(other == leader for _, other in leaders) == 1
                # The root of a difference would magnify its round-off: a shut valve would leak.
                is_plain = size_of(form[1]) <= LONGEST and not (x in under_roots and form[1].is_Add)
                if is_alone or (form[0][x].is_number and is_plain):
                    options[x] = -form[1] / form[0][x]
        if not options:
            return residuals, known
        x = min(options, key=lambda x: (x in last, size_of(options[x])))
        solved = {x: _collected(options[x], list(residuals))}
        known = {y: value.xreplace(solved) for y, value in known.items()} | solved
        residuals = {y: residual.xreplace(solved) for y, residual in residuals.items() if y != x}


def _collected(residual: sp.Expr, unknowns: Sequence[sp.Symbol]) -> sp.Expr:
    """One term for each law, as in (a + b)·f·|f|. A diode's exp(u) − 1 stays whole."""
    factors: dict[sp.Expr, sp.Expr] = {}
    waiting = [residual]
    while waiting:
        factor, rest = waiting.pop().as_independent(*unknowns, as_Add=False)
        if rest.is_Add and (factor == 1 or not rest.args[0].is_Number):
            waiting += [factor * term for term in rest.args]
        else:
            factors[rest] = factors.get(rest, 0) + factor
    given = factors.pop(sp.S.One, 0)
    return sp.Add(given, *(lowest_terms(factor) * rest for rest, factor in factors.items()))


def _names(
    graph: Structure, laws: Laws, unknowns: Iterable[sp.Symbol], values: Formulas
) -> dict[sp.Symbol, tuple[sp.Symbol, str]]:
    """That of its junction if it has one, or else e_3 or f_3 for bond 3. Then what it means."""
    taken = {x.name for x in sp.Tuple(*values, *values.values(), *laws.rates).free_symbols}
    taken |= {x.name for law in laws.implicit.values() for x in law.free_symbols}
    options: dict[sp.Expr, tuple[sp.Symbol, str]] = {}
    for node in graph.nodes:
        if node.kind in JUNCTIONS and not node.value[0].is_Dummy:
            meaning = f"{'effort' if node.kind == '0' else 'flux'} de {node.written.name}"
            options.setdefault(values[node.value[0]], (node.value[0], meaning))
    for letter, what, variables in (("e", "effort", laws.effort), ("f", "flux", laws.flow)):
        for bond, x in variables.items():
            if x in unknowns and x not in options:
                parts = [each for each in graph.bonds if each.number == bond.number]
                name = component_names(f"{letter}_{bond.number}", len(parts))[parts.index(bond)]
                while name in taken:
                    name = letter + name
                element = bond.tail if bond.head.kind in JUNCTIONS else bond.head
                options[x] = sp.Symbol(name), f"{what} de {element.written.name}"
    return {x: options[x] for x in unknowns}


def _check(unknowns: Sequence[sp.Symbol], residuals: Sequence[sp.Expr], culprits: Sequence[Node]) -> None:
    if any(_jumps(each, unknowns) for each in residuals):
        fault = (
            "passe par une loi qui saute, et n'a donc pas toujours de solution : adoucissez le saut, "
            "en écrivant par exemple tanh(f/v0) pour sign(f), ou ouvrez la boucle avec un I ou un C"
        )
    elif not sp.Tuple(*residuals).free_symbols.issuperset(unknowns):
        fault = "laisse une grandeur libre : ajoutez-y un élément R, C ou I"
    elif len(unknowns) > MOST_UNKNOWNS:
        fault = f"a {len(unknowns)} inconnues, pour {MOST_UNKNOWNS} au plus : coupez-la avec un I ou un C"
    else:
        return
    raise CausalityError(
        f"L'équation de {french.listed(dict.fromkeys(map(str, culprits)))} {fault}.",
        nodes=(node.written.name for node in culprits),
    )


def _jumps(residual: sp.Expr, unknowns: Sequence[sp.Symbol]) -> bool:
    """As sign(f) and f/|f| do, and not sign(e)·√|e|."""
    sides = dict.fromkeys(residual.atoms(*STEPS), (1, 0))
    sides |= {
        size: (size.args[0], -size.args[0]) for size in residual.atoms(sp.Abs) if residual.has(1 / size)
    }
    for call, (above, below) in sides.items():
        if (edge := call.args[0]).has(*unknowns):
            terms = sp.Add(*(term for term in sp.Add.make_args(residual) if term.has(call)))
            gap = (terms.xreplace({call: sp.S(above)}) - terms.xreplace({call: sp.S(below)})).xreplace(
                dict.fromkeys((edge, -edge), sp.S.Zero)
            )
            for x in unknowns:
                if gap != 0 and (form := linear_form(edge, {x})) and x in form[0]:
                    gap = gap.xreplace({x: -form[1] / form[0][x]})
            if isinstance(call, sp.floor) or not vanishes(gap):
                return True
    return False
