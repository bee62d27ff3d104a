#!/usr/bin/env bash
# usage: demo.sh LUXGPU
# Recovers the senders of the sample transactions, checks them, and shows the rates of the command and the library.
set -eu
luxgpu=$1 here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$luxgpu" info
echo
"$luxgpu" recover "$here/transactions.txt" >"$work/senders"
head -n 3 "$work/senders"
cmp "$work/senders" "$here/senders.txt"
echo "... all $(wc -l <"$work/senders") senders are right."

lines=200000
repeated() { yes "$(cat "$1")" | head -n $lines; }
repeated "$here/transactions.txt" >"$work/many"
"$luxgpu" recover --stats "$work/many" >"$work/senders"
repeated "$here/senders.txt" | cmp - "$work/senders"

echo
echo "The library's own rate, on each backend:"
"$luxgpu" bench --filter ecrecover
