# shellcheck shell=bash disable=SC2154 # sourced by scripts/bench
# scripts/bench lookup [--peer BUILD] [ADDRESSES]: look-ups by HTTP, and Postfix's own client on the socketmap and on a static map.
install_packages postfix curl python3 || die "the benchmark needs more programs: $cure"
. "$root/scripts/lib/service.sh"
sides=(ours)
declare -A build=([ours]=$root) http map
if [ "${1-}" = --peer ]; then
  sides+=(peer)
  build[peer]=$(build_of "${2:?name a commit, or the folder of a checkout}")
  shift 2
fi
known=${1-1000000} asked=50000 services=()

for side in "${sides[@]}"; do
  map_port=$(free_port)
  home=$scratch/$side checkout=${build[$side]} start_mailweir 256m "socketmap.listen = '127.0.0.1:$map_port'
return_path.address = 'bounces@app.example'"
  http[$side]=$http_port map[$side]=socketmap:inet:127.0.0.1:$map_port:disabled
  services+=("$side=$http_port")
done

# run_on SIDE COMMAND...
run_on() { "${build[$1]}/mailweir" "${@:2}" --config "$scratch/$1/mailweir.toml" 2>>"$scratch/commands.log"; }
time_calls() { python3 "$root/scripts/benchmarks/lookup.py" "$1" "$known" "${services[@]}"; }

for side in "${sides[@]}"; do
  start=$EPOCHREALTIME
  seq -f 'user%.0f@people.example' "$known" | run_on "$side" address import -
  http_port=${http[$side]} await_idle
  echo "$side: $known addresses, disabled by a list at $(rate_since "$start" "$known")/s"
done
time_calls look-up

python3 - "$known" >"$scratch/reports.mbox" <<'PYTHON'
import sys
known = int(sys.argv[1])
for first in range(1, known + 1, 1000):
    print("From MAILER-DAEMON\nFrom: MAILER-DAEMON@mail.example\nContent-Type: multipart/report; boundary=b\n\n"
          "--b\nContent-Type: message/delivery-status\n")
    for i in range(first, min(first + 1000, known + 1)):
        print(f"Final-Recipient: rfc822; user{i}@people.example\nAction: failed\nStatus: 5.1.1\n"
              f"Diagnostic-Code: smtp; 550 5.1.1 <user{i}@people.example>: no such user here\n")
    print("--b--\n")
PYTHON
for side in "${sides[@]}"; do run_on "$side" import "$scratch/reports.mbox"; done
for side in "${sides[@]}"; do http_port=${http[$side]} await_indexed; done
echo "each with a bounce too"
time_calls look-up

# Half of these are disabled.
shuf -i "1-$((2 * known))" -n "$asked" -r | sed 's/.*/user&@people.example/' >"$scratch/asked"
touch -d '1 minute ago' "$scratch/main.cf"
run_on ours address export --format postfix >"$scratch/disabled"
map[static]=hash:$scratch/disabled
postmap -c "$scratch" "${map[static]}"

# ask_map NAME CLIENTS: prints how many answers a second it gives.
ask_map() {
  local start=$EPOCHREALTIME clients=() client
  for client in $(seq "$2"); do
    postmap -c "$scratch" -q - "${map[$1]}" <"$scratch/asked" >"$scratch/$1.$client" &
    clients+=($!)
  done
  wait "${clients[@]}"
  rate_since "$start" $(($2 * asked))
}
for count in 1 4; do
  declare -A rates=()
  for _ in $(seq 7); do
    for name in "${sides[@]}" static; do rates[$name]+=" $(ask_map "$name" "$count")"; done
  done
  for name in "${sides[@]}" static; do
    read -ra runs <<<"${rates[$name]}"
    echo "$name map, $count at once: $(median "${runs[@]:2}") answers/s"
    cmp "$scratch/$name.1" "$scratch/static.1" || die "the maps disagree"
  done
done

# These come last, since counting them as mail sent goes on in the background.
time_calls paths-for-disabled
time_calls paths-for-enabled
