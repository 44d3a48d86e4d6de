# Shared by the scripts in this directory: finds a JDK 25 and Maven, and builds with progress.
# shellcheck shell=bash

readonly JAVA_RELEASE=25

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

is_required_jdk() {
    [ -x "$1/bin/javac" ] && grep -qs "^JAVA_VERSION=\"${JAVA_RELEASE}[.\"]" "$1/release"
}

use_required_jdk() {
    local candidates=("${JAVA_HOME:-}") candidate
    if command -v java >/dev/null; then
        candidates+=("$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p' || true)")
    fi
    candidates+=(
        /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk*
        {"${HOME:-}",}/Library/Java/JavaVirtualMachines/*/Contents/Home
        {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*)
    for candidate in "${candidates[@]}"; do
        if is_required_jdk "$candidate"; then
            export JAVA_HOME=$candidate
            return
        fi
    done
    fail "Trino 483 needs JDK $JAVA_RELEASE, and none was found in JAVA_HOME, on the PATH or in the usual install folders." \
        "Install one; it need not become the default:" \
        "  Debian, Ubuntu:  sudo apt install openjdk-$JAVA_RELEASE-jdk" \
        "  macOS:           brew install --cask temurin@$JAVA_RELEASE" \
        "  any system:      https://adoptium.net/temurin/releases/?version=$JAVA_RELEASE" \
        "If it is in an unusual folder, set JAVA_HOME to that folder."
}

# Without a UTF-8 locale the JVM cannot name a partition directory such as city=北京
use_utf8_locale() {
    if [ "$(locale charmap 2>/dev/null)" != UTF-8 ]; then
        export LC_ALL=C.UTF-8
    fi
}

prepare_tools() {
    use_required_jdk
    use_utf8_locale
    command -v mvn >/dev/null || fail "Maven 3.8 or later is needed, and mvn is not on the PATH." \
        "Install it with 'sudo apt install maven' or 'brew install maven', or see https://maven.apache.org/install.html"
}

maven() {
    # Maven's own libraries would print warnings on JDK 25
    (cd "$PROJECT_ROOT" && MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED ${MAVEN_OPTS:-}" mvn --batch-mode "$@")
}

show_build_progress() {
    local line downloads=0
    while IFS= read -r line; do
        case $line in
            *"Downloaded from"*)
                downloads=$((downloads + 1))
                if [ $((downloads % 100)) -eq 0 ]; then
                    echo "    $downloads files downloaded"
                fi
                ;;
            "[INFO] Building "*"]")
                line=${line#*Building }
                echo "  ${line##* } ${line%% *}"
                ;;
        esac
    done
}

# Packages the plugin and the given module without their tests, unless nothing changed since the last time
build_with_plugin() {
    local module=$1
    local stamp=$PROJECT_ROOT/$module/target/built.stamp log=$PROJECT_ROOT/target/build.log
    if [ -f "$stamp" ] && compgen -G "$PROJECT_ROOT/trino-plugin/target/*.zip" >/dev/null &&
        [ -z "$(find "$PROJECT_ROOT"/{,*/,*/*/}pom.xml "$PROJECT_ROOT"/{*,testing/*}/src/{main,assembly} -newer "$stamp" 2>/dev/null)" ]; then
        return
    fi

    echo "Building the plugin (the first build downloads Trino, which takes a few minutes)" >&2
    mkdir -p "$PROJECT_ROOT/target"
    if ! maven -Dmaven.test.skip -pl "trino-plugin,$module" -am package 2>&1 | tee "$log" | show_build_progress >&2; then
        fail "$(grep -m 20 ERROR "$log")" "The build failed. Its whole output is in $log"
    fi
    touch "$stamp"
}

# Replaces this shell with a main class of a built module: run_java MODULE CLASS_PATH_FILE CLASS ARGUMENT...
run_java() {
    local target=$PROJECT_ROOT/$1/target class_path_file=$2
    shift 2
    exec "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
        -Dproject.root="$PROJECT_ROOT" -cp "$target/classes:$(cat "$target/$class_path_file")" "$@"
}
