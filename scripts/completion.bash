# shellcheck shell=bash
# Bash completion for norma. Commands, options and their choices come from the program's own help.

_norma() {
    local norma=$1 word=$2 previous=$3 words help
    if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
        words="$("$norma" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p') --help --version"
    else
        help=$("$norma" "${COMP_WORDS[1]}" --help 2>/dev/null)
        if [[ $word == -* ]]; then
            words=$(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
        elif [[ $previous =~ ^--[a-z-]+$ ]]; then
            words=$(sed -n "s/^  $previous \([a-z]*|[a-z|]*[a-z]\)[ |].*/\1/p" <<<"$help" | tr '|' ' ')
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# With no words of ours to offer, bash completes file names.
complete -o default -F _norma norma
