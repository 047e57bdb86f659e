# shellcheck shell=bash
# Installing and building, for the scripts that source this file. Both write to standard error
# alone and leave standard input unread, since those belong to the program that runs afterwards.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

fail() {
    echo "$0: $*" >&2
    exit 1
}

# packages_for JOB...: the packages of those jobs, but for those whose program is at hand.
packages_for() {
    local job package program
    while read -r job package program; do
        if [[ " $* " == *" $job "* && -n $package ]] && ! command -v "$program" >/dev/null; then
            echo "$package"
        fi
    done <"$root/tools/packages.txt"
}

# missing_packages JOB...
missing_packages() {
    local wanted installed package
    mapfile -t wanted < <(packages_for "$@")
    ((${#wanted[@]})) || return 0
    installed=$(dpkg-query -W -f '${db:Status-Status}:${Package} ' "${wanted[@]}" 2>/dev/null) || true
    for package in "${wanted[@]}"; do
        [[ " $installed" == *" installed:$package "* ]] || echo "$package"
    done
}

# Asks on the terminal, if there is one.
user_agrees() {
    local answer
    [[ -t 2 ]] && (: </dev/tty) 2>/dev/null || return 0
    read -r -p "$1 [Y/n] " answer </dev/tty && [[ -z $answer || $answer == [Yy]* ]]
}

# install_packages JOB...: on a system without apt, CMake names whatever is missing.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    local advice="as root, run: apt-get install ${missing[*]}"
    echo "These packages are missing: ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo; $advice"
        apt=(sudo "${apt[@]}")
    fi
    user_agrees "Install them with apt-get?" || fail "nothing was installed; $advice"
    # One unreachable source fails the update, and need not stop the rest.
    "${apt[@]}" update </dev/null >&2 || true
    "${apt[@]}" install -y --no-install-recommends --no-remove "${missing[@]}" </dev/null >&2 ||
        fail "they could not be installed; $advice"
}

# Puts a Python with the binding's build tools, test libraries and linters first on the PATH. Debian
# lacks several of them, so they come from conda-forge.
install_python() {
    local prefix=$root/build-python/environment
    [[ -x $prefix/bin/ruff ]] ||
        micromamba create -q -y -p "$prefix" --override-channels -c conda-forge python=3.11 pip \
            scikit-build-core scikit-learn pandas pytest mypy ruff >&2 ||
        fail "the Python tools come from conda-forge: install micromamba"
    PATH=$prefix/bin:$PATH
}

# configure FOLDER NAME=VALUE...: runs CMake, unless its cache already holds those values.
configure() {
    local folder=$1 setting generator=()
    shift
    if [[ -f $folder/build.ninja || -f $folder/Makefile ]]; then
        for setting in "$@" ""; do
            [[ -n $setting ]] || return 0
            grep -qx "${setting%%=*}:[A-Z]*=${setting#*=}" "$folder/CMakeCache.txt" || break
        done
    else
        rm -f "$folder/CMakeCache.txt" # of an attempt that failed
        if command -v ninja >/dev/null; then generator=(-G Ninja); fi
        echo "Configuring $folder" >&2
    fi
    cmake -S "$root" -B "$folder" "${generator[@]}" "${@/#/-D}" >/dev/null
}

# build FOLDER TARGET [NAME=VALUE...]: a release build in that folder of the checkout. It is silent
# when there is nothing to do, and waits for another that is under way, as in a job array.
build() {
    local folder=$root/$1 target=$2
    shift 2
    mkdir -p "$folder" || fail "cannot build in $folder"
    (
        if command -v flock >/dev/null; then flock 9; fi
        configure "$folder" CMAKE_BUILD_TYPE=Release "$@" || exit
        set -o pipefail
        NINJA_STATUS='[%f/%t] ' cmake --build "$folder" --target "$target" \
            --parallel "$(getconf _NPROCESSORS_ONLN)" 2>&1 | show_progress
    ) 9>"$folder/.lock" </dev/null >&2 || fail "the build failed; docs/install.md lists what it needs"
}

# Passes on the build's messages. Its steps share one line of a terminal, and stay out of a log.
show_progress() {
    local line clear=
    [[ -t 1 ]] && clear=$'\r\e[K'
    while IFS= read -r line; do
        case $line in
        "["*"] "*) [[ -z $clear ]] || printf '%s%.79s' "$clear" "$line" ;;
        "ninja: no work"* | "-- "*) ;;
        *) printf '%s%s\n' "$clear" "$line" ;;
        esac
    done
    printf '%s' "$clear"
}
