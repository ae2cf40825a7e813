#!/usr/bin/env bash
# The steps of this course's GitHub and GitLab workflows: bash .ci/grade.sh STEP
set -euo pipefail
shopt -s nullglob

assignments=()
for folder in release/*/; do assignments+=("$(basename "$folder")"); done

case "${1:-}" in
install)
  if [ "${VISIBILITY:-}" != private ]; then
    echo "This repository holds answer keys and students' marks. Make it private." >&2
    exit 2
  fi
  url=$(python -P -c 'import pathlib, tomllib
print(tomllib.loads(pathlib.Path("course.toml").read_text("utf-8-sig")).get("install_url", "").strip())')
  if [ -z "$url" ]; then
    echo "Set install_url in course.toml to the git URL of Gabarito." >&2
    exit 2
  fi
  requirement="git+${url#git+}"
  if grep -rqsE 'pandas|sklearn|scikit-learn' exercises; then requirement="gabarito[data] @ $requirement"; fi
  env -u GABARITO_SECRET python -P -m pip install --quiet "$requirement"
  ;;
verify)
  gabarito verify
  ;;
collect)
  for name in "${assignments[@]}"; do
    for download in "inbox/$name.zip" "inbox/$name"; do
      if [ -e "$download" ]; then gabarito collect "$name" "$download"; fi
    done
  done
  ;;
grade)
  for name in "${assignments[@]}"; do
    gabarito grade "$name" --junit "marks/junit-$name.xml"
  done
  ;;
export)
  # By name, since exams' marks are in the quiz server's store and not in this repository.
  if [ -n "${assignments[*]}" ]; then
    gabarito export grades --output marks/grades.csv "${assignments[@]/#/--only=}"
  fi
  ;;
*)
  echo "Usage: bash .ci/grade.sh install|verify|collect|grade|export" >&2
  exit 2
  ;;
esac
