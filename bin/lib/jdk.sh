# Sourced. Sets JAVA_HOME to a Java 25 or later: its own, the PATH's, or one in a usual folder.
# This runs before every command, so it reads each release file instead of starting a JVM.

fail() {
  printf 'tabledelta: %s\n' "$1" >&2
  exit 2
}

# try_java FOLDER TOOL: takes FOLDER if it is new enough and has the tool.
try_java() {
  [ -x "$1/bin/$2" ] && [ -r "$1/release" ] || return 1
  while IFS='="' read -r name _ java_version _; do
    if [ "$name" = JAVA_VERSION ] && [ "${java_version%%[!0-9]*}" -ge 25 ]; then
      JAVA_HOME=$1
      return 0
    fi
  done <"$1/release"
  return 1
}

# find_java TOOL: java to run, javac to build.
find_java() {
  try_java "${JAVA_HOME-}" "$1" && return
  on_path=$(readlink -f "$(command -v "$1")" 2>/dev/null) || on_path=
  for folder in "${on_path%/bin/*}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME-}"/.sdkman/candidates/java/* "${HOME-}"/.jdks/*; do
    try_java "$folder" "$1" && return
  done
  fail "found no JDK 25 or later. Install one, and set JAVA_HOME to its folder."
}

# What Arrow and the native drivers need in order to work without a warning.
access_flags='--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow --add-opens=java.base/java.nio=ALL-UNNAMED'
