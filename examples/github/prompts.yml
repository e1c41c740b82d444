# Copy to .github/workflows/. It expects promptstat among the devDependencies of package.json.
name: Prompts

# No `paths`: a prompt may be anywhere, and one that has not changed is answered from the cache.
on:
  pull_request:
  # A pull request can restore the default branch's cache, so this run spares each one the baseline's calls.
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

# Otherwise a slow run could overwrite the comment of a newer one. Each push to main is gated to its end.
concurrency:
  group: prompts-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  gate:
    # These get no secrets. The job shows as skipped, and their change is gated when it reaches main.
    if: ${{ !github.event.pull_request.head.repo.fork && github.event.pull_request.user.login != 'dependabot[bot]' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - uses: ./node_modules/promptstat
        with:
          suite: evals/support.yaml
          # A push may bring many commits. A pull request is checked out as a merge, whose first parent is its base.
          against: ${{ github.event_name == 'push' && github.event.before || 'HEAD^1' }}
          max-cost: 5
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
