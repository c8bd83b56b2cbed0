# Sourced by suites whose contenders take turns. A contender is a program that stays running, reads a
# number of passes from its standard input, and answers with the nanoseconds and bytes of one pass.

declare -A inputs outputs
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# contender NAME COMMAND [ARG]...
contender() {
  local in out
  mkfifo "$work/$1.in" "$work/$1.out"
  "${@:2}" <"$work/$1.in" >"$work/$1.out" &
  exec {in}>"$work/$1.in" {out}<"$work/$1.out"
  inputs[$1]=$in outputs[$1]=$out
}

# turns ROUNDS NAME:PASSES... forgets the earlier turns, so that a first call serves as the warm-up.
turns() {
  local round each answer
  rm -f "$work"/*.turns
  for ((round = 0; round < $1; round++)); do
    for each in "${@:2}"; do
      echo "${each#*:}" >&"${inputs[${each%:*}]}"
      read -r answer <&"${outputs[${each%:*}]}"
      echo "$answer" >>"$work/${each%:*}.turns"
    done
  done
}

median() { sort -g | awk '{ v[NR] = $1 } END { printf "%.2f", v[int((NR + 1) / 2)] }'; }
millis() { awk '{ print $1 / 1e6 }' "$work/$1.turns" | median; }
megabytes() { awk '{ print $2 / 1e6 }' "$work/$1.turns" | median; }
# ratio NAME NAME [COLUMN] is the median of the rounds' ratios, which a drifting machine does not move.
ratio() { paste -d/ <(cut -d' ' -f"${3:-1}" "$work/$1.turns") <(cut -d' ' -f"${3:-1}" "$work/$2.turns") | awk -F/ '{ print $1 / $2 }' | median; }
