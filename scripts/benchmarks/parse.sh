# shellcheck shell=bash disable=SC2154 # scripts/bench sets root and scratch
# Reads 20,000 mails with Mailweir and with flufl.bounce, each as a whole process.
# The argument is a folder of .eml files, which are copied in turn until there are enough.

[ -d "${1-}" ] || die "usage: scripts/bench parse FOLDER"
install_packages python3-flufl.bounce || die "flufl.bounce is missing. The cure: $cure"
count=20000

/usr/bin/python3 - "$1" "$scratch/mail" $count <<'PYTHON'
import itertools, pathlib, shutil, sys
samples = sorted(pathlib.Path(sys.argv[1]).rglob("*.eml")) or sys.exit(f"there is no .eml file in {sys.argv[1]}")
target = pathlib.Path(sys.argv[2])
target.mkdir()
for number, sample in zip(range(int(sys.argv[3])), itertools.cycle(samples)):
    shutil.copyfile(sample, target / f"{number:05}.eml")
PYTHON

ours() { "$root/mailweir" parse --json "$scratch/mail"; }

theirs() {
  /usr/bin/python3 - "$scratch/mail" <<'PYTHON'
import email, pathlib, sys
from flufl.bounce import all_failures
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    try:
        print(path, all_failures(email.message_from_bytes(path.read_bytes())))
    except Exception as error:
        print(path, repr(error))
PYTHON
}

# Prints a reader's rate, once it has answered for every mail.
rate_of() {
  local start=$EPOCHREALTIME
  "$1" >"$scratch/answers" 2>"$scratch/errors" || die "$1 failed: $(head -1 "$scratch/errors")"
  rate_since "$start" $count
  [ "$(wc -l <"$scratch/answers")" = $count ] || die "$1 did not answer for each mail"
}

flufl=() mailweir=() single=()
for _ in 1 2 3; do
  flufl+=("$(rate_of theirs)")
  mailweir+=("$(rate_of ours)")
done
for _ in $(seq 11); do
  start=$EPOCHREALTIME
  "$root/mailweir" parse --json "$scratch/mail/$((count / 2)).eml" >/dev/null
  single+=("$(awk -v start="$start" -v now="$EPOCHREALTIME" 'BEGIN { printf "%.2f\n", now - start }')")
done

echo "flufl.bounce  $(median "${flufl[@]}") mails a second"
echo "Mailweir      $(median "${mailweir[@]}") mails a second, $(ratio "$(median "${mailweir[@]}")" "$(median "${flufl[@]}")") times as many"
echo "One file      $(median "${single[@]}") s"
