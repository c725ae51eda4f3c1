# shellcheck shell=bash disable=SC2154 # sourced by scripts/bench
# scripts/bench growth [JOB...]: the processor time of jobs on many things at once, at one size and at ten times that.
install_packages curl python3 || die "the benchmark needs more programs: $cure"
. "$root/scripts/lib/service.sh"
imap_port=$(free_port)
start_mailweir 256m "imap.listen = \"127.0.0.1:$imap_port\"
mailbox = [{ name = \"help\", addresses = [\"help@example.test\"] }, { name = \"failing\", addresses = [\"failing@example.test\"] }]
[[subscriber]]
name = \"away\"
url = \"http://127.0.0.1:$(free_port)/\"
secret = \"whsec_$(head -c 24 /dev/urandom | base64)\"
events = [\"message.received\"]
mailboxes = [\"failing\"]
retries = []"
python3 "$root/scripts/benchmarks/growth.py" "$http_port" "$imap_port" "${servers[0]}" "$@"
