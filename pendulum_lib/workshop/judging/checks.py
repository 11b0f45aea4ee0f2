"""What a graph question must pass to be published."""

from dataclasses import asdict

from ._edits import is_editable, one_ports, without
from ._elements import letters_in
from ._reading import graph_of
from .behaviour import is_close
from .task import DRAWS, Task
from .truth import UNRUNNABLE, Truth
from .verdict import truth_of

NUDGE = 1.03


def checked(id: str, task: Task) -> Truth:
    try:
        truth = truth_of(asdict(task))
        sizes = [truth.behaviour.run(draw).size for draw in range(DRAWS)]
    except UNRUNNABLE as error:
        raise ValueError(
            f"La réponse de {id} est refusée. {error} Le juge tire chaque lettre entre 0,5 et 2 : "
            "donnez ranges s'il faut d'autres bornes."
        ) from None
    if not all(size > 0 for size in sizes):
        raise ValueError(f"Rien ne bouge dans la réponse de {id} : donnez-lui une source, ou starts.")
    for letter in letters_in(truth.answer):
        if not any(_matters(truth, letter.name, draw) for draw in range(DRAWS)):
            raise ValueError(
                f"Dans {id}, {letter} ne change ni une énergie ni une puissance : retirez-le de la réponse, "
                "ou donnez-lui dans ranges des valeurs où il agit."
            )
    _check_elements(id, truth)
    _check_mistakes(id, truth)
    return truth


def _matters(truth: Truth, letter: str, draw: int) -> bool:
    values = truth.task.draws[draw]
    before = truth.behaviour.run(draw)
    after = truth.behaviour.run_at(values | {letter: NUDGE * values[letter]})
    return not all(
        is_close(getattr(after, x), getattr(before, x), before.size) for x in ("stored", "inertial", "lost")
    )


def _check_elements(id: str, truth: Truth) -> None:
    for node in one_ports(truth.answer) if is_editable(truth.answer) else ():
        if node.value != 0:
            rest = without(truth.answer, node)
            if truth.may_match(rest) and truth.passes(rest):
                raise ValueError(f"La réponse de {id} passe aussi sans {node.name} : retirez cet élément.")


def _check_mistakes(id: str, truth: Truth) -> None:
    graphs = []
    for rank, text in enumerate(truth.task.mistakes, 1):
        try:
            graphs.append(graph_of(truth.task, text))
            graphs[-1].causality()
        except ValueError as error:
            raise ValueError(
                f"L'erreur n° {rank} de {id} n'a pas d'équations : retirez-la. {error}"
            ) from None
    for rank, graph in enumerate(graphs):
        subject, found = f"L'erreur n° {rank + 1} de {id}", truth.mistake_in(graph)
        if truth.passes(graph.written):
            raise ValueError(f"{subject} se comporte comme la réponse : retirez-la.")
        if found is None:
            raise ValueError(f"{subject} ne reçoit pas son indice, car rien n'y bouge : retirez-la.")
        if found != rank:
            raise ValueError(f"{subject} se comporte comme la n° {found + 1} : retirez-la.")
