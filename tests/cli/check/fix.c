#include <linux/capability.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "common/buffer.h"
#include "harness.h"

#define HEAD "kind: Pod\nspec:\n"
#define TAIL "  containers:\n  - image: app\n"
#define PIN(os) "  nodeSelector:\n    kubernetes.io/os: " os "\n"

/* What stands between « and » is what --fix adds. */
static const struct {
    const char *name;
    const char *marked;
} edits[] = {
    { "a known OS", HEAD "«" PIN("windows") "»  os: {name: windows}\n" TAIL },
    { "a guess", HEAD "«" PIN("linux") "»" TAIL },
    { "comments stay with their keys",
      "kind: Pod\nspec: # the pod\n«" PIN("linux") "»\n  # the containers\n" TAIL },
    { "a selector is joined", HEAD TAIL
      "  nodeSelector:\n«     kubernetes.io/os: linux\n»     kubernetes.io/arch: amd64\n" },
    { "an empty selector is filled",
      HEAD "  nodeSelector: # none\n«    kubernetes.io/os: linux\n»" TAIL },
    { "the last line has no end", HEAD TAIL "  nodeSelector:«\n    kubernetes.io/os: linux»" },
    { "CRLF and a byte-order mark",
      "\xEF\xBB\xBFspec:\r\n«  nodeSelector:\r\n    kubernetes.io/os: linux\r\n»"
      "  containers: [{image: é}]\r\nkind: Pod\r\n" },
    { "the file's own indentation",
      "kind: Job\nspec:\n    template:\n        spec:\n«            nodeSelector:\n"
      "                kubernetes.io/os: linux\n»            containers:\n            - image: "
      "a\n" },
    { "a list's item", "kind: PodList\nitems:\n- spec:\n«    nodeSelector:\n"
                       "      kubernetes.io/os: linux\n»    containers: [{image: a}]\n" },
    { "only the documents that need it", HEAD "«" PIN("linux") "»" TAIL "---\n" HEAD PIN("windows")
                                             TAIL "---\n" HEAD "«" PIN("linux") "»" TAIL },
    { "anchors elsewhere",
      "metadata: {labels: &l {a: b}, annotations: *l}\n" HEAD "«" PIN("linux") "»" TAIL },
    { "an anchor that nothing uses", "kind: Pod\nspec: &s\n«" PIN("linux") "»" TAIL },
    { "a merge key without a selector", "base: &s\n" TAIL HEAD "«" PIN("linux") "»  <<: *s\n" },
    { "a spec in flow style",
      "kind: Pod\nspec: {«nodeSelector: {kubernetes.io/os: linux}, »containers: [{image: a}]}" },
    { "a selector in flow style",
      HEAD "  nodeSelector: {«kubernetes.io/os: linux, »kubernetes.io/arch: amd64}\n" TAIL },
    { "JSON that is read as YAML stays JSON",
      "\xEF\xBB\xBF--- {\"kind\": \"Pod\", \"é\": 1, \"spec\": {«\"nodeSelector\": "
      "{\"kubernetes.io/os\": \"linux\"}, »"
      "\"containers\": [{\"image\": \"a\"}]}}" },
    { "no guess, no edit", HEAD "  containers:\n  - image: nanoserver\n" },
    { "a silenced rule, no edit",
      "metadata: {annotations: {osfilter/ignore: os-unpinned}}\n" HEAD TAIL },
};

static const char *unmarked(const char *marked, bool with_additions)
{
    struct buffer out = { 0 };
    for (bool is_added = false; *marked;) {
        if (text_starts_with(text_of(marked), is_added ? "»" : "«")) {
            is_added = !is_added;
            marked += strlen("«");
        } else {
            buffer_append(&out, marked++, !is_added || with_additions);
        }
    }
    buffer_string(&out);
    return lasting(out.data);
}

static const struct run *fix(const char *path)
{
    return CHECK_JSON(NULL, "--fix", "--default-os", "linux", path);
}

START_TEST(lines_are_added_and_no_other_byte_changes)
{
    const char *name = edits[_i].name;
    const struct run *run = fix(write_file("a.yaml", unmarked(edits[_i].marked, false)));
    assert_same(name, lasting(read_file("a.yaml", NULL)), unmarked(edits[_i].marked, true));
    assert_number(name, run->status, 0);

    const char *verdicts = verdicts_of(run), *lines = each_workload(run, "line");
    run = CHECK_JSON(NULL, "--default-os", "linux", "a.yaml");
    assert_same("the report is of the new file", verdicts, verdicts_of(run));
    assert_same("and so are its lines", lines, each_workload(run, "line"));
}
END_TEST

static const struct {
    const char *input;
    const char *reason;
} refusals[] = {
    { HEAD TAIL "---\n" HEAD TAIL "sops: {}\n", "sops" },
    { "#@overlay/match by=overlay.all\n---\n" HEAD TAIL, "directives" },
    { HEAD "  # {{- if .Values.a }}\n" TAIL, "directives" },
    { HEAD "  nodeSelector: {kubernetes.io/os: windows}\n  nodeSelector:\n" TAIL, "written twice" },
    { HEAD "  nodeSelector:\n    kubernetes.io/os:\n" TAIL, "empty OS label" },
    { "kind: Pod\nspec: &s\n" TAIL "copy: *s\n", "anchors" },
    { "base: &s\n" TAIL "kind: Pod\nspec: *s\n", "anchors" },
    { "base: &s\n  nodeSelector: {}\n" TAIL HEAD "  <<: *s\n", "anchors" },
    { "base: &s {}\n" HEAD "  nodeSelector: *s\n" TAIL, "anchors" },
    { "kind: PodTemplate\ntemplate: &t\n spec:\n" TAIL "copy: *t\n", "anchors" },
    { HEAD "  nodeselector: {kubernetes.io/os: windows}\n" TAIL, "mis-cased" },
    { "{\"kind\":\"Pod\",\"spec\":{\"containers\":[{\"image\":\"a\"}]}}", "JSON" },
    { "\xEF\xBB\xBF{\"kind\":\"Pod\",\"spec\":{\"containers\":[{\"image\":\"a\"}]}}", "JSON" },
    { HEAD TAIL "---\na: [\n", "cannot be read" },
};

START_TEST(an_unsafe_edit_is_named_and_not_made)
{
    const char *input = refusals[_i].input;
    const struct run *run = fix(write_file("a.yaml", input));
    assert_contains(input, each_workload(run, "notes"), refusals[_i].reason);
    assert_contains(input, verdicts_of(run), "error os-unpinned");
    assert_same("the file", lasting(read_file("a.yaml", NULL)), input);
}
END_TEST

static const char *write_utf16(const char *path, const char *ascii, bool is_big_endian)
{
    struct buffer out = { 0 };
    buffer_puts(&out, is_big_endian ? "\xFE\xFF" : "\xFF\xFE");
    for (; *ascii; ascii++) {
        char unit[2] = { 0 };
        unit[is_big_endian] = *ascii;
        buffer_append(&out, unit, sizeof unit);
    }
    return write_bytes(path, lasting(out.data), out.len);
}

START_TEST(utf16_stays_utf16)
{
    size_t len, expected_len;
    assert_number("status", fix(write_utf16("a.yaml", HEAD TAIL, _i))->status, 0);
    const char *found = lasting(read_file("a.yaml", &len));
    const char *expected =
        lasting(read_file(write_utf16("b.yaml", HEAD PIN("linux") TAIL, _i), &expected_len));
    ck_assert(text_equal((struct text){ found, len }, (struct text){ expected, expected_len }));
}
END_TEST

START_TEST(the_mode_and_a_link_are_kept)
{
    struct stat status;
    ck_assert(chmod(write_file("real/a.yaml", HEAD TAIL), 0640) == 0);
    ck_assert(symlink("real/a.yaml", "link.yaml") == 0);
    assert_number("status", fix("link.yaml")->status, 0);
    assert_same("the file", lasting(read_file("real/a.yaml", NULL)), HEAD PIN("linux") TAIL);
    ck_assert(lstat("link.yaml", &status) == 0 && S_ISLNK(status.st_mode));
    ck_assert(stat("real/a.yaml", &status) == 0 && (status.st_mode & ALLPERMS) == 0640);
    ck_assert_msg(unlink("real/a.yaml") == 0 && rmdir("real") == 0, "a temporary file was left");
}
END_TEST

START_TEST(a_hard_link_is_not_split)
{
    ck_assert(link(write_file("a.yaml", HEAD TAIL), "b.txt") == 0);
    assert_contains("the note", fix("a.yaml")->out, "another hard link");
    assert_same("the file", lasting(read_file("a.yaml", NULL)), HEAD TAIL);
}
END_TEST

/* As the kernel stores u::rw, u:1234:rw, g::r, m::rw, o::-. */
static const char acl[] = "\2\0\0\0"
                          "\1\0\6\0\377\377\377\377"
                          "\2\0\6\0\322\4\0\0"
                          "\4\0\4\0\377\377\377\377"
                          "\20\0\6\0\377\377\377\377"
                          "\40\0\0\0\377\377\377\377";

/* On a file system without ACLs, both files are without one before and after. */
START_TEST(an_acl_is_kept_and_none_is_gained)
{
    static const char name[] = "system.posix_acl_access";

    char before[128], after[128];
    setxattr(write_file("a.yaml", HEAD TAIL), name, acl, sizeof acl - 1, 0);
    write_file("b.yaml", HEAD TAIL);
    setxattr(".", "system.posix_acl_default", acl, sizeof acl - 1, 0);
    ssize_t len = getxattr("a.yaml", name, before, sizeof before);

    assert_number("status", fix(".")->status, 0);
    assert_number("the ACL", getxattr("a.yaml", name, after, sizeof after), len);
    ck_assert(len < 0 || memcmp(before, after, (size_t)len) == 0);
    assert_number("the folder's ACL", getxattr("b.yaml", name, after, sizeof after), -1);
}
END_TEST

/* Only root can make another user's file. It then runs the program with and without the right to
 * give files away, which is what a member of the file's group lacks. */
START_TEST(another_users_file_stays_theirs)
{
    bool is_foreign = chown(write_file("a.yaml", HEAD TAIL), 1234, 1234) == 0;
    bool is_member = _i == 1 && is_foreign && prctl(PR_CAPBSET_DROP, CAP_CHOWN) == 0;
    struct stat before, after;
    ck_assert(chmod("a.yaml", 0660) == 0 && stat("a.yaml", &before) == 0);
    assert_contains("the note", fix("a.yaml")->out,
                    is_member ? "its owner and group" : "fixed: added");
    ck_assert(stat("a.yaml", &after) == 0);
    ck_assert(after.st_uid == before.st_uid && after.st_gid == before.st_gid &&
              after.st_mode == before.st_mode);
}
END_TEST

/* The limit on a file's size stops the write half way, as a full disk would. */
START_TEST(a_write_that_is_cut_short_leaves_nothing)
{
    const char *input = formatted(HEAD TAIL "# %s\n", repeated("a", 1 << 20));
    write_file("folder/a.yaml", input);
    signal(SIGXFSZ, SIG_IGN);
    ck_assert(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 1 << 19, 1 << 19 }) == 0);
    const struct run *run = fix("folder");
    assert_number(run->err, run->status, 2);
    assert_contains("the complaint", run->err, "a.yaml: cannot fix it: File too large");
    ck_assert(strcmp(lasting(read_file("folder/a.yaml", NULL)), input) == 0);
    ck_assert_msg(unlink("folder/a.yaml") == 0 && rmdir("folder") == 0,
                  "a temporary file was left");
}
END_TEST

START_TEST(standard_input_cannot_be_fixed)
{
    const struct run *run = RUN(BLOCK_POD, "check", "--fix", "-");
    assert_number(run->err, run->status, 1);
    assert_contains("the note", run->out, "it is a stream");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, lines_are_added_and_no_other_byte_changes, edits);
    ADD_ROWS(tests, an_unsafe_edit_is_named_and_not_made, refusals);
    tcase_add_loop_test(tests, utf16_stays_utf16, 0, 2);
    tcase_add_test(tests, the_mode_and_a_link_are_kept);
    tcase_add_test(tests, a_hard_link_is_not_split);
    tcase_add_test(tests, an_acl_is_kept_and_none_is_gained);
    tcase_add_loop_test(tests, another_users_file_stays_theirs, 0, 2);
    tcase_add_test(tests, a_write_that_is_cut_short_leaves_nothing);
    tcase_add_test(tests, standard_input_cannot_be_fixed);
}
