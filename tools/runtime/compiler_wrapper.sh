#!/bin/sh
# smpisim-cc and smpisim-c++: the system's compiler, with the simulator's mpi.h and library.
# SMPISIM_CC and SMPISIM_CXX name another compiler. -show prints the command instead of running it.
set -eu

self=$(readlink -f "$0")
home=${self%/*/*}/lib/smpisim
case $self in
  *++) compiler=${SMPISIM_CXX:-c++} ;;
  *) compiler=${SMPISIM_CC:-cc} ;;
esac

# Prints its arguments as one line that a shell, or CMake, splits in the same way.
show() {
  line=
  for word; do
    case $word in
      *[!-+=,./:@%_a-zA-Z0-9]*)
        flag=
        case $word in -[IL]*) flag=${word%"${word#??}"} ;; esac
        word=$flag\"$(printf '%s' "${word#"$flag"}" | sed 's/["$`\\]/\\&/g')\"
        ;;
    esac
    line=${line:+$line }$word
  done
  printf '%s\n' "$line"
}

action='exec' compiles=yes links=yes has_input=no kind=
for word; do
  shift
  case $kind in
    -o | -x | -I | -L | -Xlinker | -Xassembler | -Xpreprocessor | -Xclang) kind=-value ;;
    *) kind=$word ;;
  esac
  case $kind in
    -value) ;; # of the flag before it
    -show | -showme | --showme) action=show has_input=yes && continue ;;
    -showme:compile | --showme:compile) action=show compiler='' links=no && continue ;;
    -showme:link | --showme:link) action=show compiler='' compiles=no has_input=yes && continue ;;
    -c | -S | -E | -M | -MM | -fsyntax-only | -r) links=no ;;
    -static | -static-pie)
      echo "${self##*/}: $word is not possible: the simulator is a shared library that stands in for parts of libc" >&2
      exit 2
      ;;
    # Ranks run copies of the program at different addresses.
    -no-pie | -fno-pie | -fno-PIE | -fno-pic | -fno-PIC) continue ;;
    # The simulator provides these, and must come before libc.
    -lmpi | -lmpi_cxx | -lmpich | -lmpicxx | -loshmem | -lpapi | -lsimgrid | -lc) continue ;;
    # SimGrid's flag for source lines, which are always known here.
    -trace-call-location) continue ;;
    - | -l* | [!-]*) has_input=yes ;;
  esac
  set -- "$@" "$word"
done

# These go first, so that the user's flags win: line tables for reports, and a probe every 64 KiB of a large frame, so
# that it cannot step over the guard into another rank's stack.
if [ $compiles = yes ]; then
  program=$(command -v "${compiler%% *}") || program=
  case $(readlink -f "${program:-unknown}") in
    *clang*) set -- -mstack-probe-size=65536 "$@" ;;
    *gcc* | *g++*) set -- --param=stack-clash-protection-guard-size=16 --param=stack-clash-protection-probe-interval=16 "$@" ;;
  esac
  set -- "-I$home/include" -g1 -fPIE -fstack-clash-protection "$@"
fi
if [ $links = yes ] && [ $has_input = yes ]; then
  case " $* " in
    *" -shared "*) ;;
    *) set -- -pie "$@" ;;
  esac
  set -- "$@" "-L$home" -Xlinker -rpath -Xlinker "$home" -lsmpisim-mpi -lm
fi

# shellcheck disable=SC2086 # the compiler may be several words, such as "ccache gcc"
$action $compiler "$@"
