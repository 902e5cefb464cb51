#include "cli/nodes/os_image.h"

const char *linux_distribution(struct text os_image)
{
    /* The first match counts, so a name stands before those that it starts with. */
    static const struct {
        const char *start;
        const char *id;
    } images[] = {
        { "Alibaba Cloud Linux", "alinux" },
        { "AlmaLinux", "almalinux" },
        { "Alpine Linux", "alpine" },
        { "Amazon Linux", "amzn" },
        { "Arch Linux", "arch" },
        { "Azure Linux", "azurelinux" },
        { "Bottlerocket", "bottlerocket" },
        { "Buildroot", "buildroot" },
        { "CBL-Mariner", "mariner" },
        { "CentOS", "centos" },
        { "Container Linux by CoreOS", "coreos" },
        { "Container-Optimized OS", "cos" },
        { "Debian", "debian" },
        { "Fedora CoreOS", "fedora-coreos" },
        { "Fedora", "fedora" },
        { "Flatcar", "flatcar" },
        { "Garden Linux", "gardenlinux" },
        { "K3s", "k3s" },
        { "Microsoft Azure Linux", "azurelinux" },
        { "NixOS", "nixos" },
        { "openSUSE", "opensuse" },
        { "Oracle Linux", "ol" },
        { "Raspbian", "raspbian" },
        { "Red Hat Enterprise Linux CoreOS", "rhcos" },
        { "Red Hat Enterprise Linux", "rhel" },
        { "Rocky Linux", "rocky" },
        { "SUSE Linux Enterprise Micro", "sle-micro" },
        { "SUSE Linux Enterprise", "sles" },
        { "Talos", "talos" },
        { "Ubuntu", "ubuntu" },
        { "VMware Photon OS", "photon" },
    };

    for (size_t i = 0; i < COUNT_OF(images); i++) {
        struct text start = text_of(images[i].start);
        if (os_image.len >= start.len &&
            text_equal_any_case((struct text){ os_image.data, start.len }, start) &&
            (os_image.len == start.len || !ascii_is_alnum(os_image.data[start.len])))
            return images[i].id;
    }
    return NULL;
}

static char char_at(struct text text, size_t index)
{
    return (char)(index < text.len ? text.data[index] : '\0');
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

struct text linux_version(struct text os_image)
{
    for (size_t at = 0; at < os_image.len; at++) {
        if (at > 0 && !is_one_of(os_image.data[at - 1], WHITE_SPACE))
            continue;
        size_t start = at;
        while (is_one_of(char_at(os_image, start), "(["))
            start++;
        start += char_at(os_image, start) == 'v';
        if (!ascii_is_digit(char_at(os_image, start)))
            continue;
        size_t end = start;
        while (end < os_image.len && !is_one_of(os_image.data[end], WHITE_SPACE) &&
               !is_one_of(os_image.data[end], "()[]"))
            end++;
        return (struct text){ os_image.data + start, end - start };
    }
    return (struct text){ 0 };
}

static size_t skip_digits(struct text text, size_t at)
{
    while (ascii_is_digit(char_at(text, at)))
        at++;
    return at;
}

static bool at_next_number(struct text text, size_t at)
{
    return char_at(text, at) == '.' && ascii_is_digit(char_at(text, at + 1));
}

struct text windows_image_build(struct text os_image)
{
    static const struct {
        const char *release;
        const char *build;
    } releases[] = {
        { "Server 2016", "10.0.14393" },
        { "Server 2019", "10.0.17763" },
        { "Server 2022", "10.0.20348" },
        { "Server 2025", "10.0.26100" },
    };

    for (size_t i = 0; i < COUNT_OF(releases); i++)
        if (text_contains_any_case(os_image, releases[i].release))
            return text_of(releases[i].build);
    return windows_build(os_image);
}

/* The digits at *at without leading zeros, so that 0 and no number are alike. */
static struct text take_number(struct text version, size_t *at)
{
    while (char_at(version, *at) == '0')
        ++*at;
    size_t start = *at;
    *at = skip_digits(version, start);
    return (struct text){ version.data + start, *at - start };
}

bool versions_equal(struct text a, struct text b)
{
    if (a.len == 0 || b.len == 0)
        return false;
    size_t i = a.data[0] == 'v', j = b.data[0] == 'v';
    while (text_equal(take_number(a, &i), take_number(b, &j))) {
        bool a_goes_on = at_next_number(a, i), b_goes_on = at_next_number(b, j);
        if (!a_goes_on && !b_goes_on)
            return text_equal((struct text){ a.data + i, a.len - i },
                              (struct text){ b.data + j, b.len - j });
        i += a_goes_on;
        j += b_goes_on;
    }
    return false;
}
