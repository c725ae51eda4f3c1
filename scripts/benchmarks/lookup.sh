# shellcheck shell=bash disable=SC2154 # sourced by scripts/bench
# scripts/bench lookup [ADDRESSES]: look-ups by HTTP, and Postfix's own client on the socketmap and on a static map.
install_packages postfix curl python3 || die "the benchmark needs more programs: $cure"
. "$root/scripts/lib/service.sh"
known=${1-1000000} asked=50000 map_port=$(free_port)
start_mailweir 256m "socketmap.listen = \"127.0.0.1:$map_port\"
return_path.address = \"bounces@app.example\""
address() { "$root/mailweir" address --config "$scratch/mailweir.toml" "$@"; }

start=$EPOCHREALTIME
seq -f 'user%.0f@people.example' "$known" | address import - 2>/dev/null
await_idle
echo "$known addresses, imported at $(rate_since "$start" "$known")/s"
python3 "$root/scripts/benchmarks/lookup.py" "$http_port" "$known"

# Half of these are known.
shuf -i "1-$((2 * known))" -n "$asked" -r | sed 's/.*/user&@people.example/' >"$scratch/asked"
touch -d '1 minute ago' "$scratch/main.cf"
address export --format postfix >"$scratch/disabled"
postmap -c "$scratch" "hash:$scratch/disabled"
measure() {
  local rates=()
  for _ in 0 1 2 3; do
    start=$EPOCHREALTIME
    postmap -c "$scratch" -q - "$2" <"$scratch/asked" >"$scratch/$1.out"
    rates+=("$(rate_since "$start" "$asked")")
  done
  echo "$1: $(median "${rates[@]:1}") answers/s"
}
measure socketmap "socketmap:inet:127.0.0.1:$map_port:disabled"
measure static "hash:$scratch/disabled"
cmp "$scratch/socketmap.out" "$scratch/static.out" || die "the two maps disagree"
