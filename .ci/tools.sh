# Sourced by the scripts beside it: installs the trials' Python, and other tools as they ask.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/drop7-ci

debian() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
  fi
}

# conda_forge FOLDER PROGRAM PACKAGE... installs the packages, unless the folder has that program.
conda_forge() {
  [ -x "$tools/$1/bin/$2" ] || micromamba create -y -q -p "$tools/$1" -c conda-forge "${@:3}"
}

[ -d "$tools/python" ] || python3 -m venv "$tools/python"
export PATH=$tools/python/bin:$PATH CARGO_INCREMENTAL=0
pip install -q --disable-pip-version-check -r tests/trials/requirements.txt
