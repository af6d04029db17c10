# shellcheck shell=bash disable=SC2034
# What the build scripts share. They source it from the repository's root.

BUILD=$PWD/build
DIST=$PWD/dist
VERSION=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' irisdesk/__init__.py)
SIZE_LIMIT=150000000
case $(uname -s) in
  MINGW* | MSYS*) ON_WINDOWS=yes BIN=Scripts PYTHON=${PYTHON:-python} ;;
  *) ON_WINDOWS='' BIN=bin PYTHON=${PYTHON:-python3} ;;
esac
TOOLS=$BUILD/tools/$BIN
# Only the installer is compressed: compressing the code twice makes it larger, and slower to start.
export PYINSTALLER_ZLIB_COMPRESSION_LEVEL=0

step() { printf '\n== %s\n' "$*"; }

fail() {
  echo "Error: $*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo --preserve-env "$@"; fi
}

apt_install() {
  command -v apt-get >/dev/null || fail "This needs Debian 12, or a container of it."
  if ! apt-get satisfy --simulate --no-upgrade "$@" 2>/dev/null | grep -q ' 0 newly installed'; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get satisfy -y -qq --no-install-recommends "$@"
  fi
}

install_tools() {
  [ -x "$TOOLS/pip" ] || "$PYTHON" -m venv "$BUILD/tools"
  [ -x "$TOOLS/uv" ] || "$TOOLS/python" -m pip install --quiet uv pillow
}

# build_wheel FOLDER sets WHEEL.
build_wheel() {
  rm -rf "$1"
  "$TOOLS/uv" build --quiet --python "$TOOLS/python" --wheel --out-dir "$1"
  WHEEL=$(echo "$1"/*.whl)
}

# install_wheel UV_OPTION... installs the wheel and PyInstaller. Libraries that are there already stay.
install_wheel() {
  "$TOOLS/uv" pip install --quiet --only-binary :all: --reinstall-package irisdesk "$@" \
    "$WHEEL" --requirements packaging/requirements.txt
}

check_size() {
  local bytes
  bytes=$(wc -c <"$1")
  echo "$(basename "$1"): $((bytes / 1000000)).$((bytes / 100000 % 10)) MB"
  [ -n "${IRISDESK_QUICK:-}" ] || [ "$bytes" -le $SIZE_LIMIT ] || fail "$1 is larger than 150 MB."
}

# run_stages [freeze] [pack] [try] runs the functions of those names, or all three.
run_stages() {
  [ $# -gt 0 ] || set -- freeze pack try
  local stage
  for stage; do
    [[ $stage =~ ^(freeze|pack|try)$ ]] || fail "The stages are freeze, pack and try."
  done
  mkdir -p "$DIST"
  prepare
  for stage; do "$stage"; done
}
