# Puts the servers that Maven cannot bring on the PATH of the tests, installing them from conda-forge and npm where it can.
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

# Microsoft publishes its emulator of Azure Storage on npm
provide_azurite() {
    PATH=$PATH:$TEST_SERVERS/azurite/bin
    if ! command -v azurite-blob >/dev/null && command -v npm >/dev/null; then
        echo "Installing azurite in $TEST_SERVERS" >&2
        npm install --global --prefix "$TEST_SERVERS/azurite" --ignore-scripts --no-audit --no-fund --loglevel error azurite@3.35.0 >&2 || true
    fi
    command -v azurite-blob >/dev/null || missing_servers+=(azurite-blob)
}

provide_test_servers() {
    provide_server minio minio-server
    provide_server postgres postgresql /usr/lib/postgresql/*/bin
    provide_azurite
}

report_missing_servers() {
    local program
    for program in ${missing_servers[@]+"${missing_servers[@]}"}; do
        case $program in
            minio) echo "Skipped: the tests on S3 and OSS, and of the JDBC catalog. Put minio or micromamba on the PATH to run them." ;;
            postgres) echo "Skipped: the tests of the JDBC catalog and of separate workers. Put postgres or micromamba on the PATH to run them." ;;
            azurite-blob) echo "Skipped: the test on Azure. Put azurite-blob or npm on the PATH to run it." ;;
        esac
    done
}
