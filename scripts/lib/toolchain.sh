# shellcheck shell=bash
# Finds the JDK and Maven. Sourced by the launcher and the scripts.

die() {
  echo "mailweir: $*" >&2
  exit 1
}

# Prints the major version of the JDK in a folder. Reading its release file is much quicker than starting it.
jdk_version() {
  local line
  [ -r "$1/release" ] || return 0
  while IFS= read -r line; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then echo "${BASH_REMATCH[1]}"; fi
  done <"$1/release"
}

# Exports JAVA_HOME: a JDK 25 where there is one, and else a newer one. With the argument "java", a runtime will do.
# MAILWEIR_JDK_DIRS replaces the folders that are searched for JDKs; separate them by colons.
# shellcheck disable=SC2120 # the argument is optional
find_jdk() {
  local tool=${1:-javac} found dirs dir home version newer='' homes=("${JAVA_HOME-}")
  if found=$(command -v "$tool"); then
    found=$(readlink -f "$found" 2>/dev/null) && homes+=("${found%/bin/*}")
  fi
  IFS=: read -ra dirs <<<"${MAILWEIR_JDK_DIRS:-/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/opt:/opt/java:/opt/homebrew/opt:/usr/local/opt:/Library/Java/JavaVirtualMachines:${HOME-}/Library/Java/JavaVirtualMachines:${HOME-}/.sdkman/candidates/java:${HOME-}/.jdks:${HOME-}/.asdf/installs/java:${HOME-}/.local/share/mise/installs/java}"
  for dir in "${dirs[@]}"; do
    homes+=("$dir"/* "$dir"/*/Contents/Home "$dir"/*/libexec/openjdk.jdk/Contents/Home)
  done
  for home in "${homes[@]}"; do
    [ -x "$home/bin/$tool" ] || continue
    version=$(jdk_version "$home")
    if [ "${version:-0}" -eq 25 ]; then
      export JAVA_HOME=$home
      return
    fi
    if [ "${version:-0}" -gt 25 ] && [ -z "$newer" ]; then newer=$home; fi
  done
  [ -n "$newer" ] || die "no JDK 25 was found; install one (apt install openjdk-25-jdk, or from https://adoptium.net), or set JAVA_HOME to it"
  export JAVA_HOME=$newer
}

find_maven() {
  local cure="install Maven 3.8 or later (apt install maven, or from https://maven.apache.org)"
  command -v mvn >/dev/null || die "Maven was not found; $cure"
  # Older Mavens use APIs of which JDK 25 warns at every start.
  export MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED ${MAVEN_OPTS-}"
  [[ $(mvn -B --version 2>/dev/null) =~ Apache\ Maven\ ([0-9]+)\.([0-9]+) ]] || die "mvn does not start; $cure"
  ((BASH_REMATCH[1] > 3 || (BASH_REMATCH[1] == 3 && BASH_REMATCH[2] >= 8))) || die "Maven ${BASH_REMATCH[1]}.${BASH_REMATCH[2]} is too old; $cure"
}
