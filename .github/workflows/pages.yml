# Publishes the site, and nothing else of the repository. In Settings > Pages, set the source to GitHub Actions.
# A repository that holds solutions/ must stay private; the site is public all the same.
name: Publication du site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Refuser un dépôt public qui contient les corrigés
        if: ${{ !github.event.repository.private && hashFiles('solutions/**') != '' }}
        run: |
          echo "::error::Ce dépôt est public, et solutions/ y montre les corrigés : rendez-le privé."
          exit 1
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make book
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # Apart, so that no code of the book or of its dependencies runs with the right to publish.
  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.site.outputs.page_url }}
    steps:
      - id: site
        uses: actions/deploy-pages@v5
