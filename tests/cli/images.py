"""Has the program read images."""

import json
import subprocess

from program import OSFILTER, WIRE


def run(*arguments, **options):
    command = [OSFILTER, *map(str, arguments)]
    done = subprocess.run(command, text=True, timeout=90, **{"capture_output": True, **options})
    assert done.returncode in (0, 1, 2) and "Sanitizer" not in (done.stderr or ""), done.stderr
    assert "s3cr3t" not in f"{done.stdout}{done.stderr}"
    return done


def read_all(*arguments):
    done = run("image", "-o", "json", *arguments)
    assert done.stdout, done.stderr
    images = json.loads(done.stdout)["images"]
    assert done.returncode == any(image["error"] for image in images), done.stderr
    return images


def result_of(image):
    """Its platforms in a line, or else its error."""
    platforms = ("/".join(filter(None, each.values())) for each in image["platforms"])
    return image["error"] or " ".join(platforms)


def read(*arguments):
    (image,) = read_all(*arguments)
    return result_of(image)


def review_image(webhook, image, timeout="30s"):
    message = json.loads((WIRE / "admission-pod.json").read_text())
    message["request"]["object"]["spec"] = {"containers": [{"name": "c", "image": image}]}
    return webhook.post(f"/mutate?timeout={timeout}", message)["response"]
