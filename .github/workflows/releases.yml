name: Releases of Agent Zero

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions: {}

concurrency: releases

env:
  IMAGE: agent0ai/agent-zero

jobs:
  tags:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      tags: ${{ steps.list.outputs.tags }}
    steps:
      # The registry is asked, as not every Git tag has an image.
      - id: list
        name: List the published releases from v1.0 on
        shell: bash
        run: |
          tags=$(skopeo list-tags "docker://docker.io/$IMAGE" |
            jq --compact-output '[.Tags[] | select(test("^v[1-9][0-9]*\\.[0-9]+$"))] + ["latest"]')
          echo "tags=$tags" >> "$GITHUB_OUTPUT"

  run:
    needs: tags
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      fail-fast: false
      max-parallel: 8
      matrix:
        tag: ${{ fromJSON(needs.tags.outputs.tags) }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./
        with:
          image: ${{ env.IMAGE }}:${{ matrix.tag }}
          checkout: ""
          artifact: result-${{ matrix.tag }}

  # A release that regressed belongs on the page too.
  page:
    needs: run
    if: ${{ !cancelled() && needs.run.result != 'skipped' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: python -m pip install .
      - uses: actions/download-artifact@v8
        with:
          pattern: result-*
          path: results
      - name: Draw the matrix
        working-directory: results
        run: a0-conformance matrix --output ../site/index.html result-*
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: page
    if: ${{ !cancelled() && needs.page.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
