# Puts the servers that Maven cannot bring on the PATH of the tests, installing them from conda-forge if micromamba is at hand.
# shellcheck shell=bash

# PostgreSQL does not run as root, and the user that runs it cannot enter root's home
if [ "$(id -u)" -eq 0 ]; then
    readonly TEST_SERVERS=/var/cache/trino-paimon
else
    readonly TEST_SERVERS=${XDG_CACHE_HOME:-$HOME/.cache}/trino-paimon
fi
missing_servers=()

# provide_server PROGRAM CONDA_PACKAGE OTHER_FOLDER...
provide_server() {
    local program=$1 package=$2 folder
    shift 2
    for folder in "$@" "$TEST_SERVERS/$package/bin"; do
        if ! command -v "$program" >/dev/null && [ -x "$folder/$program" ]; then
            PATH=$PATH:$folder
        fi
    done
    if command -v "$program" >/dev/null; then
        return
    fi
    if command -v micromamba >/dev/null; then
        echo "Installing $package in $TEST_SERVERS" >&2
        if micromamba create --yes --quiet --prefix "$TEST_SERVERS/$package" --override-channels --channel conda-forge "$package"; then
            PATH=$PATH:$TEST_SERVERS/$package/bin
            return
        fi
    fi
    missing_servers+=("$program")
}

provide_test_servers() {
    provide_server minio minio-server
    provide_server postgres postgresql /usr/lib/postgresql/*/bin
}

report_missing_servers() {
    local program
    for program in ${missing_servers[@]+"${missing_servers[@]}"}; do
        case $program in
            minio) echo "Skipped: the tests on S3 and OSS, and of the JDBC catalog, which need minio." ;;
            postgres) echo "Skipped: the tests of the JDBC catalog and of separate workers, which need postgres." ;;
        esac
        echo "Put $program or micromamba on the PATH to run them."
    done
}
