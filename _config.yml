title: Dynamique
author: ""
copyright: ""
only_build_toc_files: true
exclude_patterns: [".*", node_modules, _build, solutions, submitted, autograded, feedback, classes, resultats]

execute:
  execute_notebooks: cache
  timeout: 300
  stderr_output: error

latex:
  use_jupyterbook_latex: false # its extension would keep pages from running in parallel

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

sphinx:
  extra_extensions: [pendule.publishing.extension]
  config:
    # Les compétences que les questions peuvent citer (code: libellé), dans l'ordre de « Ma progression ».
    skills:
      model: Paramétrer et écrire les énergies
      equations: Établir les équations du mouvement
      interpret: Prévoir et interpréter un mouvement
      verify: Contrôler un résultat
      simulate: Choisir et régler un schéma numérique
      bond-graph: Construire et lire un bond graph
      causality: Affecter et interpréter la causalité
      energy: Calculer énergies, puissances et inerties équivalentes
      B2-10: B2-10 Déterminer les caractéristiques d'inertie
      B2-13: B2-13 Modéliser la cinématique d'un ensemble de solides
      C1-05: C1-05 Proposer une démarche de résolution
      C2-06: C2-06 Déterminer une loi entrée-sortie
      C2-07: C2-07 Déterminer les actions mécaniques en statique
      C2-08: C2-08 Déterminer les actions, à mouvement imposé
      C2-09: C2-09 Déterminer la loi de mouvement
    language: fr
    smartquotes: false # they turn the apostrophe of l'*autre* into a quotation mark
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_code_prompt_show: Voir le code
    nb_code_prompt_hide: Masquer le code
    nb_merge_streams: true
    myst_dmath_double_inline: false
    html_show_copyright: false
    html_context: { default_mode: auto }
    html_favicon: book/logo.svg
    html_logo: book/logo.svg
    html_theme_options:
      logo: { text: Dynamique }
      navbar_persistent: []
      search_bar_text: Rechercher dans le cours
      home_page_in_toc: true
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: []
