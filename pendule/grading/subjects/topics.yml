# For the cells whose id starts with each key: where the book treats them, and their skills of _config.yml.
# A course adds its own assignments, or replaces one of these, in solutions/renvois.yml.

demo:
  q1: { page: book/pfd/exercice-01-pendule, skills: [C2-09] }
  q2: { page: book/pfd/energetique, section: Le théorème de l'énergie cinétique, skills: [energy] }
  q3: { page: book/pfd/exercice-01-pendule, skills: [C2-08] }
  q4: { page: book/pfd/principe-fondamental, section: Un solide autour d'un axe fixe, skills: [interpret] }

dm1-lagrange:
  q1: { page: book/double-pendule/lagrangien, section: "Deux tiges, deux contraintes", skills: [model] }
  q2: { page: book/double-pendule/lagrangien, section: Le lagrangien en fonction des angles, skills: [model] }
  q3: { page: book/double-pendule/lagrangien, section: La matrice de masse, skills: [equations] }
  q4: { page: book/double-pendule/lagrangien, section: Les équations d'Euler-Lagrange, skills: [equations] }
  q5: { page: book/double-pendule/schemas, section: Un système du premier ordre, skills: [simulate] }
  q6: { page: book/double-pendule/chaos, section: Les petites oscillations, skills: [equations, interpret] }
  q7: { page: book/double-pendule/chaos, section: Les petites oscillations, skills: [interpret] }
  q8: { page: book/double-pendule/lagrangien, section: Les équations d'Euler-Lagrange, skills: [interpret, verify] }

dm2-hamilton:
  q1: { page: book/double-pendule/lagrangien, section: Le lagrangien en fonction des angles, skills: [model] }
  q2: { page: book/double-pendule/hamiltonien, section: Les moments conjugués, skills: [equations] }
  q3: { page: book/double-pendule/hamiltonien, section: La transformation de Legendre, skills: [equations] }
  q4: { page: book/double-pendule/hamiltonien, section: Les équations de Hamilton, skills: [equations] }
  q5: { page: book/double-pendule/schemas, section: Trois schémas plus habiles, skills: [simulate] }
  q6: { page: book/double-pendule/schemas, section: Mesurer l'ordre d'un schéma, skills: [simulate, verify] }
  q7: { page: book/double-pendule/hamiltonien, section: Les équations de Hamilton, skills: [equations, simulate] }
  q8: { page: book/double-pendule/schemas, section: "Et le schéma de Verlet ?", skills: [simulate] }
  q9: { page: book/double-pendule/schemas, section: Dérive ou erreur bornée, skills: [simulate, verify] }
  q10: { page: book/double-pendule/hamiltonien, section: Les équations de Hamilton, skills: [interpret] }

dm3-bond-graphs:
  q1: { page: book/bond-graphs/langage, section: Construire un graphe, skills: [bond-graph] }
  q1-moteur: { page: book/bond-graphs/langage, section: "D'un domaine à l'autre : le treuil", skills: [bond-graph] }
  q2: { page: book/bond-graphs/langage, section: Du graphe aux équations, skills: [causality, equations] }
  q3: { page: book/bond-graphs/construire, section: Relier les domaines, skills: [bond-graph] }
  q4: { page: book/bond-graphs/langage, section: Du graphe à la fonction de transfert, skills: [causality, interpret] }
  q5: { page: book/bond-graphs/langage, section: Ce que la causalité révèle, skills: [causality] }
  q6: { page: book/bond-graphs/construire, section: Relier les domaines, skills: [bond-graph] }
  q7: { page: book/bond-graphs/langage, section: Du graphe aux équations, skills: [causality, equations] }
  q8: { page: book/bond-graphs/langage, section: Du graphe à la fonction de transfert, skills: [interpret] }
  q9: { page: book/bond-graphs/langage, section: Du graphe à la fonction de transfert, skills: [equations] }
  q10: { page: book/bond-graphs/langage, section: Du graphe à la fonction de transfert, skills: [interpret] }

dm4-multibond:
  q1: { page: book/bond-graphs/multiports, section: Les multiports qui ne stockent pas, skills: [bond-graph] }
  q2: { page: book/bond-graphs/multiports, section: Les multiports qui ne stockent pas, skills: [bond-graph] }
  q3: { page: book/bond-graphs/reperes, section: La matrice de passage, skills: [model] }
  q3-attitude: { page: book/bond-graphs/reperes, section: Trois angles pour une orientation, skills: [model] }
  q4: { page: book/bond-graphs/solide, section: "Deux jonctions, deux structures", skills: [bond-graph, equations] }
  q5: { page: book/bond-graphs/reperes, section: Le solide complet, skills: [bond-graph] }
  q6: { page: book/bond-graphs/reperes, section: Le solide complet, skills: [equations] }
  q7: { page: book/bond-graphs/reperes, section: La matrice de passage, skills: [interpret] }
  q8: { page: book/bond-graphs/solide, section: Les équations d'Euler, skills: [interpret] }
  q9: { page: book/bond-graphs/solide, section: L'anneau des couples, skills: [interpret] }

dm5-torseurs:
  q1: { page: book/pfd/inertie, section: Moments et produits d'inertie, skills: [B2-10] }
  q1-centre: { page: book/pfd/inertie, section: Le centre d'inertie, skills: [B2-10] }
  q2: { page: book/pfd/inertie, section: Changer de base, skills: [B2-10] }
  q2-huygens: { page: book/pfd/inertie, section: "Changer de point : le théorème de Huygens", skills: [B2-10] }
  q3: { page: book/pfd/inertie, section: Assembler et percer, skills: [B2-10] }
  q4: { page: book/pfd/cinematique, section: Le torseur cinématique et la formule de Varignon, skills: [B2-13] }
  q4-rotation: { page: book/pfd/cinematique, section: Composer les mouvements, skills: [B2-13] }
  q5: { page: book/pfd/rappels, section: Le torseur cinétique, skills: [C2-08] }
  q6: { page: book/pfd/rappels, section: Énergie cinétique et puissance, skills: [energy] }
  q7: { page: book/pfd/torseur-dynamique, section: Dériver dans une base mobile, skills: [C2-08] }
  q8: { page: book/pfd/torseur-dynamique, section: Définition, skills: [C2-08] }
  q9: { page: book/pfd/torseur-dynamique, section: La meule montée de travers, skills: [C2-08, interpret] }

dm6-pfd:
  q1: { page: book/pfd/methode, section: La démarche, skills: [C1-05] }
  q2: { page: book/pfd/cinematique, section: "Dériver : la formule de Bour", skills: [B2-13] }
  q3: { page: book/pfd/torseur-dynamique, section: Du moment cinétique au moment dynamique, skills: [C2-08] }
  q3-inertie: { page: book/pfd/torseur-dynamique, section: Dériver dans une base mobile, skills: [C2-08] }
  q4: { page: book/pfd/methode, section: La démarche, skills: [C2-08] }
  q5: { page: book/pfd/methode, section: Un robot à deux axes, skills: [C2-09] }
  q6: { page: book/pfd/methode, section: Un robot à deux axes, skills: [C2-08] }
  q7: { page: book/pfd/principe-fondamental, section: Isoler, skills: [C2-08] }
  q7-moment: { page: book/pfd/torseur-dynamique, section: Dériver dans une base mobile, skills: [C2-08] }
  q8: { page: book/pfd/principe-fondamental, section: Le cône de Coulomb, skills: [C2-08] }
  q9: { page: book/pfd/principe-fondamental, section: Le cône de Coulomb, skills: [interpret] }

dm7-actionneurs:
  q1: { page: book/pfd/principe-fondamental, section: Isoler, skills: [C2-08] }
  q2: { page: book/pfd/energetique, section: Le rendement, skills: [energy, C2-08] }
  q3: { page: book/pfd/energetique, section: Choisir le rapport de réduction, skills: [energy] }
  q4: { page: book/pfd/energetique, section: "Inertie équivalente, masse équivalente", skills: [energy] }
  q5: { page: book/pfd/probleme-4-abs, skills: [C2-09] }
  q6: { page: book/pfd/probleme-4-abs, skills: [interpret] }
  q7: { page: book/pfd/probleme-4-abs, skills: [interpret] }
  q8: { page: book/pfd/probleme-2-stewart, skills: [C2-06] }
  q9: { page: book/pfd/probleme-2-stewart, skills: [C2-08] }
  q10: { page: book/pfd/probleme-2-stewart, skills: [interpret] }

dm8-stabilite:
  q1: { page: book/pfd/cinematique, section: Le torseur cinématique et la formule de Varignon, skills: [B2-13] }
  q2: { page: book/pfd/methode, section: La démarche, skills: [C1-05, C2-09] }
  q3: { page: book/pfd/probleme-3-essieu, skills: [equations] }
  q4: { page: book/pfd/probleme-3-essieu, skills: [interpret] }
  q5: { page: book/pfd/probleme-3-essieu, skills: [interpret] }
  q6: { page: book/pfd/probleme-3-essieu, skills: [interpret] }
  q7: { page: book/pfd/torseur-dynamique, section: Dériver dans une base mobile, skills: [C2-09] }
  q8: { page: book/pfd/probleme-5-dzhanibekov, skills: [interpret] }
  q9: { page: book/pfd/probleme-5-dzhanibekov, skills: [interpret, verify] }
