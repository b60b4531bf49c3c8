#!/usr/bin/env bash
# Stands in for Lustre's wrapper of lst: checked reads and writes from this node to the node after -f.
set -e

while [[ $1 != -f ]]; do shift; done
nid=$(NODE=$2 lctl list_nids | head -n 1)
lnetctl selftest read --duration 6 "$nid"
lnetctl selftest write --duration 6 "$nid"
