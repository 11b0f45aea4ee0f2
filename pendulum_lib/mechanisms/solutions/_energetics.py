"""Kinetic energy, and the equivalent inertia of a mechanism with one freedom."""

from collections.abc import Iterator, Sequence

import sympy as sp

from ...mechanics import dot
from ...mechanics.polynomials import Polynomial
from ...mechanics.writing import name_tex, written
from .. import _kinetics as kinetics
from .._mechanism import Mechanism
from ..parts import Body
from ._checks import write_units
from ._isolation import inertia_about
from ._kinetics import spins_simply, weighty, write_spin_momentum
from ._motion import fixed_axis, write_velocity
from ._names import HALF, SIGMA, factor_tex, moment_name, of_point, of_solids, omega
from ._sheet import Sheet, Solution
from ._transmissions import explicit, in_free_rates, is_pure, pitch_slips, write_ties

UNSQUARED = (
    "Un rapport de transmission entre au carré dans l'inertie équivalente, comme la vitesse dans l'énergie."
)


def kinetic_energy(mechanism: Mechanism, *solids: str) -> Solution:
    """Of these solids together, or of all."""
    sheet = Sheet(mechanism)
    tree, bodies = sheet.tree, weighty(sheet, solids)
    solids, total = tuple(body.solid for body in bodies), _write_energies(sheet, bodies)
    if bodies[1:]:
        sheet.step("Résultat", "Les énergies s'ajoutent :")
        sheet.line(_energy_name(solids), value=total, expected=sheet.witness.energy(bodies)(0))
    write_units(sheet, total, "J")
    speeds = [(tree.derivative(tree.points[body.point]), Polynomial.of(body.mass / 2)) for body in bodies]
    translation = Polynomial.sum(speed.dot(speed) * half for speed, half in speeds)
    squares = Polynomial.sum(part * part * half for speed, half in speeds for _, part in speed)
    mistakes = [
        (translation, "Il manque l'énergie de rotation autour du centre d'inertie."),
        (total - translation, "Il manque l'énergie de translation : le centre d'inertie se déplace."),
        (
            total - translation + squares,
            "Les termes de la vitesse ne sont pas tous orthogonaux : il manque leur double produit.",
        ),
        (total * 2, "Il manque le facteur $1/2$."),
    ]
    return sheet.solution(
        f"Exprimez l'énergie cinétique {of_solids(solids)} par rapport au bâti.",
        _energy_name(solids),
        total,
        "J",
        ["Pour chaque solide, ajoutez la translation du centre d'inertie et la rotation autour de lui."],
        [(wrong, hint) for wrong, hint in mistakes if wrong],
    )


def equivalent_inertia(mechanism: Mechanism, coordinate: sp.Symbol | None = None) -> Solution:
    """The equivalent inertia, or mass, of a mechanism with one freedom."""
    sheet, value = Sheet(mechanism), mechanism.equivalent_inertia(coordinate)
    joint = sheet.tree.link_of(mechanism.coordinates[0] if coordinate is None else coordinate).joint
    name, unit = written(write_inertia(sheet, joint.by)), "kg·m²" if joint.turns else "kg"
    write_units(sheet, value, unit)
    sheet.add("Chaque solide apporte une part positive, quel que soit le sens de son mouvement.")
    what = "l'inertie équivalente" if joint.turns else "la masse équivalente"
    return sheet.solution(
        f"Exprimez {what} ${name}$ du mécanisme, ramenée au mouvement de {joint.second}, de vitesse "
        f"${name_tex(dot(joint.by).name)}$.",
        name,
        explicit(sheet, value) or value,
        unit,
        [
            f"Exprimez d'abord toutes les vitesses en fonction de ${name_tex(dot(joint.by).name)}$.",
            "Additionnez les énergies cinétiques, puis mettez le carré de cette vitesse en facteur.",
        ],
        inertia_slips(sheet, joint.by),
    )


def write_inertia(sheet: Sheet, q: sp.Symbol) -> sp.Symbol:
    """Returns its name, whose meaning the sheet then knows."""
    ties, bodies, witness = sheet.model.ties.led_by(q), weighty(sheet, ()), sheet.witness
    write_ties(sheet, ties)
    energy, turns = _write_energies(sheet, bodies), sheet.tree.moved_by[q].joint.turns
    name, rate = sp.Symbol("J_eq" if turns else "M_eq"), written(dot(q))
    value = sheet.mechanism.equivalent_inertia(q)
    sheet.meanings[name] = explicit(sheet, value) or value
    sheet.step("Inertie équivalente" if turns else "Masse équivalente")
    shown = in_free_rates(sheet, energy * 2, ties).xreplace({dot(q): 1}) if sheet.model.loops else value
    sheet.add(
        rf"On additionne, en exprimant toutes les vitesses en fonction de ${rate}$. Il vient "
        rf"$E_c = {HALF}\,{written(name)}\,{rate}^2$, avec",
    )
    expected = 2 * witness.energy(bodies)(0) / witness.number(dot(q)) ** 2
    sheet.check(value, expected)
    forms = [form for form in (shown, explicit(sheet, value)) if form is not None]
    sheet.add(tuple(dict.fromkeys([written(name), *(sheet.checked(form, expected) for form in forms)])))
    return name


def inertia_slips(sheet: Sheet, q: sp.Symbol) -> Iterator[tuple[sp.Expr, str]]:
    model, tree, bodies = sheet.model, sheet.tree, weighty(sheet, ())
    shares = {body.solid: model.inertia_on(q, kinetics.energy(tree, [body])) for body in bodies}
    total = sp.Add(*shares.values())
    if not total.has(*tree.coordinates):
        yield from _ratio_slips(sheet, q, bodies, list(shares.values()))
        yield from pitch_slips(total)
    for body in bodies:
        if body.mass.is_Symbol and any(body.inertia) and not body.inertia.has(body.mass):
            moves = f"Le centre d'inertie de {body.solid} se déplace : il manque le terme de sa masse."
            yield total.xreplace({body.mass: 0}), moves
    for solid, share in shares.items() if bodies[1:] else ():
        yield total - share, f"Il manque l'énergie cinétique du solide {solid}."


def _ratio_slips(
    sheet: Sheet, q: sp.Symbol, bodies: Sequence[Body], shares: Sequence[sp.Expr]
) -> Iterator[tuple[sp.Expr, str]]:
    inertias = {value for body in bodies for value in (body.mass, *body.inertia.flat()) if value.is_Symbol}
    terms = [term for share in shares for term in sp.Add.make_args(sp.expand_mul(share, deep=False))]
    pairs = [term.as_independent(*inertias, as_Add=False) for term in terms]
    sizes = sheet.model.ties.led_by(q).ratios.free_symbols
    if not all(square.free_symbols <= sizes for square, _ in pairs):
        return
    yield sp.Add(*(sp.powdenest(sp.sqrt(square), force=True) * rest for square, rest in pairs)), UNSQUARED
    # Nobody turns a ratio upside down, or drops it, where the units would show.
    pure = [(square, rest) for square, rest in pairs if is_pure(sheet, square)]
    others = sp.Add(*terms) - sp.Add(*(square * rest for square, rest in pure))
    yield (
        others + sp.Add(*(rest / square for square, rest in pure)),
        "Un rapport est à l'envers : un solide plus lent compte moins dans l'inertie équivalente.",
    )
    yield (
        others + sp.Add(*(rest for _, rest in pure)),
        "Les solides n'ont pas la même vitesse : leurs inerties ne s'ajoutent pas telles quelles.",
    )


def _energy_name(solids: Sequence[str]) -> str:
    return f"E_c({'+'.join(solids)}/0)"


def _write_energies(sheet: Sheet, bodies: Sequence[Body]) -> Polynomial:
    tree = sheet.tree
    for body in bodies:
        sheet.step(f"Énergie cinétique de {body.solid}")
        energy, pivot = kinetics.energy(tree, [body]), fixed_axis(tree.solids[body.solid])
        if pivot and energy:
            moment, sentence = inertia_about(sheet, body, pivot)
            sheet.add(sentence)
            formula, value = [], sp.Mul(sp.S.Half, moment, dot(pivot.joint.by) ** 2)
        else:
            formula, value = _write_halves(sheet, body), sheet.value(energy)
        sheet.line(
            _energy_name([body.solid]), *formula, value=value, expected=sheet.witness.energy([body])(0)
        )
    return kinetics.energy(tree, bodies)


def _write_halves(sheet: Sheet, body: Body) -> list[str]:
    """What the energies of translation and of rotation need. Returns their sum, if there is any."""
    tree, witness, link = sheet.tree, sheet.witness, sheet.tree.solids[body.solid]
    momentum, spin, halves = kinetics.kinetic(tree, body), tree.rotation(link.basis), []
    if momentum.resultant:
        name, speed = of_point("V", body.point), tree.derivative(momentum.position)
        halves.append(rf"{HALF}\,{factor_tex(body.mass)}\,{name}^2")
        if not spin and len(speed) == 1:
            tex = sheet.checked(speed, witness.rate(witness.center(body))(0))
            sheet.add(f"Le solide {body.solid} est en translation, à la vitesse ${name} = {tex}$ :")
            return halves
        write_velocity(sheet, body.point)
    if not momentum.moment:
        sheet.add("Il n'y a pas d'énergie de rotation, donc")
    elif spins_simply(tree, body):
        moment = sp.cancel(momentum.moment.dot(spin).expr / spin.dot(spin).expr)
        tex, also = sheet.checked(spin, witness.spin(link, 0)), " aussi" if halves else ""
        sheet.add(f"Le solide tourne{also} sur lui-même, avec ${omega(body.solid)} = {tex}$ :")
        halves.append(rf"{HALF}\,{factor_tex(moment)}\,{omega(body.solid)}^2")
    else:
        write_spin_momentum(sheet, body)
        sheet.add("Ainsi")
        halves.append(rf"{HALF}\,{omega(body.solid)} \cdot {moment_name(SIGMA, body.point, [body.solid])}")
    return [" + ".join(halves)] if halves else []
