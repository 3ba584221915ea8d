#!/bin/sh
# An engine that greets as another program does, writes down what it is told, and then gives up.
# Usage: peer.sh NAME [ANY ARGUMENTS]

while read -r command rest; do
    echo "$command $rest" >>heard
    case $1-$command in
    Edax-nboard) echo 'Error: Edax expected "nboard 1" protocol' >&2 ;;
    *-nboard | *-set | *-move) ;;
    *-ping) echo "pong $rest" ;;
    *-go | *-quit) exit ;;
    *-name) printf '= %s\n\n' "$1" ;;
    Edax-list_commands) printf '= genmove\ntime_settings\ntime_left\n\n' ;;
    *-list_commands) printf '= genmove\n\n' ;;
    *-genmove) printf '= resign\n\n' ;;
    *) printf '=\n\n' ;;
    esac
done
