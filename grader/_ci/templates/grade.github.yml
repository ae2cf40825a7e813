# The marks that count. Store the contents of .gabarito-secret as the Actions secret GABARITO_SECRET.
name: Grade
on:
  push:
  workflow_dispatch:
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "<<< python >>>"
      - name: Install Gabarito
        run: bash .ci/grade.sh install
        env:
          VISIBILITY: ${{ github.event.repository.visibility }}
      - name: Remember which exercises passed
        uses: actions/cache@v4
        with:
          path: .gabarito-cache
          key: verify-${{ github.sha }}
          restore-keys: verify-
      - name: Verify the exercises
        run: bash .ci/grade.sh verify
      - name: Collect, grade and export
        run: |
          bash .ci/grade.sh collect
          bash .ci/grade.sh grade
          bash .ci/grade.sh export
        env:
          GABARITO_SECRET: ${{ secrets.GABARITO_SECRET }}
      - uses: actions/upload-artifact@v7
        with:
          name: marks-and-feedback
          path: |
            marks/
            feedback/
          retention-days: 30
