# shellcheck shell=bash disable=SC2154,SC2034 # sourced by scripts/bench
# scripts/bench large [MAILS]: intake on the large store that the console's benchmark leaves, in turn with a new store.
install_packages postfix || die "the benchmark needs more programs: $cure"
. "$root/scripts/benchmarks/console.sh"

declare -A lmtp=([ours]=$mailweir_port) http=([ours]=$http_port)
home=$scratch/new start_with_every_feature "$mailboxes"
lmtp[peer]=$mailweir_port http[peer]=$http_port
in_turn 'large against new' 20000 plain 20 4096
stop_mailweir
peak_memory
