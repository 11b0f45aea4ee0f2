"""Kinetic energy, equivalent inertia, and the equation of motion by the energy theorem."""

from collections.abc import Iterator, Sequence

import sympy as sp

from ...mechanics import dot
from ...mechanics.arranging import arranged
from ...mechanics.polynomials import Polynomial
from ...mechanics.writing import name_tex
from .. import _kinetics as kinetics
from .._mechanism import Mechanism
from .._strategy import in_order
from .._ties import Ties
from .._tree import GROUND
from ..parts import Body
from ._kinematics import write_rotation, write_velocity
from ._kinetics import SIGMA, factor_tex, weighty, write_spin_momentum
from ._sheet import Sheet, Solution, moment_name, of_point, of_solids, omega

Slip = tuple[sp.Expr, sp.Expr, str]
HALF = r"\frac{1}{2}"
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
    name = _write_inertia(sheet, joint.by)
    what = "l'inertie équivalente" if joint.turns else "la masse équivalente"
    return sheet.solution(
        f"Exprimez {what} du mécanisme, ramenée au mouvement de {joint.second}, de vitesse "
        f"${name_tex(dot(joint.by).name)}$.",
        name,
        value,
        "kg·m²" if joint.turns else "kg",
        [
            f"Exprimez d'abord toutes les vitesses en fonction de ${name_tex(dot(joint.by).name)}$.",
            "Additionnez les énergies cinétiques, puis mettez le carré de cette vitesse en facteur.",
        ],
        _inertia_slips(sheet, joint.by),
    )


def write_energy_theorem(sheet: Sheet, q: sp.Symbol, law: sp.Eq) -> list[Slip]:
    model, witness, rate = sheet.model, sheet.witness, name_tex(dot(q).name)
    solids = in_order(sheet.mechanism.solids[1:])
    sheet.step(
        "Isolement",
        f"Le mécanisme a une seule mobilité. On isole tous ses solides mobiles, {{{', '.join(solids)}}}, et "
        f"on applique le théorème de l'énergie cinétique (TEC) dans le référentiel galiléen du bâti.",
    )
    name, inertia = _write_inertia(sheet, q), sheet.mechanism.equivalent_inertia(q)
    sheet.step(
        "Puissances",
        "Les liaisons sont parfaites, et rien ne glisse : ni leurs actions extérieures ni leurs "
        "inter-efforts ne développent de puissance." + (" Il reste :" if model.actions else ""),
    )
    total = 0.0
    for action in model.actions:
        inner = all(push.source not in ("", GROUND) and push.target != GROUND for push in action.pushes)
        power, expected = action.power(sheet.tree), witness.power(action.pushes)
        forms = dict.fromkeys(sheet.checked(form, expected) for form in (power, model.reduced(power.expr)))
        where = (
            f"entre {action.pushes[0].source} et {action.pushes[0].target.partition(chr(39))[0]} "
            f"(inter-effort)"
            if inner
            else f"sur {next((p.target for p in action.pushes if p.target != GROUND), GROUND)}"
        )
        sheet.add(f"- {action.label.capitalize()} {where} : $\\mathcal{{P}} = {' = '.join(forms)}$.")
        total += expected
    speed, change = witness.number(dot(q)), witness.rate(witness.energy(model.bodies()))(0)
    sides = sheet.checked(law.lhs, change / speed), sheet.checked(law.rhs, total / speed)
    left = rf"{name}\,{name_tex(dot(dot(q)).name)}"
    if inertia.has(*sheet.tree.coordinates):
        left += rf" + {HALF}\,\frac{{\mathrm{{d}}{name}}}{{\mathrm{{d}}{name_tex(q.name)}}}\,{rate}^2"
    varies = f" Attention, ${name}$ varie avec la position." if inertia.has(*sheet.tree.coordinates) else ""
    sheet.step(
        "Résultat",
        f"La dérivée de l'énergie cinétique est égale à la somme des puissances.{varies} On simplifie par "
        f"${rate}$ :",
        (left, sides[1]),
    )
    slips = [
        (
            inertia * dot(dot(q)),
            law.rhs,
            f"${name}$ varie avec la position : la dérivée de l'énergie contient un second terme.",
        )
    ]
    slips += [(wrong * dot(dot(q)), law.rhs, hint) for wrong, hint in _inertia_slips(sheet, q) if not varies]
    return [*slips, *weight_slips(sheet, law)]


def weight_slips(sheet: Sheet, law: sp.Eq) -> Iterator[Slip]:
    symbols = {
        s for value in sheet.model.gravity if value.as_coeff_Mul()[1].is_Symbol for s in value.free_symbols
    }
    yield law.lhs, law.rhs.xreplace(dict.fromkeys(symbols, 0)), "Il manque la pesanteur."
    yield law.lhs, law.rhs.xreplace({g: -g for g in symbols}), "Revoyez le signe du terme de pesanteur."


def _energy_name(solids: Sequence[str]) -> str:
    return f"E_c({'+'.join(solids)}/0)"


def _write_energies(sheet: Sheet, bodies: Sequence[Body]) -> Polynomial:
    tree = sheet.tree
    for body in bodies:
        sheet.step(f"Énergie cinétique de {body.solid}")
        momentum, halves = kinetics.kinetic(tree, body), []
        if momentum.resultant:
            write_velocity(sheet, body.point)
            halves.append(rf"{HALF}\,{factor_tex(body.mass)}\,{of_point('V', body.point)}^2")
        if momentum.moment:
            spin = tree.rotation(tree.solids[body.solid].basis)
            if len(spin) == len(momentum.moment) == 1:  # about one principal axis, which needs no matrix
                moment = sp.cancel(momentum.moment.dot(spin).expr / spin.dot(spin).expr)
                sheet.add(
                    f"Il tourne autour d'{'un axe de direction fixe' if halves else 'un axe fixe'}, à la "
                    f"vitesse"
                )
                write_rotation(sheet, body.solid)
                halves.append(rf"{HALF}\,{factor_tex(moment)}\,{omega(body.solid)}^2")
            else:
                write_spin_momentum(sheet, body)
                halves.append(
                    rf"{HALF}\,{omega(body.solid)} \cdot {moment_name(SIGMA, body.point, [body.solid])}"
                )
        sheet.add("Ainsi" if momentum.moment or not halves else "Il n'a pas d'énergie de rotation, donc")
        formula = [" + ".join(halves)] if halves else []
        sheet.line(
            _energy_name([body.solid]),
            *formula,
            value=kinetics.energy(tree, [body]),
            expected=sheet.witness.energy([body])(0),
        )
    return kinetics.energy(tree, bodies)


def _write_ties(sheet: Sheet, ties: Ties) -> None:
    rates, witness = [dot(q) for q in ties.coordinates], sheet.witness
    unnamed = {
        dot(twin.joint.by)
        for twin in sheet.tree.twins
        if twin.joint.by.name[-2:] == twin.joint.second + twin.joint.first
    }
    rows = _without(ties.matrix, [rates.index(rate) for rate in unnamed])
    sheet.step("Relations entre les vitesses")
    for i, row in rows.items():
        contact = ties.working[i]
        if sheet.is_new("tie", contact.action.label, contact.action.point, contact.twin or i):
            sheet.add(
                _reason(
                    contact.action.label,
                    name_tex(contact.action.point),
                    contact.action.pushes[0][:2],
                    contact.twin is not None,
                )
            )
        terms = [ratio * rate for ratio, rate in zip(row, rates, strict=True) if ratio != 0]
        relation = sp.Add(*terms) * (-1 if all(term.could_extract_minus_sign() for term in terms[:1]) else 1)
        sheet.add((sheet.checked(relation, 0), "0"))
    sheet.add("On en tire" if rows else "")
    for rate in (dot(q) for q in ties.coordinates if q in ties.tied and dot(q) not in unnamed):
        sheet.line(name_tex(rate.name), value=ties.reduced(rate), expected=witness.number(rate))


def _without(matrix: sp.Matrix, columns: Sequence[int]) -> dict[int, sp.Matrix]:
    """The rows once these columns are eliminated: a marker does not name the angle that closes a loop."""
    rows = {i: matrix.row(i) for i in range(matrix.rows)}
    for j in columns:
        used = min((i for i in rows if rows[i][j] != 0), key=lambda i: sp.count_ops(rows[i][j]), default=None)
        if used is not None:
            pivot = rows.pop(used)
            rows = {i: (row - pivot * row[j] / pivot[j]).applyfunc(arranged) for i, row in rows.items()}
    return rows


def _reason(label: str, point: str, pair: tuple[str, str], closes: bool) -> str:
    if closes and "hélicoïdale" in label:
        return "La liaison hélicoïdale avance d'un pas par tour relatif de l'écrou et de la vis :"
    if closes:
        return f"La chaîne se referme en ${point}$. On projette la fermeture géométrique, et on la dérive :"
    if label == "courroie":
        return (
            f"La courroie ne glisse pas : les jantes de {pair[0]} et de {pair[1]} défilent à la même vitesse."
        )
    if label == "réducteur":
        return "Le réducteur impose son rapport :"
    return (
        rf"En ${point}$, {pair[1]} roule sans glisser sur {pair[0]} : "
        rf"$\vec{{V}}({point} \in {pair[1]}/{pair[0]}) = \vec{{0}}$, soit"
    )


def _write_inertia(sheet: Sheet, q: sp.Symbol) -> str:
    ties, bodies, witness = sheet.model.ties.led_by(q), weighty(sheet, ()), sheet.witness
    if ties.tied:
        _write_ties(sheet, ties)
    _write_energies(sheet, bodies)
    turns = sheet.tree.moved_by[q].joint.turns
    name, rate = (r"J_{\mathrm{eq}}" if turns else r"M_{\mathrm{eq}}"), name_tex(dot(q).name)
    sheet.step(
        "Inertie équivalente" if turns else "Masse équivalente",
        rf"On additionne, en exprimant toutes les vitesses en fonction de ${rate}$. Il vient "
        rf"$E_c = {HALF}\,{name}\,{rate}^2$, avec",
    )
    sheet.line(
        name,
        value=sheet.mechanism.equivalent_inertia(q),
        expected=2 * witness.energy(bodies)(0) / witness.number(dot(q)) ** 2,
    )
    return name


def _inertia_slips(sheet: Sheet, q: sp.Symbol) -> Iterator[tuple[sp.Expr, str]]:
    model, tree, bodies = sheet.model, sheet.tree, weighty(sheet, ())
    shares = {body.solid: model.inertia_on(q, kinetics.energy(tree, [body])) for body in bodies}
    total, sizes = sp.Add(*shares.values()), model.ties.led_by(q).ratios.free_symbols
    if not total.has(*tree.coordinates):
        ratios = [
            term.as_independent(*_inertias(bodies), as_Add=False)
            for share in shares.values()
            for term in sp.Add.make_args(sp.expand_mul(share, deep=False))
        ]
        if all(ratio.free_symbols <= sizes for ratio, _ in ratios):
            yield (
                sp.Add(*(sp.powdenest(sp.sqrt(ratio), force=True) * rest for ratio, rest in ratios)),
                UNSQUARED,
            )
            yield (
                sp.Add(*(rest / ratio for ratio, rest in ratios)),
                "Un rapport est à l'envers : un solide plus lent compte moins dans l'inertie équivalente.",
            )
            yield (
                sp.Add(*(rest for _, rest in ratios)),
                "Les solides n'ont pas la même vitesse : leurs inerties ne s'ajoutent pas telles quelles.",
            )
    for body in bodies:
        if body.mass.is_Symbol and any(body.inertia) and shares[body.solid].has(body.mass):
            yield (
                arranged(total.xreplace({body.mass: 0})),
                f"Le centre d'inertie de {body.solid} se déplace : il manque son énergie de translation.",
            )
    for solid, share in shares.items() if bodies[1:] else ():
        yield total - share, f"Il manque l'énergie cinétique du solide {solid}."


def _inertias(bodies: Sequence[Body]) -> set[sp.Symbol]:
    return {
        s
        for body in bodies
        for value in (body.mass, *body.inertia)
        for s in value.free_symbols
        if value.is_Symbol
    }
