# shellcheck shell=bash
# Sourced by the scripts in tools/ and .ci/: finds the checkout, and installs the packages of tools/packages.txt.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

fail() {
  echo "$0: $*" >&2
  exit 2
}

# Prints the comment that opens the running script, and exits with the given status.
usage() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0" >&$(($1 == 0 ? 1 : 2))
  exit "$1"
}

case ${1-} in -h | --help) usage 0 ;; esac

# Prints the packages of the given steps.
packages_for() {
  awk -v steps=" $* " 'NF && index(steps, " " $1 " ") { print $2 }' "$checkout/tools/packages.txt"
}

is_installed() {
  if [[ $1 == bazel-bootstrap ]]; then
    command -v bazel >/dev/null # whichever Bazel the user has chosen
  else
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
  fi
}

# Installs the packages that the given steps need and that are missing.
install_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Install its equivalents of these Debian packages:" >&2
    packages_for "$@" | sed 's/^/  /' >&2
    command -v bazel >/dev/null || fail "bazel is not on PATH"
    return
  fi
  for package in $(packages_for "$@"); do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo here; run this as root first: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, yet the others may well have what is needed.
  "${as_root[@]}" apt-get update -qq >&2 || echo "apt-get update failed; trying with the lists at hand" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends --no-remove -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

# Runs a Bazel command in the one optimised configuration that all these scripts share.
bazel_opt() {
  (cd "$checkout" && bazel "$1" --config=opt "${@:2}")
}
