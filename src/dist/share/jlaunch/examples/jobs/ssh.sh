#!/bin/bash
# No scheduler: bash ssh.sh. The hosts must let you in without a password.

# Two ranks on each host.
jlaunch -hosts 'node[1-3]:2' ./app
