"""Names across accents, case, hyphens and word order. Two students are never taken for one."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})


@lru_cache(maxsize=8192)
def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold().translate(LIGATURES))
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def slug(name: str) -> str:
    """Safe as the name of a file.

    >>> slug("  D'ARÇY  Zoë-Anne ")
    'd-arcy-zoe-anne'
    """
    return "-".join(_words(name))[:60].strip("-") or "sans-nom"


def is_blind(name: str) -> bool:
    """Whether it is what Moodle writes, or leaves out, when marking is anonymous."""
    return not name or bool(re.fullmatch(r"participant-\d+", slug(name)))


def is_within(name: str, longer: str) -> bool:
    return set(_words(name)) <= set(_words(longer))


def _keys(name: str) -> set[str]:
    """The words in any order, and run together: « Le Gall » is also « legall »."""
    words = _words(name)
    return {" ".join(sorted(words)), *("".join(words[i:] + words[:i]) for i in range(len(words)))}


class Directory:
    """Finds, among some names, all those that another may be."""

    def __init__(self, names: Iterable[str]) -> None:
        self._ranks: dict[str, set[int]] = {}
        for rank, name in enumerate(names):
            for key in _keys(name):
                self._ranks.setdefault(key, set()).add(rank)

    def matches(self, name: str) -> list[int]:
        return sorted({rank for key in _keys(name) for rank in self._ranks.get(key, ())})
