"""Each binding has all that osfilter.h declares, and lays it out as the C compiler does."""

import re
import runpy
import sys

import pytest
from users import ROOT, run

BINDINGS = ROOT / "plugin/bindings"
sys.path.append(str(BINDINGS))
import generate  # noqa: E402

TEXT = generate.HEADER.read_text()
HEADER = generate.read_header(TEXT)
FUNCTIONS = [function.name for function in HEADER.functions]
FIELDS = [(struct, field.name) for struct, own in HEADER.structs.items() for field in own]


def code(pattern, unless):
    paths = [path for path in BINDINGS.glob(pattern) if not path.name.endswith(unless)]
    return re.sub(r"(//|# ).*", "", "".join(path.read_text() for path in paths))


PYTHON = code("python/osfilter/*.py", unless="_header.py")
GO = code("go/*.go", unless="_test.go")
RUST = code("rust/src/*.rs", unless="sys.rs")


def test_the_header_is_read_whole():
    exported = re.findall(r"(osfilter_\w+);", (ROOT / "plugin/lib/osfilter.map").read_text())
    assert set(FUNCTIONS) == set(exported)
    assert set(HEADER.constants) == set(re.findall(r"OSFILTER_\w+", TEXT)) - {"OSFILTER_H"}


@pytest.mark.parametrize(
    "declaration",
    [
        "enum { OSFILTER_A = 1, OSFILTER_B };",
        "typedef union osfilter_a { uint32_t b; } osfilter_a;",
        "typedef struct osfilter_a { uint32_t b : 1; } osfilter_a;",
        "void osfilter_a(const char **b);",
        "void osfilter_a(void (*b)(void));",
    ],
)
def test_a_form_that_the_generator_does_not_know_is_refused(declaration):
    with pytest.raises(ValueError, match=r"osfilter\.h: cannot translate `.+`"):
        generate.read_header(TEXT + declaration)


def test_the_generated_files_are_up_to_date():
    for path, content in generate.generated_files(HEADER).items():
        assert path.read_text() == content, "run ./dev bindings --generate"


@pytest.mark.parametrize(
    ("source", "use"),
    [(PYTHON, r"lib\.{}\b"), (GO, r"\b{}\("), (RUST, r"sys::{}\b")],
    ids=["python", "go", "rust"],
)
def test_every_function_is_called(source, use):
    assert [name for name in FUNCTIONS if not re.search(use.format(name), source)] == []


@pytest.mark.parametrize(
    ("source", "prefix"),
    [(PYTHON, r"_header\."), (GO, r"C\.OSFILTER_"), (RUST, "sys::OSFILTER_")],
    ids=["python", "go", "rust"],
)
def test_every_constant_is_used(source, prefix):
    names = {name.removeprefix("OSFILTER_") for name in HEADER.constants}
    assert names - set(re.findall(prefix + r"(\w+)", source)) <= {"ABI_MAJOR", "ABI_MINOR"}


@pytest.mark.parametrize("source", [GO, RUST], ids=["go", "rust"])
def test_every_field_is_used(source):
    """Python fills structs by position."""
    used = set(re.findall(r"(?<=\.)\w+|\w+(?=:)", source))
    assert {field for _, field in FIELDS if not field.startswith("reserved")} - used == set()


def test_go_asks_for_the_headers_version():
    major, minor = (HEADER.constants[f"OSFILTER_ABI_{part}"][1] for part in ("MAJOR", "MINOR"))
    assert f"const abiMajor, abiMinor = {major}, {minor}\n" in GO


@pytest.fixture(scope="module")
def layout_in_c(tmp_path_factory):
    """For each field, a line with its name, offset and size, and the size of its struct."""
    folder = tmp_path_factory.mktemp("layout")
    shown = "".join(f"SHOW({struct}, {field});" for struct, field in FIELDS)
    (folder / "main.c").write_text(
        f"""#include <osfilter.h>
        #include <stdio.h>
        #define SHOW(s, f) \\
            printf(#s "." #f " %zu %zu %zu\\n", offsetof(s, f), sizeof((s *)0)->f, sizeof(s))
        int main(void) {{ {shown} }}"""
    )
    run("cc", "-I", ROOT / "include", "-o", "main", "main.c", cwd=folder)
    return run(folder / "main").splitlines()


def test_rust_lays_structs_out_as_c_does(tmp_path, layout_in_c):
    shown = "".join(f"show!({struct}, {field});" for struct, field in FIELDS)
    (tmp_path / "main.rs").write_text(
        f"""#[path = "{BINDINGS}/rust/src/sys.rs"] mod sys;
        use std::mem::{{size_of_val, zeroed}};
        macro_rules! show {{ ($s:ident, $f:ident) => {{
            let s: sys::$s = unsafe {{ zeroed() }};
            let offset = &s.$f as *const _ as usize - &s as *const _ as usize;
            let name = concat!(stringify!($s), ".", stringify!($f));
            println!("{{name}} {{offset}} {{}} {{}}", size_of_val(&s.$f), size_of_val(&s));
        }} }}
        fn main() {{ {shown} }}"""
    )
    run("rustc", "--edition=2021", "main.rs", cwd=tmp_path)
    assert run(tmp_path / "main").splitlines() == layout_in_c


def test_python_lays_structs_out_as_c_does(layout_in_c):
    declared = runpy.run_path(BINDINGS / "python/osfilter/_header.py")

    def shown(struct, field):
        whole = declared[generate.python_class(struct)]
        part = getattr(whole, field)
        return f"{struct}.{field} {part.offset} {part.size} {len(bytes(whole()))}"

    assert [shown(struct, field) for struct, field in FIELDS] == layout_in_c
