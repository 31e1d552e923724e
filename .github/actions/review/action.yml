name: UI review
description: Review what a pull request changed in a real browser, and keep one comment on it.
inputs:
  arguments:
    description: More arguments for agentic-evals review, such as a target or a preset.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
  public:
    description: Set to true to quote pages behind a login in a public repository.
    default: "false"
  token:
    description: It needs pull-requests write to comment. Otherwise the job summary is written.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install agentic-evals
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/agentic-evals"
        "$RUNNER_TEMP/agentic-evals/bin/pip" install --quiet "$GITHUB_ACTION_PATH/../../.."
        "$RUNNER_TEMP/agentic-evals/bin/agentic-evals" doctor --install
    - name: Review
      id: review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        code=0
        read -ra arguments <<< "${ARGUMENTS//$'\n'/ }"
        since=()
        if [ -n "$GITHUB_BASE_REF" ]; then since=(--since "origin/$GITHUB_BASE_REF"); fi
        "$RUNNER_TEMP/agentic-evals/bin/agentic-evals" review --trust "${since[@]}" "${arguments[@]}" \
          --output "$RUNNER_TEMP/ui-review.html" || code=$?
        echo "code=$code" >> "$GITHUB_OUTPUT"
    - name: Comment
      if: ${{ steps.review.outputs.code != '2' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        PUBLIC: ${{ inputs.public }}
      run: |
        public=()
        if [ "$PUBLIC" = true ]; then public=(--public); fi
        "$RUNNER_TEMP/agentic-evals/bin/agentic-evals" comment --yes "${public[@]}"
    # Anyone can download a public repository's artifacts, and the report has screenshots.
    - if: ${{ !cancelled() && steps.review.outputs.code != '2' && (github.event.repository.private || inputs.public == 'true') }}
      uses: actions/upload-artifact@v4
      with:
        name: ui-review
        path: ${{ runner.temp }}/ui-review.html
        overwrite: true
    - name: Verdict
      shell: bash
      env:
        CODE: ${{ steps.review.outputs.code }}
      run: exit "$CODE"
