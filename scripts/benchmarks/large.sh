# shellcheck shell=bash disable=SC2154,SC2119 # sourced by scripts/bench
# scripts/bench large [MAILS]: intake on an empty store, and on the large one that the console's benchmark leaves.
install_packages postfix dovecot-lmtpd curl python3 || die "the benchmark needs more programs: $cure"
. "$root/scripts/lib/service.sh"
. "$root/scripts/lib/dovecot.sh"
. "$root/scripts/lib/intake.sh"

start_dovecot lmtp
start_with_every_feature
compare 'an empty store' 20000 plain 20 4096
discard_mailweir

. "$root/scripts/benchmarks/console.sh"
compare 'the large store' 20000 plain 20 4096
peak_memory
