# shellcheck shell=bash
# Starts the JVM on a folder that holds mailweir.jar. Sourced by the launchers of the sources and of a release.

heap=-Xmx256m
# In a heap this small, the serial collector's pauses are short, and it takes less of the processor than the default one.
collector=-XX:+UseSerialGC
# With less to inline, the optimising compiler is done sooner. On two cores it takes a good share of the first minutes of a flood.
inlining=-XX:InlineSmallCode=1000

# Writes the JVM's ahead-of-time cache, which halves the time to start. Another JVM than this one ignores it.
# It gets no machine code, since an image runs on other processors than the one that has built it.
make_start_cache() {
  "$JAVA_HOME/bin/java" -XX:AOTCacheOutput="$1/start.$$.aot" "$heap" "$collector" --enable-native-access=ALL-UNNAMED \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:-AOTStubCaching \
    -cp "$1/mailweir.jar" io.mailweir.app.cli.Training </dev/null && mv "$1/start.$$.aot" "$1/start.aot"
}

exec_mailweir() {
  local folder=$1
  shift
  # The JVM's own messages must not mix with a command's results.
  local options=(-Xlog:disable -XX:+DisplayVMOutputToStderr --enable-native-access=ALL-UNNAMED)
  [ ! -f "$folder/start.aot" ] || options+=("-XX:AOTCache=$folder/start.aot")
  [[ "${JAVA_TOOL_OPTIONS-} ${JDK_JAVA_OPTIONS-}" == *-Xmx* ]] || options+=("$heap")
  [[ "${JAVA_TOOL_OPTIONS-} ${JDK_JAVA_OPTIONS-} ${MAILWEIR_JAVA_OPTS-}" == *+Use*GC* ]] || options+=("$collector")
  # A command that ends within seconds is over before the optimising compiler has paid for its time.
  case ${1-} in serve | edge | demo | backup | restore | copy-store) options+=("$inlining") ;; *) options+=(-XX:TieredStopAtLevel=1) ;; esac
  # In the C locale the JVM cannot open a file whose name is not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

  # shellcheck disable=SC2086 # the variable holds several options
  exec "$JAVA_HOME/bin/java" "${options[@]}" ${MAILWEIR_JAVA_OPTS-} -jar "$folder/mailweir.jar" "$@"
}
