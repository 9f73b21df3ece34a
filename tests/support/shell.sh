# shellcheck shell=bash
# What the tests in shell share. The script that reads this has made the folder $scratch.
log=${scratch:?}/log

say() { printf -- '-- %s\n' "$*"; }

# Shows a command's output only if it fails.
quietly() { "$@" >"$log" 2>&1 </dev/null || { cat "$log" && echo "failed: $*" && false; }; }

# Usage: prints PATTERN COMMAND...
prints() {
    quietly "${@:2}" || return
    grep -Eq -- "$1" "$log" || { cat "$log" && echo "expected: $1" && false; }
}

# Usage: block LANGUAGE PAGE. The first block of code in that language.
block() { awk -v fence="\`\`\`$1" '/^```$/ && on { exit } on; $0 == fence { on = 1 }' "$2"; }
