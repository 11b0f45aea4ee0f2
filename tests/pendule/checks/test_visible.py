"""The helpers that travel in a student's notebook."""

import sys

import numpy as np
import pytest

from pendule.checks.visible import evaluer


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (None, "ne renvoie rien"),
        ([1, [2, 3]], "tailles inégales"),
        ([1j, 2], "nombres réels"),
        (["1", "2"], "nombres réels"),
        ([True, False], "nombres réels"),
        (3.0, r"forme \(2,\) ; votre résultat a la forme \(\)"),
        ([1, np.nan], "NaN ou l'infini"),
    ],
)
def test_a_result_of_the_wrong_nature_is_named(result, words):
    with pytest.raises(AssertionError, match=words):
        evaluer(lambda: result, forme=(2,))


def test_an_answer_may_warn_and_change_its_argument(capsys):
    def doubled(values):
        print("brouillon", file=sys.stderr)
        values *= 2
        return values

    values = np.array([1, 2])
    assert list(evaluer(doubled, values, forme=(2,))) == [2, 4] and list(values) == [1, 2]
    assert not capsys.readouterr().err
