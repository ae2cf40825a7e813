#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v git || ! python3 -c "import ensurepip"; then
  apt-get update
  apt-get install -y git python3-venv
fi
# Ubuntu 22.04's own Python is too old, so uv supplies one.
# It goes here and not in root's home, since student code may run as another user.
export UV_PYTHON_INSTALL_DIR="$PWD/python"
umask 022
python3 -m venv tools
tools/bin/pip install --quiet uv
tools/bin/uv venv --python "<<< python >>>" venv
tools/bin/uv pip install --python venv --compile-bytecode "<<< requirement >>>"
# Matplotlib lists the system's fonts now, not once for every submission.
venv/bin/python -P -m grader._ci.gradescope.run --warm-up
