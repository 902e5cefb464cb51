import json
from pathlib import Path

DATA = Path(__file__).parents[4] / "tests/data"
ROWS = [
    json.loads(line)
    for path in sorted(DATA.glob("cases/*.jsonl"))
    for line in path.read_text().splitlines()
]
CASES = [row for row in ROWS if "node" in row and "verdict" in row]
IMAGE_CASES = [row for row in ROWS if "platforms" in row]

WINDOWS_POD = {"spec": {"os": {"name": "windows"}}}


def node(name, system):
    return {"metadata": {"name": name}, "status": {"nodeInfo": {"operatingSystem": system}}}


def recorded(name):
    return (DATA / "wire" / f"{name}.json").read_bytes()


def options_of(case):
    return {key: case[key] for key in ("default_os", "neutral_labels") if key in case}
