# shellcheck shell=bash
# build the container images; --push REPOSITORY, --kubernetes VERSION, --scheduler-arch LIST

# shellcheck source=.dev/lib/images.sh
source .dev/lib/images.sh

while (($# > 0)); do
    read_image_flag "$1" "${2:-}" || die "usage: ./dev image $image_usage"
    shift 2
done

need_image_tools
install_needs
make_work_folder
build_images
[[ -z $repository ]] || push_images
