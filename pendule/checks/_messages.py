"""What the checks themselves say to a student."""


class WrongAnswer(AssertionError):
    """A failed check. Its text goes into the student's feedback, as that of a test's own `assert` does."""


CARRIED = "résultat faux mais cohérent avec vos réponses précédentes, points accordés."
WRONG = "le résultat est faux sur les valeurs essayées."
WRONG_SIGN = "le signe est faux."
ZERO = "Une réponse nulle ne rapporte pas de points."
NO_EQUATIONS = "Votre graphe ne peut pas être mis en équations."
UNKNOWN_NAME = ("Le nom", "n'est pas un paramètre de l'énoncé.")

# They hold no computed value, so the grader need never mask them.
PHRASES = (CARRIED, WRONG, WRONG_SIGN, ZERO, NO_EQUATIONS, *UNKNOWN_NAME)
