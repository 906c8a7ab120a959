#!/bin/sh
# Succeeds if a staged .c file holds CUDA.
#
# usage: classify.sh "STAGE" FILE COMPILER [FLAG...]
# shellcheck disable=SC2086 # STAGE may begin with an emulator
stage=$1
file=$2
shift 2

$stage mentions-cuda - "$file" || exit 1

# CUDA under `#if 0` leaves a file plain C. If it cannot be preprocessed as C, as happens with any
# header of CUDA's or C++'s, the mention stands.
trap 'rm -f "$file.i"' EXIT
"$@" -E "$file" -o "$file.i" 2>/dev/null || exit 0
$stage mentions-cuda - "$file.i"
