name: Check
on:
  push:
  workflow_dispatch:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "<<< python >>>"
      - name: Install Gabarito
        run: |
          python -P -m pip install --quiet "<<< requirement >>>"
      - name: Run the visible checks
        run: |
          gabarito check <<< notebook >>> --junit junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: checks
          path: junit.xml
