"""The comment on a pin, `stale-pin`, and `--fix` lifting it, against a real registry."""

import itertools
import json
import random
import textwrap

import pytest
from images import run

AMD, ARM, S390X = "linux/amd64", "linux/arm64", "linux/s390x"
ARCH = "kubernetes.io/arch"
MARK = "# osfilter: from its images"
PIN = f"{ARCH}: amd64 {MARK}"
ENCODINGS = "8", "16-le", "16-be"
NAMES = itertools.count()


class Repository:
    """Manifests in a folder, and the one image that they run."""

    def __init__(self, registry, folder):
        self.registry, self.folder = registry, folder
        self.name = f"pins/{next(NAMES)}"
        self.image = self.publish(AMD, ARM)
        self.path = folder / "a.yaml"

    def publish(self, *platforms):
        return self.registry.push(self.name, *platforms)

    def pod(self, spec, head=""):
        body = textwrap.indent(f"{spec}containers:\n- image: {self.image}\n", "  ")
        return f"---\nkind: Pod\n{head}spec:\n{body}"

    def run(self, command, *more, platforms=(AMD, ARM), **options):
        listed = [f"--platforms={','.join(platforms)}"] if platforms else []
        return run(command, "--registry-ca", self.registry.ca, *listed, *more, **options)

    def fix(self, text, *flags, **options):
        self.path.write_bytes(text.encode())
        done = self.run("check", "--fix", *flags, self.path, **options)
        return self.path.read_bytes().decode(), done.stdout + done.stderr


@pytest.fixture
def repo(registry, tmp_path):
    (tmp_path / "deploy").mkdir()
    return Repository(registry, tmp_path / "deploy")


def block(*lines):
    return "nodeSelector:\n" + "".join(f"  {line}\n" for line in lines)


def test_a_pin_is_written_found_stale_and_lifted(repo):
    repo.publish(AMD)
    pinned, _ = repo.fix(repo.pod(""))
    assert pinned == repo.pod(block(PIN))
    assert repo.run("check", "--fail-on=warning", repo.path).returncode == 0

    repo.publish(AMD, ARM)
    for given, text in ((repo.path, None), ("-", pinned)):
        done = repo.run("check", given, input=text)
        assert done.returncode == 0
        assert (
            "linux/arm64 nodes can now run its images, but it is still pinned to amd64 "
            f"[stale-pin]\n  take {ARCH} out of spec.nodeSelector\n"
        ) in done.stdout
    report = json.loads(repo.run("check", "-ojson", repo.path).stdout)
    (finding,) = report["workloads"][0]["findings"]
    assert (finding["severity"], finding["platforms"]) == ("warning", [ARM])
    assert finding["message"].endswith(f"; take {ARCH} out of spec.nodeSelector")

    lifted, said = repo.fix(pinned)
    assert lifted == repo.pod("")
    assert "0 warnings, 1 fixed" in said and f"fixed: took {ARCH} out of spec.nodeSelector" in said


def test_pin_neither_marks_nor_lifts(repo):
    done = repo.run("pin", input=repo.pod(block(PIN)))
    assert done.stdout == repo.pod(block(PIN)) and "[stale-pin]" in done.stderr
    repo.publish(AMD)
    assert repo.run("pin", input=repo.pod("")).stdout == repo.pod(block(f"{ARCH}: amd64"))


LIFTED = {
    "moved below": (block("a: b", PIN), block("a: b")),
    "between comments": (block("# one", PIN, "# two", "a: b"), block("# one", "# two", "a: b")),
    "quoted": (block(f"\"{ARCH}\": 'amd64' {MARK}"), ""),
    "reformatted": (block(f"{ARCH}:   amd64 \t {MARK}  "), ""),
    "a comment on the key": (f"nodeSelector:  # mine\n  {PIN}\n", "# mine\n"),
    "flow": (f"nodeSelector: {{{ARCH}: amd64}} {MARK}\n", ""),
    "flow with a comment": (f"nodeSelector: {{ {ARCH}: amd64 }} # mine {MARK}\n", "# mine\n"),
    "first in flow": (f"nodeSelector: {{{ARCH}: amd64, a: b}} {MARK}\n", "nodeSelector: {a: b}\n"),
    "last in flow": (f"nodeSelector: {{a: b, {ARCH}: amd64}} {MARK}\n", "nodeSelector: {a: b}\n"),
    "flow over lines": (
        f"nodeSelector: {{\n  {ARCH}: amd64, {MARK}\n  a: b }}\n",
        "nodeSelector: {\n  a: b }\n",
    ),
}
THE_USERS = {
    "no comment": block(f"{ARCH}: amd64"),
    "words after it": block(f"{PIN}, and for the licence"),
    "words before it": block(f"{ARCH}: amd64 # for the licence {MARK}"),
    "the line above": block(MARK, f"{ARCH}: amd64"),
    "the line below": block(f"{ARCH}: amd64", MARK),
    "another key": block(f"{ARCH}: amd64", f"a: b {MARK}"),
    "the deprecated key": block(f"beta.{PIN}"),
    "a block scalar": block(f"{ARCH}: amd64") + f"hostname: |\n  {PIN}\n",
    "two on a line": f"nodeSelector: {{{ARCH}: amd64, beta.{ARCH}: amd64}} {MARK}\n",
    "no space before it": f"nodeSelector: {{{ARCH}: amd64}}{MARK}\n",
}
BY_HAND = {
    "an anchor in use": block(f"{ARCH}: &a amd64 {MARK}") + "hostname: *a\n",
    "a shared selector": f"nodeSelector: &s\n  {PIN}\n  a: b\noverhead: *s\n",
    "over a merged one": block(f"<<: {{{ARCH}: amd64}}", PIN),
    "alone over a merged selector": "<<: {nodeSelector: {a: b}}\n" + block(PIN),
    "a flow selector left empty": f"nodeSelector: {{ # mine\n  {ARCH}: amd64 }} {MARK}\n",
}


@pytest.mark.parametrize("name", LIFTED)
def test_a_line_that_was_edited_is_still_lifted(repo, name):
    before, after = LIFTED[name]
    assert repo.fix(repo.pod(before))[0] == repo.pod(after)


@pytest.mark.parametrize("name", THE_USERS)
def test_a_line_without_that_very_comment_stays(repo, name):
    text, said = repo.fix(repo.pod(THE_USERS[name]))
    assert text == repo.pod(THE_USERS[name]) and "1 workload checked" in said
    assert "stale-pin" not in said


@pytest.mark.parametrize("name", BY_HAND)
def test_what_cannot_be_cut_out_is_left(repo, name):
    text, said = repo.fix(repo.pod(BY_HAND[name]))
    assert text == repo.pod(BY_HAND[name])
    assert "[stale-pin]" in said and "take it out by hand" in said


@pytest.mark.parametrize(
    ("head", "flag", "words"),
    [
        ("sops: {version: 3}\n", None, "encrypted with sops"),
        ("#@ if a:\n", None, "a template's directives"),
        ("metadata: {labels: {osfilter/skip: ''}}\n", None, "is not judged"),
        ("metadata: {annotations: {osfilter/ignore: stale-pin}}\n", None, "0 warnings"),
        ("", "--ignore=stale-pin", "0 warnings"),
        ("", "--skip-image=*", "is not judged"),
        ("", "--images=false", "0 warnings"),
    ],
)
def test_each_guard_holds(repo, head, flag, words):
    before = repo.pod(block(PIN), head)
    text, said = repo.fix(before, *filter(None, [flag]))
    assert text == before and words in said


def test_nothing_is_lifted_on_an_assumed_list_or_with_an_image_unread(repo):
    before = repo.pod(block(PIN, "kubernetes.io/os: linux"))
    assert repo.fix(before, platforms=())[0] == before
    before += f"  - image: {repo.registry.host}/pins/absent:1\n"
    text, said = repo.fix(before, "--require-images=false")
    assert text == before and "1 image not read" in said and "stale-pin" not in said


@pytest.mark.parametrize(("says", "rules"), [(AMD, []), (ARM, ["image-doubtful"])])
def test_a_single_manifest_lifts_nothing(repo, says, rules):
    repo.registry.put_single(repo.name, "1", says)
    before = repo.pod(block(PIN, "pool: a"))
    text, _ = repo.fix(before)
    (workload,) = json.loads(repo.run("check", "-ojson", repo.path).stdout)["workloads"]
    assert (text, [finding["rule"] for finding in workload["findings"]]) == (before, rules)


def test_a_third_architecture_needs_the_affinity_that_is_advised(repo):
    three = AMD, ARM, S390X
    text, said = repo.fix(repo.pod(block(PIN)), platforms=three)
    assert text == repo.pod(block(PIN)) and "[stale-pin]" in said
    affinity = textwrap.dedent(said.split("  add to spec:\n")[1])
    assert "NotIn, values: [s390x]" in affinity
    assert repo.fix(repo.pod(block(PIN) + affinity), platforms=three)[0] == repo.pod(affinity)


def test_a_pin_follows_images_that_moved(repo):
    repo.publish(ARM)
    text, said = repo.fix(repo.pod(block("a: b", PIN)))
    assert text == repo.pod(block("a: b", PIN.replace("amd64", "arm64")))
    assert "0 errors, 0 warnings, 1 fixed" in said and f"its pin, and added {ARCH}: arm64" in said


def test_a_pin_that_stood_for_the_os_gives_way_to_it(repo):
    before = repo.pod(block(PIN.replace("amd64", "arm64")))
    text, _ = repo.fix(before, platforms=(AMD, ARM, "windows/amd64"))
    assert text == repo.pod(block("kubernetes.io/os: linux"))


def test_later_findings_have_their_new_lines(repo):
    last = repo.pod(block("beta.kubernetes.io/os: linux"))
    text, said = repo.fix(repo.pod(block(PIN)) + last)
    assert text == repo.pod("") + last and "a.yaml:7: warning: " in said


@pytest.mark.parametrize("selector", ["{}", "{a: b}", "{a: b} # mine", "null"])
def test_a_flow_selector_is_marked(repo, selector):
    repo.publish(AMD)
    before = repo.pod(f"nodeSelector: {selector}\n")
    pinned, _ = repo.fix(before)
    repo.publish(AMD, ARM)
    assert pinned.count(f" {MARK}\n") == 1
    assert repo.fix(pinned)[0] == (before if "a: b" in selector else repo.pod(""))


@pytest.mark.parametrize(
    "selector", ["", 'nodeSelector: {\n  a: "b",\n},\n', "nodeSelector: {},\n"]
)
def test_a_pin_in_kyaml_is_marked_and_lifted(repo, selector):
    def pod(selector):
        spec = f'{selector}containers: [{{\n  image: "{repo.image}",\n}}],\n'
        return f'---\n{{\n  kind: "Pod",\n  spec: {{\n{textwrap.indent(spec, "    ")}  }},\n}}\n'

    repo.publish(AMD)
    pinned, _ = repo.fix(pod(selector))
    assert pinned.count(f", {MARK}\n") == 1
    repo.publish(AMD, ARM)
    assert repo.fix(pinned)[0] == pod(selector if "a:" in selector else "")


@pytest.mark.parametrize(("rest", "left"), [("", ""), (" ~", ""), (" # mine", "# mine\n")])
def test_a_selector_that_was_blank_goes_with_its_pin(repo, rest, left):
    """To Kubernetes, a null or empty nodeSelector is the same as none."""
    repo.publish(AMD)
    pinned, _ = repo.fix(repo.pod(f"nodeSelector:{rest}\n"))
    repo.publish(AMD, ARM)
    assert MARK in pinned and repo.fix(pinned)[0] == repo.pod(left)


def test_a_comment_is_found_wherever_a_read_ends(repo):
    """The reader and libyaml take 64 and 16 KiB at a time."""
    pod = repo.pod(block(PIN))
    for end, back in itertools.product((16 << 10, 64 << 10), range(-2, len(MARK) + 30)):
        filler = "#" * (end - back - pod.index(MARK) - 1) + "\n"
        text = pod.replace("kind:", filler + "kind:") + filler
        (repo.folder / f"{end}-{back}.yaml").write_text(text)
    count = len(list(repo.folder.iterdir()))
    assert f"0 errors, {count} warnings" in repo.run("check", repo.folder).stdout


def random_workload(rng, image):
    step = " " * rng.choice([1, 2, 4])

    def mapping(key, members):
        comment = rng.choice(["", "", " ", " # é"])
        rng.shuffle(members)
        return f"{key}:{comment}\n" + textwrap.indent("".join(members), step)

    extras = ["# a comment\n", "\n", "hostname: 'a # b'\n", f"subdomain: |\n  {PIN}\n"]
    spec = [f"containers:\n- image: {image}\n", *rng.sample(extras, rng.randrange(4))]
    if rng.random() < 0.5:
        labels = ["a: b # mine\n", "kubernetes.io/os: linux\n", '"c": "d"\n']
        spec.append(mapping("nodeSelector", rng.sample(labels, rng.randint(1, 3))))
    kind = rng.choice(["Pod", "Deployment", "DaemonSet"])
    body = mapping("spec", spec)
    if kind != "Pod":
        body = mapping("spec", [mapping("template", [body])])
    return f"kind: {kind}\n{body}"


def random_file(rng, image):
    workloads = [random_workload(rng, image) for _ in range(rng.randint(1, 3))]
    if rng.random() < 0.2:
        items = ("-" + textwrap.indent(workload, "  ")[1:] for workload in workloads)
        workloads = ["kind: List\nitems:\n" + "".join(items)]
    text = rng.choice(["", "---\n", "# a\u2028# b\n"]) + "---\n".join(workloads)
    text = text.rstrip("\n") if rng.random() < 0.3 else text
    text = text.replace("\n", rng.choice(["\n", "\n", "\r\n", "\r"]))
    mark, encoding = rng.choice([("", "utf-8"), *(("\ufeff", f"utf-{e}") for e in ENCODINGS)])
    return (mark + text).encode(encoding)


def test_lifting_gives_back_each_file_byte_for_byte(repo):
    rng = random.Random(1)
    files = {repo.folder / f"{i}.yaml": random_file(rng, repo.image) for i in range(300)}
    for path, content in files.items():
        path.write_bytes(content)
    repo.publish(AMD)
    assert repo.run("check", "--fix", repo.folder).returncode == 0
    assert all(path.read_bytes() != content for path, content in files.items())
    repo.publish(AMD, ARM)
    assert repo.run("check", "--fix", "--fail-on=warning", repo.folder).returncode == 0
    for path, content in files.items():
        assert path.read_bytes() == content
