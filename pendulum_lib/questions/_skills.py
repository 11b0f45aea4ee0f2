"""What a question trains. « Ma progression » groups results by these labels, in this order."""

SKILLS = {
    "model": "Paramétrer et écrire les énergies",
    "equations": "Établir les équations du mouvement",
    "interpret": "Prévoir et interpréter un mouvement",
    "verify": "Contrôler un résultat",
    "simulate": "Choisir et régler un schéma numérique",
    "bond-graph": "Construire et lire un bond graph",
    "causality": "Affecter et interpréter la causalité",
    "B2-10": "B2-10 Déterminer les caractéristiques d'inertie",
    "C1-05": "C1-05 Proposer une démarche de résolution",
    "C2-08": "C2-08 Déterminer les actions, à mouvement imposé",
    "C2-09": "C2-09 Déterminer la loi de mouvement",
}
