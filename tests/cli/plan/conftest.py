import json

import pytest
from images import run
from rig.registry import Registry

AMD, ARM = "linux/amd64", "linux/arm64"


@pytest.fixture(scope="session")
def plan_registry():
    """Images are named for what they are. The host r.example is mirrored here."""
    with Registry(uses_tls=False) as registry:
        for name in ("old-a", "old-b", "old-c", "sidecar", "agent"):
            registry.push(name, AMD)
        registry.push("both", AMD, ARM)
        registry.push("fallback", AMD, "linux/arm/v7")
        registry.push("multi-os", AMD, "windows/amd64/10.0.20348.1")
        registry.push("w2019", "windows/amd64/10.0.17763.1")
        registry.push("w2022", "windows/amd64/10.0.20348.1")
        registry.put_single("single", "1", AMD)
        yield registry


class Planner:
    def __init__(self, folder, url):
        self.folder, self.mirror = folder, f"--registry-mirror=r.example={url}"

    def run(self, objects, *flags, to=ARM):
        items = {"apiVersion": "v1", "kind": "List", "items": objects}
        (self.folder / "objects.json").write_text(json.dumps(items, indent=1))
        return run("plan", self.mirror, "--to", to, *flags, "objects.json", cwd=self.folder)

    def report(self, objects, *flags, status=0, **keywords):
        done = self.run(objects, "-o", "json", *flags, **keywords)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    def workloads(self, *arguments, **keywords):
        return {each["name"]: each for each in self.report(*arguments, **keywords)["workloads"]}


@pytest.fixture
def planner(tmp_path, plan_registry):
    return Planner(tmp_path, plan_registry.url)
