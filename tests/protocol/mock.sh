#!/bin/sh
# An engine for either protocol that commits a misdeed when it is asked for a move.
# Usage: mock.sh MISDEED

misbehave() {
    case $1 in
    crash) echo 'out of cheese' >&2 && exit 3 ;;
    hang) sleep 600 ;;
    illegal) printf '%s d4\n\n' "$2" ;;
    garbage) printf '%s banana\n\n' "$2" ;;
    unframed) printf 'banana\n\n' ;;
    unfinished) echo '= f5' ;;
    resign) printf '= resign\n\n' ;;
    # Its child keeps the pipes open.
    orphan) sleep 600 & exit 3 ;;
    refusal) printf '? no\n\n' ;;
    binary) printf '%s \377\000\033[2J\n\n' "$2" ;;
    lines) yes thinking ;;
    one-line) cat /dev/zero ;;
    stderr) cat /dev/zero >&2 ;;
    drip) while echo '# thinking'; do sleep 0.05; done ;;
    # The pipe `alive` stays open for as long as this script or its child does.
    family) exec 3>alive && trap '' HUP TERM && sleep 600 ;;
    esac
}

echo '== A banner =='
echo
while read -r command rest; do
    case $command in
    genmove) misbehave "$1" '=' ;;
    go) misbehave "$1" '===' ;;
    ping) echo "pong $rest" ;;
    nboard | set | move) ;;
    set_game | time_*) printf '? unknown command\r\n\r\n' ;;
    quit) exit ;;
    *) printf '=\r\n\r\n' ;;
    esac
done
