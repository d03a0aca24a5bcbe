# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
# Completion for weft. It asks the command, so that a plugin's formats are offered too.

_weft() {
  local current=$2 previous=$3 words=

  if [ "$COMP_CWORD" -eq 1 ]; then
    words="--help --version $("$1" --help | sed -n 's/^    \([a-z]\+\) .*/\1/p')"
  else
    case $previous in
      --to) words=$("$1" convert --list-formats | cut -d ' ' -f 1) ;;
      --order) words="time file" ;;
      --call-graph) words="fp dwarf none" ;;
      --weight) words="period samples" ;;
      -d | --directory | --sysroot | --debug-dir) compopt +o default -o dirnames; return ;;
      *) [[ $current != -* ]] \
           || words=$("$1" "${COMP_WORDS[1]}" --help | grep -oP '^  (-\w( \S+)?, )?\K--[a-z-]+') ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _weft weft
