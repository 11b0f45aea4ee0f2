"""Notice a batch that is not of the class it would go to."""

from collections.abc import Sequence

from .. import french
from ._classes import Class
from ._intake import NAMELESS, HandIn
from ._names import Directory, is_blind
from ._records import Record
from ._tables import Worksheet

MANY = 3


def _known(names: Sequence[str], among: Sequence[str]) -> list[str]:
    directory = Directory(among)
    return [name for name in names if directory.matches(name)]


def _is_another_list(names: Sequence[str], group: Class) -> bool:
    """A class gains and loses a few students in a year. The next one keeps a few who repeat it."""
    listed = group.roster or max((sheet.names for sheet in group.worksheets), key=len, default=[])
    before = listed or [each.name for each in group.students.values() if _tells(each.name)]
    kept = len(_known(names, group.names))
    is_mostly_new = bool(listed) and len(names) - kept > max(1, kept)
    return bool(names and before) and (2 * kept <= min(len(names), len(before)) or is_mostly_new)


def _tells(name: str) -> bool:
    return name != NAMELESS and not is_blind(name)


def strangeness(
    group: Class,
    records: Sequence[Record],
    found: Sequence[HandIn],
    roster: Sequence[str],
    worksheet: Worksheet | None,
) -> str:
    """Why this looks like another class, if it does."""
    in_sheet = worksheet.names if worksheet else []
    for what, names in (("Cette liste", roster), ("Ce formulaire", in_sheet)):
        if _is_another_list(names, group):
            unknown = len(names) - len(_known(names, group.names))
            return f"{what} compte {len(names)} noms, dont {unknown} qu'elle ne connaît pas"
    known = Directory([*group.names, *roster, *in_sheet])
    numbers = {record.mark for record in records if record.moodle}
    on_moodle = Directory(record.name for record in records if record.moodle)

    def is_new(hand_in: HandIn) -> bool:
        # Moodle numbers its participants anew for each class.
        if hand_in.moodle and numbers and hand_in.mark not in numbers:
            return (
                is_blind(hand_in.name)
                or bool(on_moodle.matches(hand_in.name))
                or not known.matches(hand_in.name)
            )
        return _tells(hand_in.name) and not (hand_in.id in group.students or known.matches(hand_in.name))

    new = [hand_in.name for hand_in in found if is_new(hand_in)]
    # Two latecomers harm nobody, unless a homonym of theirs comes with them.
    enough = MANY if len(new) == len(found) else MANY - 1
    if (records or any(map(_tells, group.names))) and len(new) >= enough and 2 * len(new) > len(found):
        return f"{len(new)} des {len(found)} copies sont d'élèves inconnus, dont {french.listed(new[:3])}"
    return ""


def likelier(group: Class, others: Sequence[Class], names: Sequence[str]) -> Class | None:
    """Another class that knows most of these students, and more of them than this one does."""
    names = list(filter(_tells, names))
    best = max(others, key=lambda other: len(_known(names, other.names)), default=None)
    count = len(_known(names, best.names)) if best else 0
    return best if 2 * count > len(names) and count > len(_known(names, group.names)) else None
