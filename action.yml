name: promptstat
description: Gates a change to a prompt, and keeps one pull-request comment up to date with the result.
branding: { icon: bar-chart-2, color: blue }

inputs:
  suite:
    description: The suite to run.
    required: true
  baseline:
    description: A committed report to gate against.
    default: ""
  against:
    description: A git ref to gate against, such as HEAD^1. The checkout must hold it.
    default: ""
  models:
    description: Models in place of the suite's, one on each line.
    default: ""
  strict:
    description: With true, fail unless the change is shown to cost less than the margin.
    default: "false"
  until-clear:
    description: With true, draw more repeats until there is a verdict.
    default: "false"
  max-cost:
    description: The most to spend, in US dollars.
    default: ""
  args:
    description: Further arguments of `promptstat run`, one on each line, such as --repeats=3.
    default: ""
  working-directory:
    description: The folder in which promptstat is installed, and to which paths are relative.
    default: .
  name:
    description: Names the cache, the artifact and the comment. By default it is made from the suite and the models.
    default: ""
  comment:
    description: With false, no comment is made.
    default: "true"
  github-token:
    description: A token that may write to pull requests.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: The exit code of `promptstat run`, which is 0 if the gate passed, 1 if it failed and 3 if it is undecided.
    value: ${{ steps.gate.outputs.exit-code }}
  report:
    description: The path of the report folder.
    value: ${{ steps.names.outputs.report }}

# Inputs reach the scripts as environment variables only, so no shell ever reads one as code.
# The gate alone decides whether the job fails, so a cache or an upload that does is passed over.
runs:
  using: composite
  steps:
    - id: names
      name: Name the cache and the report
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/names.mjs"
      env:
        INPUT_NAME: ${{ inputs.name }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_MODELS: ${{ inputs.models }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}

    - name: Restore earlier replies
      continue-on-error: true
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.names.outputs.cache }}
        key: ${{ steps.names.outputs.name }}/${{ github.run_id }}/${{ github.run_attempt }}
        restore-keys: ${{ steps.names.outputs.name }}/

    - id: gate
      name: Run the gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: node "$GITHUB_ACTION_PATH/action/gate.mjs"
      env:
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_MODELS: ${{ inputs.models }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_UNTIL_CLEAR: ${{ inputs.until-clear }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_ARGS: ${{ inputs.args }}
        IS_FORK: ${{ github.event.pull_request.head.repo.fork }}
        CACHE_DIR: ${{ steps.names.outputs.cache }}
        REPORT_DIR: ${{ steps.names.outputs.report }}

    # Replies that were paid for are kept even if the job is cancelled.
    - name: Save the replies
      if: always() && steps.names.outcome == 'success'
      continue-on-error: true
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.names.outputs.cache }}
        key: ${{ steps.names.outputs.name }}/${{ github.run_id }}/${{ github.run_attempt }}

    - id: upload
      name: Upload the report
      continue-on-error: true
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.names.outputs.name }}
        path: ${{ steps.names.outputs.report }}
        if-no-files-found: ignore
        overwrite: true

    - name: Comment on the pull request
      if: inputs.comment == 'true' && github.event.pull_request.number
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/comment.mjs"
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        NAME: ${{ steps.names.outputs.name }}
        REPORT_DIR: ${{ steps.names.outputs.report }}
        REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
        EXIT_CODE: ${{ steps.gate.outputs.exit-code }}

    - name: Pass on the exit code
      shell: bash
      run: exit "$EXIT_CODE"
      env:
        EXIT_CODE: ${{ steps.gate.outputs.exit-code }}
