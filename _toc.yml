format: jb-book
root: book/index
parts:
  - caption: Partie I. Le double pendule
    numbered: 1
    chapters:
      - file: book/double-pendule/lagrangien
      - file: book/double-pendule/hamiltonien
      - file: book/double-pendule/schemas
  - caption: Devoirs
    chapters:
      - file: book/devoirs/dm1-lagrange
  - caption: Annexes
    chapters:
      - file: book/progression
      - file: book/notations
      - file: book/sources
