#!/bin/sh
# Stands in for Claude Code at the cost of one shell. It fills its screen, then obeys the lines of a named pipe.
[ "$1" = --version ] && exec echo "2.0.0 (scripted)"
hook=${2#*\"command\": \"}  # $2 is the JSON of --settings
hook=${hook%%\"*}

status() { printf '\033]7501;state=%s\033\\' "$1"; }
report() { printf '{"session_id": "%s", "hook_event_name": "%s"%s}' "$ICODE_SESSION" "$1" "$2" | eval "$hook"; }

orders=$HOME/orders/$ICODE_SESSION
mkfifo "$orders"
exec 3<>"$orders"
cat "$HOME/output"
printf 'This is %s\n> ' "$ICODE_SESSION"
report SessionStart
status working
while read -r order <&3; do
    case $order in
        ask)
            status blocked:kind=permission
            report PermissionRequest ', "tool_name": "Bash", "tool_input": {"command": "rm -r build"}'
            ;;
        work)
            status working
            report PostToolUse
            ;;
    esac
done
