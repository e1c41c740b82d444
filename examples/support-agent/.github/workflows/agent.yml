# It expects promptstat among the devDependencies of package.json.
name: Agent

on:
  pull_request:
    paths: ["src/**", "evals/**", "package*.json"]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: agent-${{ github.ref }}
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
          suite: evals/agent.ts
          against: HEAD^1
          max-cost: 1
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
