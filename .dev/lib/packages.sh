# shellcheck shell=bash
# The files of a release. All of these run after build_images, and write to `dist`.

# shellcheck source=.dev/lib/bindings.sh
source .dev/lib/bindings.sh
# shellcheck source=.dev/lib/images.sh
source .dev/lib/images.sh

dist=build/dist

# bundle_libraries ARCH PREFIX: those that a host may lack, from the image's Debian, with their notices.
bundle_libraries() {
    local debian=$work/$1/base/out notices=$2/share/doc/osfilter/third-party
    local -A libraries=([libjansson4]=libjansson.so.4 [libmicrohttpd12]=libmicrohttpd.so.12
        [libyaml-0-2]=libyaml-0.so.2)
    local package licence
    mkdir -p "$2/lib/osfilter" "$notices"
    for package in "${!libraries[@]}"; do
        cp "$debian"/usr/lib/*/"${libraries[$package]}" "$2/lib/osfilter/"
        {
            echo "lib/osfilter/${libraries[$package]} is unchanged from Debian 12, and may be replaced."
            # shellcheck disable=SC2016
            dpkg-query --admindir="$debian/var/lib/dpkg" --show --showformat \
                'Source: https://snapshot.debian.org/package/${source:Package}/${source:Version}/\n\n' "$package"
            cat "$debian/usr/share/doc/$package/copyright"
        } >"$notices/$package"
    done
    # Debian's notices leave out the text of common licences.
    grep -ohP '/usr/share/common-licenses/[\w.-]*\w' "$notices"/* | sort -u | while read -r licence; do
        cp "$debian$licence" "$notices/"
    done
}

# make_tarball ARCH
make_tarball() {
    local name=osfilter-$version-linux-$1 tree=${build_dirs[$1]}
    local prefix=$work/$name strip=strip
    [[ $1 == amd64 ]] || strip=aarch64-linux-gnu-strip
    quietly cmake --install "$tree" --strip --prefix "$prefix"
    quietly cmake --build "$tree" --target osfilter_portable
    "$strip" -o "$prefix/bin/osfilter" "$tree/plugin/packaging/osfilter_portable"
    bundle_libraries "$1" "$prefix"
    patchelf --set-rpath "\$ORIGIN/../lib/osfilter" "$prefix/bin/osfilter"
    patchelf --set-rpath "\$ORIGIN/osfilter" "$prefix/lib/libosfilter.so.$version"
    # krew refuses an archive that holds a link.
    tar --create --gzip --dereference --hard-dereference --sort=name --owner=0 --group=0 \
        --numeric-owner --mode=u+w,go=rX -C "$work" -f "$dist/$name.tar.gz" "$name"
}

# dpkg-shlibdeps knows only this machine's libraries, whose packages have the same names on arm64.
make_debs() {
    local cpack=(quietly cpack -G DEB -B "$work/debs" --config) depends
    "${cpack[@]}" "${build_dirs[amd64]}/CPackConfig.cmake"
    depends=$(dpkg-deb --field "$work"/debs/*_amd64.deb Depends)
    "${cpack[@]}" "${build_dirs[arm64]}/CPackConfig.cmake" -D CPACK_DEBIAN_PACKAGE_ARCHITECTURE=arm64 \
        -D CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF -D "CPACK_DEBIAN_PACKAGE_DEPENDS=$depends"
    cp "$work"/debs/*.deb "$dist/"
}

make_wheel() {
    local built=(build/sdist/osfilter-"$version"-*.whl)
    [[ -f ${built[0]} && -z $(find CMakeLists.txt include plugin -type f ! -name '*.pyc' -newer "${built[0]}") ]] ||
        build_wheel
    install_wheel_tools
    cp build/sdist/*.whl "$work/"
    # auditwheel puts jansson in the wheel, but not its notice.
    "$python" -c 'import sys, zipfile; zipfile.ZipFile(sys.argv[1], "a").write(*sys.argv[2:])' \
        "$work"/*.whl /usr/share/doc/libjansson4/copyright osfilter.libs/jansson.copyright
    PATH=$wheel_tools:$PATH quietly auditwheel repair --wheel-dir "$dist" "$work"/*.whl
}

# make_krew_manifest URL: of the folder that will hold the tarballs, with its slash, or empty.
make_krew_manifest() {
    local architecture name
    sed "s/@VERSION@/$version/" plugin/packaging/krew.yaml.in >"$dist/krew-osfilter.yaml"
    for architecture in "${architectures[@]}"; do
        name=osfilter-$version-linux-$architecture
        cat <<END
    - selector:
        matchLabels: {os: linux, arch: $architecture}
      uri: "$1$name.tar.gz"
      sha256: "$(sha256sum <"$dist/$name.tar.gz" | cut -d' ' -f1)"
      files:
        - {from: $name/*, to: .}
      bin: bin/kubectl-osfilter
END
    done >>"$dist/krew-osfilter.yaml"
}

# make_sbom IMAGE ARCH
make_sbom() {
    local single=$work/$1-$2.oci
    quietly skopeo --override-arch "$2" copy "oci:$layout:$1" "oci:$single"
    SYFT_CHECK_FOR_APP_UPDATE=false SYFT_FILE_METADATA_SELECTION=none \
        SYFT_RELATIONSHIPS_PACKAGE_FILE_OWNERSHIP=false \
        quietly syft scan "oci-dir:$single" --source-name "$1" --source-version "$version" \
        --override-default-catalogers dpkg-db-cataloger,go-module-binary-cataloger \
        --output "spdx-json=$dist/$1-$version-linux-$2.spdx.json"
}

# describe_image NAME REFERENCE ARCH...: an entry of the chart's images.yaml.
describe_image() {
    local IFS=,
    echo "\"$2\": {digest: \"$(digest_of "$1")\", architectures: [${*:3}]}"
}

# The digests are not values, since `helm upgrade --reuse-values` would keep the old release's.
make_chart() {
    local chart=$work/chart
    cp -r plugin/deploy/chart "$chart"
    if [[ $repository ]]; then
        sed -i "0,/^  repository: \"\"/s||  repository: \"$repository\"|" "$chart/values.yaml"
        {
            describe_image osfilter "$repository:$version" "${architectures[@]}"
            ((${#scheduler_architectures[@]} == 0)) ||
                describe_image osfilter-scheduler "$(scheduler_reference)" "${scheduler_architectures[@]}"
        } >"$chart/images.yaml"
    fi
    quietly helm package "$chart" --version "$version" --app-version "$version" --destination "$dist"
}

# Helm adds the chart's name and version, so beside the image it would take the image's tag.
push_chart() {
    local flags=()
    ! is_on_loopback "$repository" || flags+=(--plain-http)
    [[ -z ${REGISTRY_AUTH_FILE:-} ]] || flags+=("--registry-config=$REGISTRY_AUTH_FILE")
    quietly helm push "${flags[@]}" "$dist/osfilter-$version.tgz" "oci://$repository/charts"
    say "pushed oci://$repository/charts/osfilter:$version"
}
