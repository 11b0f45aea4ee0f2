format: jb-book
root: book/index
parts:
  - caption: Partie I. Le double pendule
    numbered: 1
    chapters:
      - file: book/double-pendule/lagrangien
      - file: book/double-pendule/hamiltonien
      - file: book/double-pendule/schemas
      - file: book/double-pendule/chaos
  - caption: Partie II. Les bond graphs
    numbered: 1
    chapters:
      - file: book/bond-graphs/langage
      - file: book/bond-graphs/construire
      - file: book/bond-graphs/pendule-elastique
      - file: book/bond-graphs/suspension
      - file: book/bond-graphs/multiports
      - file: book/bond-graphs/solide
      - file: book/bond-graphs/reperes
      - file: book/bond-graphs/atelier
  - caption: Partie III. Dynamique des solides
    numbered: 1
    chapters:
      - file: book/pfd/cinematique
      - file: book/pfd/inertie
      - file: book/pfd/rappels
      - file: book/pfd/torseur-dynamique
      - file: book/pfd/principe-fondamental
      - file: book/pfd/methode
      - file: book/pfd/energetique
      - file: book/pfd/energetique-exercices
      - file: book/pfd/equilibrage
  - caption: 10 exercices
    chapters:
      - file: book/pfd/exercice-01-pendule
      - file: book/pfd/exercice-02-disque
      - file: book/pfd/exercice-03-cylindre
      - file: book/pfd/exercice-04-echelle
      - file: book/pfd/exercice-05-balourd
      - file: book/pfd/exercice-06-freinage
      - file: book/pfd/exercice-07-gyroscope
      - file: book/pfd/exercice-08-cabestan
      - file: book/pfd/exercice-09-chariot
      - file: book/pfd/exercice-10-bille
  - caption: 6 problèmes
    chapters:
      - file: book/pfd/probleme-1-antenne
      - file: book/pfd/probleme-2-stewart
      - file: book/pfd/probleme-3-essieu
      - file: book/pfd/probleme-4-abs
      - file: book/pfd/probleme-5-dzhanibekov
      - file: book/pfd/probleme-6-palettiseur
  - caption: Synthèse et révisions
    chapters:
      - file: book/synthese
      - file: book/entrainement
      - file: book/brouillon
      - file: book/revisions/double-pendule
      - file: book/revisions/bond-graphs
      - file: book/revisions/cinematique-energetique
      - file: book/revisions/pfd
  - caption: Devoirs
    chapters:
      - file: book/devoirs/mode-d-emploi
      - file: book/devoirs/dm1-lagrange
      - file: book/devoirs/dm2-hamilton
      - file: book/devoirs/dm3-bond-graphs
      - file: book/devoirs/dm4-multibond
      - file: book/devoirs/dm5-torseurs
      - file: book/devoirs/dm6-pfd
      - file: book/devoirs/dm7-actionneurs
      - file: book/devoirs/dm8-stabilite
      - file: book/devoirs/enseignants
      - file: book/devoirs/tutoriel
  - caption: Annexes
    chapters:
      - file: book/parcours
      - file: book/progression
      - file: book/notations
      - file: book/glossaire
      - file: book/sources
