# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
# Completion for weft. It reads the command's own help, so it knows every option and format.

# Prints each option of a command on a line of its own, with the value that it takes.
_weft_options() {
  "$1" "$2" --help 2> /dev/null | sed -nE '/^  -/ { s/^  //; s/  .*//
    s/^(-[a-zA-Z]), (--[a-z-]+)(.*)/\1\3, \2\3/; s/, -/\n-/g; p }'
}

_weft() {
  local current=$2 previous=$3 command=${COMP_WORDS[1]} options value words=

  if [ "$COMP_CWORD" -eq 1 ]; then
    words="--help --version $("$1" --help | sed -n 's/^    \([a-z]\+\) .*/\1/p')"
  elif [[ " ${COMP_WORDS[*]:2:COMP_CWORD-2} " = *" -- "* ]]; then
    [ "$command $previous" != "record --" ] || words=$(compgen -c -- "$current")
  else
    options=$(_weft_options "$1" "$command")
    value=$(awk -v flag="$previous" '$1 == flag { print $2 }' <<< "$options")
    case $previous:$value in
      --to:FORMAT) words=$("$1" convert --list-formats | cut -d ' ' -f 1) ;;
      --call-graph:*) words="fp dwarf haskell none" ;;
      *:\{*\}) words=${value//[\{,\}]/ } ;;
      *:DIR) compopt +o default -o dirnames ;;
      *:) [[ $current != -* ]] || words=$(grep -o '^--[a-z-]*' <<< "$options") ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _weft weft
