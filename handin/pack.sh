#!/bin/sh
# `make handin`: packs the student's sources as NAME_ID.tar.gz, if the pack builds and runs as
# grading will build and run it.
#
#   LAB_NAME=... LAB_FOLDER=... LAB_HEADER=... STARTER=... CUDA_STARTER=... ENCODING=... \
#       MARKED_PARTS=... pack.sh ID BUILD SRC CUDA_SRC DRIVER...
set -eu
export LC_ALL=C

id=$1 build=$2 table=$3 cuda=$4
shift 4

say() {
    "$build/translate" "$1"
}

stop() {
    { echo && say "Nothing was packed: $1"; } >&2
    exit 1
}

case $id in
'') stop "say who you are, as in: make handin ID=0123456" ;;
[!A-Za-z0-9]* | *[!A-Za-z0-9] | *[!A-Za-z0-9_.@-]*)
    stop "an ID is letters and digits, with . _ - or @ between them" ;;
esac
[ ${#id} -le 64 ] || stop "an ID has at most 64 characters"

# The scratch folder is not in the build folder, because a confined program cannot see into that.
name=${LAB_NAME}_$id
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
folder=$scratch/$name
mkdir "$folder"

path_from() {
    realpath -ms --relative-to="$1" -- "$2"
}

# Whether a header is the lab's or the harness's. Grading uses its own copies of those, so they are
# not packed.
is_the_labs() {
    here=$(path_from "${0%/*}/.." "$1")
    case $here in
    ../*) ;;
    lab/* | objects/*) ;; # the kit has these folders, but the checkout does not
    */*) [ ! -d "$build/kit/${here%%/*}" ] || return 0 ;;
    *) [ ! -e "$build/kit/$here" ] || return 0 ;;
    esac
    here=$(path_from "$LAB_FOLDER" "$1")
    case $here in
    ../../*) [ "${1##*/}" = "$LAB_HEADER" ] ;;
    ../*) [ "${1##*/}" = "$LAB_HEADER" ] || cmp -s -- "$1" "$build/kit/lab/$here" ;;
    *) [ -e "$build/kit/lab/$here" ] ;;
    esac
}

# Copies a source under its usual name, and the headers that staging found it to be made of.
take() {
    cp -- "$1" "$folder/$2"
    home=$(dirname -- "$1")
    sort -u "$3" | while IFS= read -r header; do
        if [ "$header" = "$1" ] || is_the_labs "$header"; then continue; fi
        place=$(path_from "$home" "$header")
        case $place in
        "$STARTER" | "$CUDA_STARTER") stop "$place is a name that the pack needs, so $1 cannot include a file called that" ;;
        ../*) stop "$header is outside the folder of $1; move it there" ;;
        esac
        [ ! -e "$folder/$place" ] || cmp -s -- "$header" "$folder/$place" ||
            stop "$table and $cuda include two different files called $place; rename one"
        mkdir -p -- "$(dirname -- "$folder/$place")"
        cp -f -- "$header" "$folder/$place"
    done
}

take "$table" "$STARTER" "$build/staged/student.c.files"
[ -z "$cuda" ] || take "$cuda" "$CUDA_STARTER" "$build/staged/student.cu.files"

# A part that a person marks may have a file beside the sources, such as report.pdf.
for part in ${MARKED_PARTS:-}; do
    for ending in pdf docx odt md txt; do
        find -L "$(realpath -- "$(dirname -- "$table")")" -maxdepth 1 -type f -iname "$part.$ending" \
            -exec cp -f -- {} "$folder/$part.$ending" \;
    done
    [ "$part" != report ] || [ -n "$(find "$folder" -name 'report.*' ! -name '*.[ch]' ! -name '*.[ch]pp')" ] ||
        [ "${ANYWAY:-0}" != 0 ] ||
        stop "there is no report.pdf, .docx, .odt, .md or .txt. To hand in without it, add ANYWAY=1"
done
(cd "$scratch" && tar -czf packed "$name")
chmod -R a+rX "$scratch" # root's hand-in is built and run as another user

# Both programs exit with 1 if the hand-in is at fault, and with 2 if they are.
code=0
"$build/compile" --plain --confine available --encoding "$ENCODING" --out "$scratch/built" \
    -- "$folder" "$STARTER" ${cuda:+"$CUDA_STARTER"} || code=$?
[ $code != 0 ] || "$@" --confine available --handin "$scratch/built" || code=$?
if [ $code = 2 ]; then
    say "This machine cannot check the pack as grading will, so your files are checked unconfined." >&2
    code=0
    "$@" || code=$?
fi
[ $code = 0 ] || [ "${ANYWAY:-0}" != 0 ] ||
    stop "your files fail as shown above, and would in grading. To hand in all the same, add ANYWAY=1"

cp -f "$scratch/packed" "$name.tar.gz.new"
mv -f "$name.tar.gz.new" "$name.tar.gz"
echo
say "Packed:"
(cd "$folder" && find . -type f | sort | sed 's/^../  /')
say "Upload $name.tar.gz"
