"""`check` and `pin` on trees that the real kubectl and helm render."""

import json
import os
import random
import re
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from rig.objects import ARCH_LABEL
from rig.registry import Registry
from rig.tools import ROOT, as_kubectl_reads, output, run

FAULTS = ROOT / "tests/data/faults"
LINUX = {"kubernetes.io/os": "linux"}
GUESSING = "--images=false", "--default-os=linux"
TWO_ARCHITECTURES = "--platforms=linux/amd64,linux/arm64"
COMPONENT = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
IMAGES = {
    "both": ["linux/amd64", "linux/arm64"],
    "amd64-index": ["linux/amd64"],
    "arm64-index": ["linux/arm64"],
    "windows": ["windows/amd64/10.0.20348.1"],
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def deployment(name, image, spec=""):
    return (
        f"---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {name}\nspec:\n"
        f"  template:\n    spec:\n{spec}      containers:\n      - name: app\n"
        f"        image: {image}\n"
    )


def fix(folder):
    done = run("osfilter", "check", *GUESSING, "--fix", folder)
    return done.stdout + done.stderr


def selector(manifests):
    (workload,) = as_kubectl_reads(manifests)
    return workload["spec"]["template"]["spec"].get("nodeSelector")


def operation(path, value):
    patch = f"- {{op: add, path: /spec/{path}, value: {value}}}"
    return f"patches:\n- target: {{kind: Deployment}}\n  patch: |\n    {patch}\n"


@pytest.fixture
def tree(tmp_path):
    return shutil.copytree(FAULTS / "kustomize-prefix", tmp_path / "a tree")


@pytest.fixture(scope="module")
def registry():
    with Registry() as running:
        for name, platforms in IMAGES.items():
            running.push(name, *platforms)
        yield running


@pytest.fixture
def check(registry, tmp_path):
    flags = f"--registry-mirror=registry.example={registry.url}", f"--registry-ca={registry.ca}"
    homes = {"XDG_CACHE_HOME": str(tmp_path), "DOCKER_CONFIG": str(tmp_path)}
    return lambda *more, stdin="": run("osfilter", "check", *flags, *more, stdin=stdin, **homes)


def use_image(tree, name):
    base = tree / "base/web.yaml"
    base.write_text(re.sub(r"image: .*", f"image: registry.example/{name}:1", base.read_text()))


def replacing(old, new):
    return f"images: [{{name: registry.example/{old}, newName: registry.example/{new}}}]\n"


# ---- What is judged


@pytest.mark.parametrize("given", [".", "prod"])
def test_an_overlay_that_moves_to_an_amd64_image_fails(check, given):
    done = check(TWO_ARCHITECTURES, FAULTS / "overlay" / given)
    assert done.returncode == 1
    assert re.search(r"base/web.yaml:1: error: Deployment web \(built from \S*prod\)", done.stdout)


def test_a_stand_in_that_each_overlay_replaces_is_never_read(tree, check):
    use_image(tree, "stand-in")
    write(tree / "win/kustomization.yaml", "resources: [../base]\n" + replacing("stand-in", "both"))
    assert check(TWO_ARCHITECTURES, tree).returncode == 0

    write(tree / "middle/kustomization.yaml", "resources: [../base]")
    write(
        tree / "top/kustomization.yaml", "resources: [../middle]\n" + replacing("stand-in", "both")
    )
    assert check(TWO_ARCHITECTURES, "--fix", tree).returncode == 0


@pytest.mark.parametrize(("image", "is_pinned"), [("both", False), ("stand-in", True)])
def test_a_base_that_runs_as_it_stands_is_not_pinned_for_its_overlay(
    tmp_path, check, image, is_pinned
):
    tree = tmp_path / "tree"
    write(tree / "base/web.yaml", deployment("web", f"registry.example/{image}:1"))
    write(tree / "base/kustomization.yaml", "resources: [web.yaml]")
    write(
        tree / "prod/kustomization.yaml", "resources: [../base]\n" + replacing(image, "amd64-index")
    )
    assert check(TWO_ARCHITECTURES, "--fix", tree).returncode == (0 if is_pinned else 1)
    assert (ARCH_LABEL in (tree / "base/web.yaml").read_text()) == is_pinned


def test_a_failed_build_does_not_quote_a_secret(tree):
    write(tree / "base/web.yaml", "kind: Secret\nmetadata: {name: a}\ndata: {a: *hunter2}")
    assert "hunter2" in run("kubectl", "kustomize", tree / "win").stderr
    done = run("osfilter", "check", *GUESSING, tree)
    assert done.returncode == 2 and "hunter2" not in done.stdout + done.stderr
    assert f"kubectl kustomize '{tree}/win'" in done.stderr


def test_the_hint_runs_and_keeps_the_flags(tree, tmp_path):
    shutil.rmtree(tree / "win")
    program = os.environ["OSFILTER"]
    said = run(program, "check", *GUESSING, "--fix", tree, PATH=str(tmp_path)).stdout
    done = run("sh", "-c", re.search("check it with: (.*)", said)[1])
    assert done.returncode == 1 and "assumed from --default-os" in done.stdout


def test_staged_files_get_what_the_whole_tree_would(tree):
    (tree / ".git").mkdir()
    (namespace, _) = (FAULTS / "namespace-selector.yaml").read_text().split("---")
    write(tree / "cluster/namespace.yaml", namespace)
    write(tree / "cluster/kustomization.yaml", "resources: [namespace.yaml]")
    write(tree / "win/kustomization.yaml", "namespace: legacy\nresources: [../base]")
    flags = "osfilter", "check", *GUESSING, "--fix", "-ojson"
    staged = output(*flags, "--force-exclude", tree / "base/web.yaml")
    assert "its Namespace legacy" in staged
    (ours,), (whole,) = (json.loads(text)["workloads"] for text in (staged, output(*flags, tree)))
    assert ours | {"built_from": None} == whole | {"built_from": None}


# ---- Charts


@pytest.fixture(params=[3, 4])
def check_chart(request, tmp_path):
    def check(template, about=""):
        chart = tmp_path / "tree/chart"
        write(chart / "Chart.yaml", f"apiVersion: v2\nname: shop\nversion: 1.0.0\n{about}")
        write(chart / "templates/web.yaml", template)
        helm = os.environ["HELM3"] if request.param == 3 else Path(os.environ["K8S_BIN"], "helm")
        program = os.environ["OSFILTER"]
        return run(program, "check", *GUESSING, chart.parent, PATH=str(Path(helm).parent))

    return check


@pytest.mark.parametrize(
    ("image", "about", "status", "words"),
    [
        ("{{ .Chart.Name }}", "", 1, "chart/templates/web.yaml:1: error: Deployment web (built"),
        ('{{ required "hunter2" .Values.a }}', "", 1, "the default values are not enough"),
        ("{{ .Values.hunter2.a }}", "", 1, "the default values are not enough"),
        ("{{ b64enc .Values.hunter2 }}", "", 1, "the default values are not enough"),
        ("{{ hunter2 }}", "", 2, "for the cause, run: helm template"),
        ("a", "dependencies: [{name: a, version: 1.0.0}]", 1, "a dependency is not in charts/"),
        ("a", "kubeVersion: '>=9'", 1, "--kube-version"),
        ("a", "type: library", 2, "found no workload"),
    ],
)
def test_a_chart_is_rendered_or_the_cause_is_told(check_chart, image, about, status, words):
    done = check_chart(deployment("web", image), about)
    said = done.stdout + done.stderr
    assert (done.returncode, words in said, "hunter2" in said) == (status, True, False), said


def test_a_chart_reaches_nothing_outside(check_chart, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        schema = {"$ref": f"http://127.0.0.1:{server.getsockname()[1]}/a.json"}
        write(tmp_path / "tree/chart/values.schema.json", schema)
        done = check_chart(deployment('a{{ getHostByName "localhost" }}', "a"))
        assert "Deployment a (built from" in done.stdout
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

    write(tmp_path / "secret", "hunter2")
    (tmp_path / "tree/chart/link").symlink_to(tmp_path / "secret")
    done = check_chart(deployment('{{ .Files.Get "link" }}', "a"))
    assert "a link leads out" in done.stdout and "hunter2" not in done.stdout


def test_no_render_reads_the_token_in_git(check_chart, tmp_path):
    write(tmp_path / "tree/chart/.git/config", "hunter2")
    done = check_chart(deployment('a{{ .Files.Get ".git/config" }}', "a"))
    assert "chart/templates/web.yaml:1: error: Deployment a (built" in done.stdout, done.stdout

    write(tmp_path / "top/.git/config", "hunter2")
    generator = {"name": "a", "files": ["token=.git/config"]}
    write(tmp_path / "top/kustomization.yaml", {"configMapGenerator": [generator]})
    done = run("osfilter", "check", *GUESSING, tmp_path / "top")
    assert done.returncode == 1 and "names a file in .git" in done.stdout


# ---- --fix


@pytest.mark.parametrize("name", ["kustomize-images", "kustomize-prefix"])
@pytest.mark.parametrize("given", [".", "base", "base/web.yaml"])
def test_the_base_of_a_windows_overlay_is_left_alone(tmp_path, name, given):
    tree = shutil.copytree(FAULTS / name, tmp_path / name)
    write(tree / "linux/kustomization.yaml", "resources: [../base]")
    assert "win uses it, and would not be given the same OS" in fix(tree / given)
    assert (tree / "base/web.yaml").read_text() == (FAULTS / name / "base/web.yaml").read_text()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (operation("replicas", 3) + "nameSuffix: -a\n", "fixed: added"),
        ("images: [{name: nginx, newName: mirror/nginx}]", "fixed: added"),
        ("images: [{name: nginx, newTag: windowsservercore-ltsc2022}]", "the same OS"),
        ("commonLabels: {kubernetes.io/os: windows}", "the same OS"),
        ("components: [../windows]", "the same OS"),
        ("patches: [{path: missing.yaml}]", "is not rendered, as rendering fails"),
    ],
)
def test_an_overlay_is_judged_as_it_is_built(tree, fields, words):
    write(tree / "win/kustomization.yaml", f"resources: [../base]\n{fields}")
    write(
        tree / "windows/kustomization.yaml",
        "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
        + operation("template/spec/os", "{name: windows}"),
    )
    files = sorted(tree.rglob("*"))
    assert words in fix(tree / "base")
    assert sorted(tree.rglob("*")) == files
    built = output("kubectl", "kustomize", tree / "base")
    assert selector(built) == (LINUX if words == "fixed: added" else None)


def test_pin_gives_each_overlay_its_own_answer(tree):
    def pinned(folder):
        built = output("kubectl", "kustomize", tree / folder)
        return selector(output("osfilter", "pin", *GUESSING, stdin=built))

    assert pinned("base") == LINUX
    assert pinned("win") == {"agentpool": "win1"}


@pytest.mark.parametrize(
    ("image", "written"), [("amd64-index", {ARCH_LABEL: "amd64"}), ("both", None), ("unread", None)]
)
def test_a_base_gets_an_architecture_only_if_each_overlay_needs_it(tree, check, image, written):
    use_image(tree, "amd64-index")
    write(
        tree / "win/kustomization.yaml", "resources: [../base]\n" + replacing("amd64-index", image)
    )
    said = check(TWO_ARCHITECTURES, "--fix", tree / "base").stdout
    assert selector(output("kubectl", "kustomize", tree / "base")) == written
    assert ("win uses it, and" in said) == (written is None)


def patched(*operations):
    patch = json.dumps(json.dumps(operations))
    return f"patches: [{{target: {{name: web}}, patch: {patch}}}]\n"


PIN_PATH = "/spec/template/spec/nodeSelector/kubernetes.io~1arch"


@pytest.mark.parametrize(
    ("fields", "is_lifted", "words"),
    [
        ("", True, "fixed: took"),
        (replacing("both", "amd64-index"), False, "other uses it too, and may still need it"),
        (replacing("both", "absent"), False, "other uses it too, and may still need it"),
        ("commonAnnotations: {osfilter/ignore: stale-pin}", False, "other uses it too"),
        (patched({"op": "add", "path": PIN_PATH, "value": "arm64"}), False, "without the pin"),
        (patched({"op": "remove", "path": PIN_PATH}), False, "without the pin"),
        (
            patched({"op": "add", "path": os.path.dirname(PIN_PATH), "value": {"pool": "a"}}),
            True,
            "fixed: took",
        ),
    ],
)
def test_a_base_loses_its_pin_only_if_no_overlay_needs_it(
    tmp_path, check, fields, is_lifted, words
):
    def base(pin):
        return deployment("web", "registry.example/both:1", pin)

    pin = f"      nodeSelector:\n        {ARCH_LABEL}: amd64 # osfilter: from its images\n"
    tree = tmp_path / "tree"
    write(tree / ".git/config", "")
    write(tree / "base/web.yaml", base(pin) + deployment("old", "registry.example/amd64-index:1"))
    write(tree / "base/kustomization.yaml", "resources: [web.yaml]")
    write(tree / "prod/kustomization.yaml", "resources: [../base]")
    write(tree / "other/kustomization.yaml", "resources: [../base]\n" + fields)
    assert "[stale-pin]" in check(TWO_ARCHITECTURES, tree / "prod").stdout

    assert words in check(TWO_ARCHITECTURES, "--fix", tree / "base").stdout
    after = (tree / "base/web.yaml").read_text()
    assert after.startswith(base("" if is_lifted else pin))
    # A pin that is held keeps no other workload from getting its own.
    assert after.endswith(deployment("old", "registry.example/amd64-index:1", pin)) == (
        words != "without the pin"
    )


def test_an_overlay_may_move_a_base_to_a_namespace_that_selects_nodes(tree):
    (namespace, _) = (FAULTS / "namespace-selector.yaml").read_text().split("---")
    write(tree / "win/namespace.yaml", namespace)
    write(
        tree / "win/kustomization.yaml", "namespace: legacy\nresources: [namespace.yaml, ../base]"
    )
    assert "would not be given the same OS" in fix(tree / "base")


def test_a_patch_that_discards_the_fix_leaves_the_finding(tree, check):
    use_image(tree, "amd64-index")
    patch = operation("template/spec/nodeSelector", "{pool: a}")
    write(tree / "win/kustomization.yaml", f"resources: [../base]\n{patch}")
    done = check(TWO_ARCHITECTURES, "--fix", tree)
    assert done.returncode == 1 and "but a patch replaces that" in done.stdout


def test_a_fix_that_would_spread_to_another_workload_is_taken_back(tree, check):
    spec = "      nodeSelector: {pool: a}\n"
    base = "".join(
        deployment(name, f"registry.example/{name}:1", spec) for name in ("amd64-index", "both")
    )
    field = "spec.template.spec.nodeSelector"
    copy = {
        "source": {"name": "amd64-index", "fieldPath": field},
        "targets": [{"select": {"name": "both"}, "fieldPaths": [field]}],
    }
    write(tree / "base/web.yaml", base)
    write(tree / "win/kustomization.yaml", {"resources": ["../base"], "replacements": [copy]})
    assert "changes in more than that" in check(TWO_ARCHITECTURES, "--fix", tree).stdout
    assert (tree / "base/web.yaml").read_text() == base


def test_a_key_that_is_written_twice_stops_the_fix(tree):
    base = deployment("web", "a", "      nodeSelector: {kubernetes.io/os: windows}\n" + " " * 6)
    base = base.replace(" " * 12, "      nodeSelector: {}\n      ")
    write(tree / "base/web.yaml", base)
    assert "fixed" not in fix(tree / "base")
    assert (tree / "base/web.yaml").read_text() == base


# ---- Random trees


def random_changes(chance):
    def image():
        return f"registry.example/{chance.choice(list(IMAGES))}"

    def patch(value):
        step = {"op": "add", "path": "/spec/template/spec/nodeSelector", "value": value}
        target = {"kind": "Deployment", "name": f".*{chance.choice(['web', 'job'])}.*"}
        return [{"target": target, "patch": json.dumps([step])}]

    changes = {
        "images": [{"name": image(), "newName": image()}],
        "patches": patch(chance.choice([LINUX, {ARCH_LABEL: "arm64"}, {"pool": "a"}])),
        "namespace": chance.choice(["dev", "prod"]),
        "nameSuffix": chance.choice(["-a", "-web"]),
    }
    odds = {"images": 0.6, "patches": 0.15}
    return {key: value for key, value in changes.items() if chance.random() < odds.get(key, 0.3)}


def random_tree(chance, tree):
    """Returns its overlays, and those of them and of its bases that no other includes."""
    bases, overlays, included = ["base-0", "base-1"], [], set()
    for base in bases:
        for file, names in {"a.yaml": ["web", "web-api"], "b.yaml": ["job"]}.items():
            images = [f"registry.example/{chance.choice(list(IMAGES))}:1" for _ in names]
            text = "".join(map(deployment, [f"{name}-{base}" for name in names], images))
            write(tree / base / file, text)
        write(tree / base / "kustomization.yaml", {"resources": ["a.yaml", "b.yaml"]})
    write(tree / "part/kustomization.yaml", COMPONENT | {"labels": []} | random_changes(chance))
    for index in range(chance.randint(2, 4)):
        used = chance.choice([bases, *([one] for one in bases + overlays)])
        fields = {"resources": [f"../{one}" for one in used]} | random_changes(chance)
        if chance.random() < 0.3:
            fields["components"] = ["../part"]
        write(tree / f"overlay-{index}/kustomization.yaml", fields)
        overlays.append(f"overlay-{index}")
        included.update(used)
    return overlays, [one for one in bases + overlays if one not in included]


def verdicts(workloads):
    keys = "kind", "namespace", "name", "platforms", "images", "findings"
    return sorted(json.dumps([one[key] for key in keys]) for one in workloads)


def test_a_tree_has_the_findings_of_its_overlays_and_a_fix_harms_none(tmp_path, check):
    def judged(*operands, stdin=""):
        platforms = "--platforms=linux/amd64,linux/arm64,windows/amd64"
        done = check(platforms, "-ojson", *operands, stdin=stdin)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)["workloads"]

    def piped(tree, folders):
        return {
            one: judged("-", stdin=output("kubectl", "kustomize", tree / one)) for one in folders
        }

    def assert_alike(tree, report, tops, results):
        assert {one["built_from"] for one in report} == {str(tree / top) for top in tops}
        for top in tops:
            ours = [one for one in report if one["built_from"] == str(tree / top)]
            assert verdicts(ours) == verdicts(results[top]), tree / top
        for one in report:
            lines = Path(one["file"]).read_text().splitlines()
            assert lines[one["line"] + 2].split()[-1] in one["name"]

    def attempt(seed):
        tree = tmp_path / f"seed-{seed}"
        overlays, tops = random_tree(random.Random(seed), tree)
        before = piped(tree, {*overlays, *tops})
        assert_alike(tree, judged(tree), tops, before)
        report = judged("--fix", tree)
        after = piped(tree, before)
        assert_alike(tree, report, tops, after)
        for folder, workloads in before.items():
            for old, new in zip(workloads, after[folder], strict=True):
                assert set(old["platforms"]) <= set(new["platforms"]), (tree / folder, old["name"])
        return " ".join(note for one in report for note in one["notes"])

    with ThreadPoolExecutor(2) as pool:
        notes = " ".join(pool.map(attempt, range(int(os.environ.get("TREES", "6")))))
    assert "fixed: added" in notes and "would not be given the same" in notes
