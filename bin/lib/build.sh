# shellcheck shell=sh disable=SC2154
# The part of bin/rdmamap that only a checkout has: it builds the command if that is missing or stale.
jar=$home/rdmamap-cli/target/rdmamap.jar

is_stale() {
  [ ! -f "$jar" ] ||
    [ -n "$(find "$home/pom.xml" "$home"/rdmamap-*/pom.xml "$home"/rdmamap-*/src/main -newer "$jar" -print -quit 2>/dev/null)" ]
}

build() (
  command -v mvn >/dev/null || fail "building the command needs Maven, and mvn is not on the PATH"
  # Two first runs at once would write the same files.
  if command -v flock >/dev/null; then
    exec 9<"$home/pom.xml"
    flock 9
    is_stale || return 0
  fi
  echo "rdmamap: building the command..."
  cd "$home" || exit
  mvn -B -q -Dstyle.color=never -Dquick -Dmaven.test.skip -Dassembly.skipAssembly -pl rdmamap-cli -am package </dev/null ||
    fail "the build failed"
  touch "$jar"
)

if is_stale; then build >&2; fi
