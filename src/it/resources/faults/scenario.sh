# shellcheck shell=bash
# Sourced ahead of every scenario that runs in a Place.

fail() {
  echo "scenario failed: $*" >&2
  jobs -p | xargs -r kill -KILL
  exit 99
}

# await COMMAND...: waits until the command succeeds. The limit only catches a hang.
await() {
  local limit=$((SECONDS + 45))
  until "$@"; do
    ((SECONDS < limit)) || fail "waited in vain for: $*"
    sleep .05
  done
}

# start ARGUMENT...: runs jlaunch in the background, as $job. A script's "&" alone would ignore SIGINT and SIGQUIT.
start() {
  env --default-signal jlaunch "$@" &
  # shellcheck disable=SC2034
  job=$!
}

# For a rank: takes a shared lock that all of its descendants inherit, and makes the file ready.RANK. All nodes share
# one kernel and this directory, so the lock is free exactly when nothing of any rank is left on any node.
enrol() {
  exec 9>>alive
  flock -s 9
  echo "$$ $PPID" >"enrolling.$PMI_RANK"
  mv "enrolling.$PMI_RANK" "ready.$PMI_RANK"
}

all_ready() { [ -e ready.0 ] && [ -e ready.1 ] && [ -e ready.2 ]; }
all_gone() { flock -n alive true; }
has_lines() { [ -e "$2" ] && (($(wc -l <"$2") >= $1)); }

export -f await fail enrol all_ready has_lines
