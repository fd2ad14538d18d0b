# What ./perk and bin/perk share. It must work in bash 3.2, which macOS has.

fail() {
  echo "$1" >&2
  exit 1
}

# Sets $java.
find_java() {
  local version= line release
  if [[ -n ${JAVA_HOME:-} ]]; then
    java=$JAVA_HOME/bin/java
    [[ -x $java ]] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java. Point it at a JDK, or unset it."
  else
    java=$(command -v java) || fail "Perk needs Java 17 or later, and java was not found. Install it, or set JAVA_HOME."
  fi
  # Reading the release file saves starting a JVM just to ask.
  release=$(readlink -f "$java" 2>/dev/null) || true
  release=${release%/bin/java}/release
  if [[ -r $release ]]; then
    while read -r line; do
      [[ $line != JAVA_VERSION=* ]] || version=${line#*\"}
    done <"$release"
  fi
  if [[ -z $version ]]; then
    line=$("$java" -version 2>&1) || fail "Perk needs Java 17 or later, and $java does not run. Install it, or set JAVA_HOME."
    version=${line#*version \"}
  fi
  version=${version%%\"*}
  [[ ${version%%[!0-9]*} -ge 17 ]] ||
    fail "Perk needs Java 17 or later, but $java is $version. Install a newer one, or set JAVA_HOME."
}
