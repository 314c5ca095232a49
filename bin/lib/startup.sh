# Sourced by bin/tabledelta. The JDK's AOT cache holds classes ready linked, which saves most of
# the start-up. It fits one build on one JDK, so it is made where it is used, on first use.

# Whether a diff of these two is likely to end before the optimizing compiler could repay its time:
# they are small files, or versions of a table of modest size, which share most of their files.
is_short_diff() {
  if [ -n "$versions" ]; then
    [ "${1%%#*}" = "${2%%#*}" ] && size=$(du -sk "${1%%#*}/" 2>/dev/null) &&
      [ "${size%%[!0-9]*}" -le 524288 ]
  else
    [ -f "$1" ] && [ -f "$2" ] && [ -z "$(find -L "$1" "$2" -size +32768k \
      -o -size +4096k ! -name '*.csv' 2>&1)" ]
  fi
}

# Sets startup_cache to the cache for $cached_path, which is $jar and perhaps $lake,
# or to nothing if there can be none. If $versions names a table format, it is the one for its diffs.
find_startup_cache() {
  startup_cache=
  if [ -n "${TABLEDELTA_CACHE-}" ]; then
    folder=$TABLEDELTA_CACHE
  elif [ -f "$home/pom.xml" ] && [ -w "${jar%/*}" ]; then
    folder=${jar%/*}
  elif [ -n "${XDG_CACHE_HOME:-${HOME-}}" ]; then
    folder=${XDG_CACHE_HOME:-$HOME/.cache}/tabledelta
  else
    return
  fi
  [ "$folder" != off ] || return
  with_lake=
  [ "$cached_path" = "$jar" ] || with_lake=$lake
  identity=$(cksum "$jar" ${with_lake:+"$lake"} "$JAVA_HOME/release" | cksum)
  cache=$folder/startup-${identity%% *}${versions:+-$versions}.aot
  is_trained || train 2>/dev/null
  is_trained && [ -s "$cache" ] && startup_cache=$cache
}

# The JVM refuses a cache if the jar's time has changed, so the cache bears that time.
is_trained() {
  [ -f "$cache" ] && ! [ "$cache" -ot "$jar" ] && ! [ "$cache" -nt "$jar" ]
}

# Runs the usual commands to learn what to cache. If that fails, an empty file says not to try again.
train() (
  mkdir -p "$folder" && scratch=$(mktemp -d "$folder/training-XXXXXX") || exit
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 2' HUP INT TERM
  find "$folder" -maxdepth 1 -name 'startup-*.aot' -ctime +30 -exec rm -f {} +
  unset JDK_JAVA_OPTIONS JAVA_TOOL_OPTIONS _JAVA_OPTIONS
  set -- $access_flags -XX:+UseSerialGC -cp "$cached_path" \
    "io.tabledelta.cli.${with_lake:+Lake}Training" "$scratch" $versions
  [ -z "$versions" ] || "$JAVA_HOME/bin/java" "$@" </dev/null >&2
  "$JAVA_HOME/bin/java" -XX:AOTCacheOutput="$scratch/cache" "$@" </dev/null >&2 ||
    : >"$scratch/cache"
  touch -r "$jar" "$scratch/cache" && mv -f "$scratch/cache" "$cache"
)
