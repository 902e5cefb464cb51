"""Each binding has all that osfilter.h declares, and declares it alike."""

import json
import re

import pytest
from users import ROOT, run

BINDINGS = ROOT / "plugin/bindings"
HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "include/osfilter.h").read_text(), flags=re.S)


def declaration(text):
    """The name, the type, and the length if it is an array."""
    kind, name, length = re.fullmatch(r"(.*?)(\w+)(?:\[(\d+)\])?", text.strip(), re.S).groups()
    return name, kind.strip(), length


CONSTANTS = dict(re.findall(r"\b(OSFILTER_\w+) (?:= )?(\d+)", HEADER))
ALIASES = {name: kind for kind, name in re.findall(r"typedef (\w+_t) (\w+);", HEADER)}
STRUCTS = {
    name: [declaration(field) for field in fields.split(";")[:-1]]
    for name, fields in re.findall(r"typedef struct (\w+) \{(.*?)\}", HEADER, re.S)
}
FUNCTIONS = {
    name: (result.strip(), [declaration(one) for one in taken.split(",") if one != "void"])
    for result, name, taken in re.findall(
        r"^([\w *]+?)(osfilter_\w+)\((.*?)\);", HEADER, re.M | re.S
    )
}


def code(pattern, unless):
    paths = [path for path in BINDINGS.glob(pattern) if not path.name.endswith(unless)]
    return re.sub(r"(//|# ).*", "", "".join(path.read_text() for path in paths))


def test_the_header_is_read_whole():
    exported = re.findall(r"(osfilter_\w+);", (ROOT / "plugin/lib/osfilter.map").read_text())
    assert set(FUNCTIONS) == set(exported)
    assert set(CONSTANTS) == set(re.findall(r"OSFILTER_\w+", HEADER)) - {"OSFILTER_H"}
    assert len(STRUCTS) == HEADER.count("{") - HEADER.count("enum {") - 1


@pytest.mark.parametrize(
    ("source", "use"),
    [
        (code("python/osfilter/*.py", unless=()), r"lib\.{}\b"),
        (code("go/*.go", unless="_test.go"), r"\b{}\("),
        (code("rust/src/*.rs", unless="sys.rs"), r"sys::{}\b"),
    ],
    ids=["python", "go", "rust"],
)
def test_every_function_is_called(source, use):
    assert [name for name in FUNCTIONS if not re.search(use.format(name), source)] == []


def test_go_has_every_constant():
    source = code("go/*.go", unless="_test.go")
    version = "{OSFILTER_ABI_MAJOR}, {OSFILTER_ABI_MINOR}".format(**CONSTANTS)
    assert f"const abiMajor, abiMinor = {version}\n" in source
    lacking = set(CONSTANTS) - set(re.findall(r"C\.(OSFILTER_\w+)", source))
    assert lacking == {"OSFILTER_ABI_MAJOR", "OSFILTER_ABI_MINOR"}


def in_rust(name, kind, length=None):
    base = kind.replace("const", "").strip(" *")
    base = {"char": "c_char", "size_t": "usize"}.get(base, base)
    base = re.sub(r"^(?:(u)|(i))(?:int|nt)(\d+)_t$", r"\1\2\3", base)
    kind = ("*const " if "const" in kind else "*mut ") * kind.count("*") + base
    return f"{name} [{kind}; {length}]" if length else f"{name} {kind}"


def test_rust_declares_what_the_header_does():
    def squeezed(text):
        return re.sub(r",(?=[)}])", "", re.sub(r"\s|:|\bpub\b", "", text))

    def listed(declarations):
        return ",".join(in_rust(*one) for one in declarations)

    wanted = [f"type {in_rust(name + ' =', kind)};" for name, kind in ALIASES.items()]
    wanted += [f"#[repr(C)] struct {name} {{{listed(own)}}}" for name, own in STRUCTS.items()]
    for name, (result, taken) in FUNCTIONS.items():
        wanted.append(
            f"fn {name}({listed(taken)}) {'' if result == 'void' else in_rust('->', result)};"
        )
    source = (BINDINGS / "rust/src/sys.rs").read_text()
    assert [one for one in wanted if squeezed(one) not in squeezed(source)] == []
    assert dict(re.findall(r"const (\w+): \w+ = (\d+);", source)) == CONSTANTS
    assert set(re.findall(r"sys::(OSFILTER_\w+)", code("rust/src/*.rs", ()))) == set(CONSTANTS)


DESCRIBE_CTYPES = """
import ctypes, json, osfilter
from osfilter import _abi

def shape(kind):
    if kind is None:
        return "void"
    if issubclass(kind, ctypes.Array):
        return f"char[{kind._length_}]"
    if issubclass(kind, (ctypes._Pointer, ctypes.c_void_p, ctypes.c_char_p)):
        return "*"
    if issubclass(kind, ctypes.Structure):
        return "osfilter_" + kind.__name__.lower()
    return ("int" if kind(-1).value < 0 else "uint") + f"{8 * ctypes.sizeof(kind)}_t"

constants = {name: value for name, value in vars(_abi).items() if type(value) is int}
constants |= {"ERROR_" + status.name: status for status in osfilter.Status}
constants |= osfilter.Verdict.__members__
print(json.dumps({
    "size_t": shape(ctypes.c_size_t),
    "constants": {"OSFILTER_" + name: str(int(value)) for name, value in constants.items()},
    "functions": {name: list(map(shape, kinds)) for name, kinds in _abi.SIGNATURES.items()},
    "structs": {
        struct.__name__: [[name, shape(kind)] for name, kind in struct._fields_]
        for struct in ctypes.Structure.__subclasses__() if struct.__module__ == _abi.__name__
    },
}))
"""


def test_python_declares_what_the_header_does(python):
    found = json.loads(run(python, "-c", DESCRIBE_CTYPES))

    def shape(kind, length=None):
        if length:
            return f"{kind}[{length}]"
        return "*" if "*" in kind else {**ALIASES, "size_t": found["size_t"]}.get(kind, kind)

    assert found["constants"] == CONSTANTS
    assert found["functions"] == {
        name: [shape(result), *(shape(kind) for _, kind, _ in taken)]
        for name, (result, taken) in FUNCTIONS.items()
    }
    assert found["structs"] == {
        name.title().replace("_", "").removeprefix("Osfilter"): [
            [field, shape(kind, length)] for field, kind, length in fields
        ]
        for name, fields in STRUCTS.items()
    }
