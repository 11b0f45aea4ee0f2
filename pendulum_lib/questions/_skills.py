"""What a question trains. « Ma progression » groups results by these labels, in this order."""

SKILLS = {
    "model": "Paramétrer et écrire les énergies",
    "equations": "Établir les équations du mouvement",
    "interpret": "Prévoir et interpréter un mouvement",
    "verify": "Contrôler un résultat",
    "simulate": "Choisir et régler un schéma numérique",
}
