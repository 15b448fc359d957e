name: norma
description: Checks surface normals with norma, and publishes its summary and its report.
inputs:
  arguments:
    description: What follows `norma`, as a shell would read it, such as `run dist --baseline normals.json`.
    required: true
  working-directory:
    description: Where norma runs.
    default: .
  artifact:
    description: The name of the artifact that holds the report. Each use in a workflow needs its own.
    default: normals
outputs:
  report:
    description: The folder that holds the report.
    value: ${{ steps.plan.outputs.report }}
runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" plan'
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/norma-package
        key: ${{ steps.plan.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" build'
    # Saved at once, since a job that fails saves no cache at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/norma-package
        key: ${{ steps.plan.outputs.key }}
    - shell: bash
      env:
        NORMA_ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/step" install'
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        NORMA_ARGUMENTS: ${{ inputs.arguments }}
        NORMA_REPORT: ${{ steps.plan.outputs.report }}
      run: '"$GITHUB_ACTION_PATH/step" check'
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.plan.outputs.report }}
        if-no-files-found: ignore
