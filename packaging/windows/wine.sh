# shellcheck shell=bash disable=SC2034
# Building and trying the Windows installer on Debian 12, through wine. WORK is set.

NSIS_TARGET=amd64-unicode # this wine runs no 32-bit program
WINE=/usr/lib/wine/wine64
RUN=("$WINE")
export WINEPREFIX=$WORK/prefix
export WINEDEBUG=-all WINEARCH=win64
export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=;ucrtbase,mscms=n,b'
export LC_ALL=C.UTF-8 # wine reads file names in the locale's encoding

# Python under wine 8 dies if its input or output is a plain file.
windows() { "$WINE" "$@" </dev/null 2>&1 | cat; }

windows_python() { WINEPATH="Z:$WORK/python;Z:$WORK/python/Library/bin" windows "$WORK/python/python.exe" "$@"; }

wait_for_wine() { timeout 120 /usr/lib/wine/wineserver --wait; }

nsis_path() { echo "$1"; }

with_display() { xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" "$@"; }

# conda_install FOLDER PACKAGE
conda_install() {
  [ ! -d "$1" ] || return 0
  local micromamba
  micromamba=$(command -v micromamba) || fail "Install micromamba, which fetches Python for Windows."
  rm -rf "$1.partial"
  CONDA_OVERRIDE_WIN=10 "$micromamba" create --quiet --yes --root-prefix "$WORK/conda" --prefix "$1.partial" \
    --platform win-64 --override-channels --channel conda-forge "$2"
  rm -rf "$1.partial"/{lib,bin} # lib differs from Lib only by case
  mv "$1.partial" "$1"
}

# Libraries that Windows has and wine 8 lacks. They go into wine's prefixes, and never ship.
make_stand_ins() {
  local out=$WORK/stand-ins.partial icu=$WORK/icu/Library/bin cc=(x86_64-w64-mingw32-gcc -shared)
  conda_install "$WORK/icu" icu=78
  mkdir -p "$out"
  {
    printf 'LIBRARY icuuc.dll\nEXPORTS\n'
    objdump -p "$icu/icuuc78.dll" | grep -oE '\] (ucnv|UCNV)_\w+_78$' | cut -c3- |
      sed -E 's/^(.*)_78$/\1 = icuuc78.\1_78/'
  } >"$out/icuuc.def"
  "${cc[@]}" -o "$out/icuuc.dll" "$out/icuuc.def"
  "${cc[@]}" -o "$out/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *, unsigned long);
int ProcessPrng(void *data, unsigned long long size) { return SystemFunction036(data, size); }
C
  "${cc[@]}" -o "$out/mscms.dll" -x c - <<'C'
void *WcsCreateIccProfile() { return 0; }
void *OpenColorProfileW() { return 0; }
int GetColorProfileFromHandle() { return 0; }
int CloseColorProfile() { return 1; }
C
  cp "$icu"/icu{uc,dt}78.dll "$WORK/python/ucrtbase.dll" "$out" # numpy needs the real C runtime
  mv "$out" "$WORK/stand-ins"
}

# use_new_prefix FOLDER: a Windows on which nothing was ever installed.
use_new_prefix() {
  if [ ! -d "$WORK/pristine" ]; then
    export WINEPREFIX=$WORK/pristine.partial
    rm -rf "$WINEPREFIX"
    windows wineboot --init
    windows winecfg -v win10
    wait_for_wine
    cp --remove-destination "$WORK"/stand-ins/*.dll "$WINEPREFIX/drive_c/windows/system32/"
    mv "$WINEPREFIX" "$WORK/pristine"
  fi
  export WINEPREFIX=$1
  rm -rf "$WINEPREFIX"
  cp --archive --reflink=auto "$WORK/pristine" "$WINEPREFIX"
}

prepare() {
  apt_install binutils fonts-dejavu-core gcc-mingw-w64-x86-64-win32 nsis python3-venv wine wine64 xauth xvfb
  install_tools
  conda_install "$WORK/python" python=3.11
  [ -d "$WORK/stand-ins" ] || make_stand_ins
  [ -f "$WORK/prefix/system.reg" ] || use_new_prefix "$WORK/prefix"
}

install_program() {
  install_wheel --python "$TOOLS/python" --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
    --target "$WORK/python/Lib/site-packages"
}

# Sets the folders that the trial looks at, as this system names them.
enter_clean_windows() {
  use_new_prefix "$WORK/trial"
  trap '/usr/lib/wine/wineserver --kill --wait; rm -rf "$WORK/trial" "$WORK/samples"' EXIT
  /usr/lib/wine/wineserver --persistent
  "$WINE" wineboot </dev/null >/dev/null 2>&1 # or its services would hold the first command's output open
  PROGRAM_FILES="$WINEPREFIX/drive_c/Program Files"
  PROGRAM_DATA=$WINEPREFIX/drive_c/ProgramData
  LOCAL_DATA=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Local
}
