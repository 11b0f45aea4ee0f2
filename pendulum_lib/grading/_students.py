"""Give each hand-in the id of its student, the same from one run to the next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from ._intake import NAMELESS, HandIn, digest_of
from ._names import Directory, slug
from ._records import Record


@dataclass(frozen=True)
class Known:
    """A student of the gradebook, or one whose earlier copy could not be marked."""

    id: str
    name: str
    mark: str = ""
    files: str = ""


def known_students(ids: Iterable[str], records: Iterable[Record]) -> list[Known]:
    known = {id: Known(id, id) for id in ids} | {r.id: Known(r.id, r.name, r.mark, r.files) for r in records}
    return list(known.values())


def identify(hand_ins: Sequence[HandIn], known: Sequence[Known], roster: Sequence[str]) -> list[str]:
    """A known student keeps their id. A new one takes it from the class list, or else from the name."""
    before, listed = Directory(student.name for student in known), Directory(roster)
    now = Directory(hand_in.name for hand_in in hand_ins)
    taken = {student.id.casefold() for student in known} | {hand_in.id.casefold() for hand_in in hand_ins}
    ids: list[str] = []
    for hand_in in hand_ins:
        candidates = [known[rank] for rank in before.matches(hand_in.name) if known[rank].id not in ids]
        # Two of Moodle's numbers are two students, whatever their names.
        candidates = [
            c for c in candidates if c.mark == hand_in.mark or not (c.mark.isdigit() and hand_in.moodle)
        ]
        same = [c for c in candidates if (slug(c.name), c.mark) == (slug(hand_in.name), hand_in.mark)]
        present, others = len(now.matches(hand_in.name)), len(before.matches(hand_in.name))
        is_shared = max(others, len(listed.matches(hand_in.name))) > present or hand_in.name == NAMELESS
        if is_shared and not hand_in.moodle:
            # The name may be a homonym's: only the very same files tell whose they are.
            same = [c for c in candidates if c.files == digest_of(hand_in.files())[0]]
        is_alone = present == others == 1 and not is_shared
        if hand_in.id or same or (candidates and is_alone and not hand_in.mark.startswith("(")):
            ids.append(hand_in.id or (same or candidates)[0].id)
            continue
        in_list = listed.matches(hand_in.name)
        stem = slug(roster[in_list[0]] if len(in_list) == 1 else hand_in.name)
        spelled = (stem if rank == 1 else f"{stem}-{rank}" for rank in count(1))
        # A homonym's id from another assignment is free here: nothing tells which of them it was.
        reusable = {c.id for c in known if c.name == c.id and c.id not in ids}
        ids.append(next(id for id in spelled if id not in taken or id in reusable))
        taken.add(ids[-1])
    return ids
