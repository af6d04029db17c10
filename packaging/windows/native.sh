# shellcheck shell=bash disable=SC2034
# Building and trying the Windows installer on Windows itself, in Git Bash. WORK is set.

NSIS_TARGET=x86-unicode # NSIS for Windows comes with no other
RUN=()
PATH=$PATH:$(cygpath --folder 42)/NSIS # Program Files (x86)
export MSYS2_ARG_CONV_EXCL='/S;/v'     # switches, not paths

windows() { "$@"; }

windows_python() { "$WORK/env/Scripts/python" "$@"; }

nsis_path() { cygpath --windows "$1"; }

with_display() { "$@"; }

prepare() {
  if ! command -v makensis >/dev/null; then
    if command -v choco >/dev/null; then
      choco install --yes --no-progress nsis
    else
      winget install --exact --id NSIS.NSIS --silent
    fi
  fi
  install_tools
}

install_program() {
  [ -d "$WORK/env" ] || "$PYTHON" -m venv --without-pip "$WORK/env"
  install_wheel --python "$WORK/env"
}

# Sets the folders that the trial looks at. It uses this very system, so that must have no IrisDesk to lose.
enter_clean_windows() {
  PROGRAM_FILES=$(cygpath --folder 38)
  PROGRAM_DATA=$(cygpath --folder 35)
  LOCAL_DATA=$(cygpath --folder 28)
  if windows reg query "$UNINSTALL_KEY" >/dev/null 2>&1 || [ -e "$LOCAL_DATA/IrisDesk" ] || [ -e "$PROGRAM_FILES/IrisDesk" ]; then
    fail "The installer is built, but trying it needs a Windows on which IrisDesk was never used."
  fi
  trap 'rm -rf "$LOCAL_DATA/IrisDesk" "$WORK/samples"' EXIT
}
