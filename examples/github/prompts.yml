# Copy to .github/workflows/. It expects promptstat among the devDependencies of package.json.
name: Prompts

on:
  pull_request:
    paths: ["evals/**", "variants/**"]
  # A pull request can restore the default branch's cache, so this run spares each one the baseline's calls.
  push:
    branches: [main]
    paths: ["evals/**", "variants/**"]

permissions:
  contents: read
  pull-requests: write

# Otherwise a slow run could overwrite the comment of a newer one.
concurrency:
  group: prompts-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          # A pull request is checked out as a merge, whose first parent is the base branch.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - uses: ./node_modules/promptstat
        with:
          suite: evals/support.yaml
          against: HEAD^1
          max-cost: 5
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
