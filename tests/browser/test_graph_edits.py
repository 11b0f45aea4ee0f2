"""What the bond-graph editor does to a text, held against Python's reader."""

import itertools
import math
import random
import re
from collections import Counter

import pytest
import sympy as sp
from graph_editing import BOOK, any_text, editor_page, machine

from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.bondgraph._notation import read
from pendulum_lib.palette import PALETTE
from pendulum_lib.workshop import model

OUTLINES = """(texts) => texts.map((text) => {
    const outline = $editor_outline.readOutline(text);
    return {
        nodes: outline.nodes.map(({ name, size }) => [name, size]),
        bonds: outline.bonds.map(({ tail, head }) => [tail.name, head.name]),
        sizes: outline.bonds.map(({ size }) => size),
        states: [...$editor_names.statesOf(outline).values()].flat(),
    };
})"""
SESSION = """
    const { add, join, flip, remove, changeKind } = $editor_wiring;
    const { relabel, nameState, giveValue, integrate, nameIntegral } = $editor_labelling;
    const edits = { add, flip, remove, changeKind, relabel, nameState, integrate, nameIntegral,
        ...$editor_laws,
        join: (draft, node, name) => join(draft, node, $editor_outline.itemOf(draft, name)),
        giveValue: (draft, _, line) => giveValue(draft, ...line.split("=")) };
    const session = new $editor_session.Session([], () => {}, () => {});
    function apply([edit, selected, argument]) {
        session.select(selected);
        return session.edit((draft, item) => edits[edit](draft, item, argument));
    }"""
APPLY = f"""([text, steps]) => {{ {SESSION}
    session.load(text);
    steps.forEach(apply);
    return [session.state.document, session.message.isRefusal ? session.message.text : ""];
}}"""
# Each draw picks an edit, and what it applies to. At the end, all is undone, then redone.
WALK = f"""([text, draws]) => {{ {SESSION}
    session.load(text);
    const snapshot = () => JSON.stringify([session.state.document, [...session.state.places]]);
    const [steps, seen] = [[], [snapshot()]];
    for (const dice of draws) {{
        const pick = (list) => list[Math.floor(dice.pop() * list.length)];
        const {{ text: before, outline: {{ nodes, bonds }} }} = session.state;
        const [node, bond] = [pick(nodes), pick(bonds)?.number];
        const family = $editor_kinds.FAMILIES.find((kinds) => kinds.includes(node?.kind)) ?? [];
        const kind = pick("0 1 0 1 Se Sf I C R TF TF GY".split(" "));
        const options = [["add", null, kind], ["add", node?.name, kind], ["add", node?.name, kind],
            ["add", bond, kind], ["flip", bond], ["flip", bond], ["remove", bond], ["remove", node?.name],
            ...[1, 2, 3, 4].map(() => ["join", node?.name, pick(nodes)?.name]),
            ["changeKind", node?.name, pick(family)],
            ["relabel", node?.kind === "EJS-C" ? undefined : node?.name, pick(["m", "w", "z"])]];
        const step = pick(options.filter(([, selected]) => selected !== undefined));
        if (!apply(step)) {{
            steps.push({{ step, before, after: session.state.text, refusal: session.message.text }});
            continue;
        }}
        const on = (draft) => edits[step[0]](draft, $editor_outline.itemOf(draft, step[1]), step[2]);
        const names = Object.fromEntries($editor_editing.edited(before, on).names);
        steps.push({{ step, before, after: session.state.text, names }});
        if (snapshot() !== seen.at(-1)) seen.push(snapshot());
    }}
    const back = seen.slice(1).map(() => (session.travel("past"), snapshot()));
    const forth = seen.slice(1).map(() => (session.travel("future"), snapshot()));
    return {{ steps, seen, back, forth }};
}}"""
PLACES = "(text) => Object.fromEntries($editor_state.opened(text).places)"
OSCILLATOR = "Se:F > 1:v > I:m\n1:v > C:1/K\n1:v > R:b"
MOTOR = "Se:U > 1:i > GY:k > 1:w > I:J"


@pytest.fixture(scope="module")
def page(watch, tmp_path_factory):
    with watch(editor_page(tmp_path_factory.mktemp("edits"))) as page:
        yield page


def links(text):
    return [(tail.name, head.name) for tail, head in read(text, unfinished=True).links]


def test_nodes_and_bonds_are_those_of_python(page):
    dice = random.Random(0)
    texts = [*BOOK, *(any_text(dice) for _ in range(400))]
    for text, outline in zip(texts, page.evaluate(OUTLINES, texts), strict=True):
        assert outline["nodes"] == [[n.name, n.size] for n in read(text, unfinished=True).nodes], text
        assert outline["bonds"] == [list(link) for link in links(text)], text


def test_states_and_vector_bonds_are_those_of_python(page):
    dice = random.Random(1)
    texts = [*BOOK, *(machine(dice, 12) for _ in range(10)), "Se:q_v > 1:v > C:c\n1:v > C:c\n1:v > 0 > I:m"]
    for text, outline in zip(texts, page.evaluate(OUTLINES, texts), strict=True):
        graph = BondGraph.parse(text).written
        assert outline["states"] == [str(x) for law in graph.stores.values() for x in law.arguments], text
        assert outline["sizes"] == [bond.size for bond in graph.bonds], text


def turned_together(bonds, first):
    together = [first]
    for rank in together:
        crossed = {name for name in bonds[rank] if re.match("M?(TF|GY)", name)}
        together += [n for n, bond in enumerate(bonds) if crossed & set(bond) and n not in together]
    return together


def check_step(step, before, after, names):
    """The bonds that there should be are worked out here, on the list that Python read before the edit."""
    edit, selected, argument = [*step, None][:3]
    old, new = ([node.name for node in read(text, unfinished=True).nodes] for text in (before, after))
    assert set(names) == set(old) - {selected if edit == "remove" else None}
    added = set(new) - set(names.values())
    assert len(new) == len(names) + len(added) == len(names) + (edit == "add")
    for name, heir in names.items():
        # A junction may need a name, and a modulated label follows the signal that it reads.
        if name != selected and ":" in name and not name.startswith(("M", "EJS")):
            assert name.split("#")[0] == heir.split("#")[0]
    bonds = [(names.get(tail), names.get(head)) for tail, head in links(before)]
    rank, found = selected - 1 if isinstance(selected, int) else None, Counter(links(after))
    if edit == "remove":
        bonds = [bond for n, bond in enumerate(bonds) if n != rank and all(bond)]
    elif edit == "flip":
        bonds = [bond[::-1] if n in turned_together(bonds, rank) else bond for n, bond in enumerate(bonds)]
    elif edit == "add" and rank is not None:
        [middle] = added
        bonds[rank : rank + 1] = [(bonds[rank][0], middle), (middle, bonds[rank][1])]
    elif edit == "add":
        bonds += [bond for bond in found if added & set(bond)][: selected is not None]
    elif edit == "join":
        [bond] = found - Counter(bonds)
        assert set(bond) == {names[selected], names[argument]}
        bonds.append(bond)
    elif edit == "changeKind":
        assert re.match(rf"{argument}\b", names[selected])
        bonds = [bond if bond in found or names[selected] not in bond else bond[::-1] for bond in bonds]
    assert found == Counter(bonds)


def misuses_a_port(text):
    tails, heads = (Counter(link[end] for link in links(text)) for end in (0, 1))
    return [
        name
        for name in tails + heads
        if (re.match("M?[RCI]:", name) and tails[name])
        or (re.match("M?(S[ef]|[RCI]):", name) and tails[name] + heads[name] > 1)
        or (re.match("M?(TF|GY):", name) and max(tails[name], heads[name]) > 1)
    ]


def test_any_edits_give_the_graph_that_was_meant_and_can_be_undone(page):
    dice, made = random.Random(2), Counter()
    sound = ["", "", "", "1 > TF:a > GY:b > 0 # une note\nm = 2 kg", *(machine(dice, 6) for _ in range(8))]
    for text in [*sound, *BOOK, *(any_text(dice) for _ in range(16))]:
        walk = page.evaluate(WALK, [text, [[dice.random() for _ in range(12)] for _ in range(30)]])
        for each in walk["steps"]:
            before, after = each["before"], each["after"]
            if "refusal" in each:
                assert after == before
                continue
            try:
                check_step(each["step"], before, after, each["names"])
                assert sorted(re.findall("#[^#\n]*[^#\\s]", after)) == sorted(
                    re.findall("#[^#\n]*[^#\\s]", before)
                )
                assert list(read(after, unfinished=True).declarations) == list(
                    read(text, unfinished=True).declarations
                )
                assert text not in sound or not misuses_a_port(after)
            except (AssertionError, ValueError) as error:
                raise AssertionError(f"{each['step']} on\n{before}\ngave\n{after}") from error
            made[each["step"][0]] += 1
        assert walk["back"] == walk["seen"][-2::-1]
        assert walk["forth"] == walk["seen"][1:]
    assert len(made) == 6
    assert min(made.values()) > 40


def test_no_edit_loses_what_cannot_be_read(page):
    dice = random.Random(3)
    junk = ["Sx:F", "I(:m", "k = = ", "(1:a, R:b)", "1:two words", "m 2 kg"]
    text = (
        f"{junk[0]} > 1:v > TF:r > {junk[1]}\n{junk[2]}\n{junk[3]} > GY:k > 0 > {junk[4]}\n{junk[5]}\n1:v >"
    )
    assert page.evaluate(OUTLINES, [text])[0]["bonds"] == [["1:v", "TF:r"], ["GY:k", "0"]]
    for _ in range(5):
        walk = page.evaluate(WALK, [text, [[dice.random() for _ in range(12)] for _ in range(25)]])
        assert [walk["steps"][-1]["after"].count(each) for each in junk] == [1] * len(junk)


@pytest.mark.parametrize(
    ("text", "steps", "expected"),
    [
        (
            "  Se:F>1:v  # poussée\n1:v>I:m",
            [("add", "I:m", "R")],
            "  Se:F>1:v  # poussée\n1:v>I:m\n1:v > R:b",
        ),
        ("1:i\nR = 2 Ω", [("add", "1:i", "R"), ("add", "1:i", "I")], "1:i > R:R\n1:i > I:L\nR = 2 Ω"),
        ("R:b\n1:v", [("join", "R:b", "1:v")], "1:v > R:b"),
        ("1:a > 0:b # ici\n1:a > I:m", [("flip", 1)], "0:b > 1:a # ici\n1:a > I:m"),
        ("1:a > TF:r > 1:b", [("flip", 2)], "1:b > TF:r > 1:a"),
        ("Se:F > 1:v", [("changeKind", "Se:F", "R")], "1:v > R:F"),
        ("Se:F > 1:V[3] # là\n1:V > I:m", [("remove", "Se:F")], "# là\n1:V[3] > I:m"),
        ("1:v > R:b", [("relabel", "R:b", "0,5×v²")], "1:v > MR:0.5*v**2"),
        ("Se:F > 0:U", [("relabel", "Se:F", "U")], "Se:U > 0:U"),
        ("1:v > C:1/K\nK = 5 N/m", [("relabel", "C:1/K", "1/k")], "1:v > C:1/k\nk = 5 N/m"),
        (
            "1:s > MR:s*sin(x)\n1:s > C:c\nx = integral(s) # où\nc = 2 m/s\nq_s_0 = 1\nd(s) = s",
            [("relabel", "1:s", "w")],
            "1:w > MR:w*sin(x)\n1:w > C:c\nx = integral(w) # où\nc = 2 m/s\nq_w_0 = 1\nd(s) = s",
        ),
        (
            "1:v > I:a\n1:v > I:b\np_v_0 = 1\np2_v_0 = 2",
            [("remove", "I:a")],
            "1:v > I:b\np_v_0 = 2",
        ),
        ("1:v > C:c\nq_v_0 = 1", [("nameState", "C:c", "x")], "1:v > C(x):c\nx_0 = 1"),
        (
            "1:v > MR:x",
            [("integrate", "1:v"), ("giveValue", None, "x_0=0,1 m"), ("nameIntegral", "1:v", "y")],
            "1:v > MR:y\ny = integral(v)\ny_0 = 0,1 m",
        ),
    ],
)
def test_an_edit_rewrites_little(page, text, steps, expected):
    assert page.evaluate(APPLY, [text, [list(step) for step in steps]]) == [expected, ""]


@pytest.mark.parametrize(
    ("text", "step", "reason"),
    [
        (OSCILLATOR, ("flip", 2), "pointe toujours vers I:m"),
        ("1:v > TF:r > R:b", ("flip", 1), "pointe toujours vers R:b"),
        (OSCILLATOR + "\n0:u", ("join", "0:u", "I:m"), "insérez-y une jonction"),
        (MOTOR + "\n0:u", ("join", "GY:k", "0:u"), "a déjà tous ses liens"),
        ("I:m\nR:b", ("join", "I:m", "R:b"), "reliez chacun à une jonction"),
        ("1:v > Se:F > 0:u", ("flip", 2), "a déjà un lien dans ce sens"),
        ("1:i > C:E\n1:v > C:E\nE(q, x) = q*x\nm = 1", ("relabel", "C:E", "m"), "plusieurs ports"),
        ("1:i > C:E\n1:v > C:c\nE(q) = q**4", ("relabel", "C:c", "E"), "plus de port libre"),
        (MOTOR, ("relabel", "1:i", "w"), "existe déjà"),
        (MOTOR, ("relabel", "I:J", "J > R:b"), "« > »"),
        (MOTOR, ("nameState", "I:J", "k"), "sert déjà"),
        ("1:v > I:m\n" * 199, ("add", "1:v", "R"), "en accepte 200"),
    ],
    ids=range(12),
)
def test_a_refusal_gives_its_reason(page, text, step, reason):
    result, refusal = page.evaluate(APPLY, [text, [list(step)]])
    assert result == text
    assert reason in refusal


def test_each_ready_law_is_what_it_says_and_can_be_taken_back(page):
    t, q, p, t0, tau, T, f0, a, F, b, K, m = sp.symbols("t q p t0 tau T f0 a F b K m")
    v, step = sp.Symbol("p_v") / m, lambda x: sp.Heaviside(x, 1)
    laws = {
        ("Se:F", "Échelon"): (1, F * step(t - t0)),
        ("Se:F", "Impulsion"): (1, F * step(tau - t)),
        ("Se:F", "Sinusoïde"): (1, F * sp.sin(2 * sp.pi * t / T)),
        ("Se:F", "Rampe"): (1, F * sp.Min(t / tau, 1)),
        ("R:b", "Quadratique"): (4, b * v * abs(v)),
        ("R:b", "Frottement sec"): (4, b * sp.tanh(v / f0)),
        ("C:1/K", "Durcissante"): (3, K * q + a * q**3),
        ("C:1/K", "Butée"): (3, K * sp.Max(q, 0)),
        ("I:m", "Saturable"): (2, p / m + a * p**3),
    }
    for (name, title), (bond, expected) in laws.items():
        text, _ = page.evaluate(APPLY, [OSCILLATOR, [["applyLaw", name, title]]])
        graph = model.read(text).graph
        error = (graph.flow if name == "I:m" else graph.effort)(bond) - expected
        for sign in (1, -1):
            point = {x: sign * (0.3 + 0.17 * n) for n, x in enumerate(sorted(error.free_symbols, key=str))}
            assert abs(error.subs(point)) < 1e-12, text
        heir = links(text)[bond - 1][bond > 1]
        assert (
            page.evaluate(APPLY, [text, [["applyLaw", heir, "Linéaire" if bond > 1 else "Constante"]]])[0]
            == OSCILLATOR
        )
    diode, _ = page.evaluate(APPLY, ["Se:U > R:b", [["applyLaw", "R:b", "Diode, clapet"]]])
    assert [model.read(diode).graph.flow(1).subs({"U": U, "b": 2}) for U in (6, -6)] == [3, 0]


def crossings(places, bonds):
    def turn(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    segments = [(places[tail], places[head]) for tail, head in bonds]
    return sum(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for (a, b), (c, d) in itertools.combinations(segments, 2)
    )


def test_thirty_bonds_are_laid_out_for_a_phone(page):
    for text in (machine(random.Random(seed), 30) for seed in range(6)):
        places = page.evaluate(PLACES, text)
        xs = [x for x, _ in places.values()]
        assert crossings(places, links(text)) == 0
        assert max(xs) - min(xs) <= 4
        assert min(math.dist(*pair) for pair in itertools.combinations(places.values(), 2)) >= 1
        assert max(math.dist(places[tail], places[head]) for tail, head in links(text)) <= 2


def test_few_nodes_move_while_a_text_is_typed(page):
    moves = page.evaluate(
        """(text) => {
            let state = $editor_state.opened("");
            return [...text].map((_, n) => {
                const before = state.places;
                state = $editor_state.rewritten(state, text.slice(0, n + 1));
                const hasMoved = ([name, at]) => `${state.places.get(name) ?? at}` !== `${at}`;
                return [...before].filter(hasMoved).length;
            });
        }""",
        machine(random.Random(0), 20),
    )
    assert max(moves) <= 3
    assert sum(moves) <= 10


def test_an_exported_drawing_has_the_colours_of_the_book(page):
    colours = page.evaluate("$editor_drawing.ON_PAPER")
    assert colours == {role: PALETTE[role][0] for role in colours}
