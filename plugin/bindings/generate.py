"""Writes osfilter.h's declarations in Rust and in Python. Go reads the header itself.

No formatter touches the results, so they are the same on every machine.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

BINDINGS = Path(__file__).resolve().parent
HEADER = BINDINGS.parents[1] / "include/osfilter.h"
NOTICE = "Generated from osfilter.h by `./dev bindings --generate`. Do not edit."

# C's types in Rust and in ctypes.
SCALARS = {
    "char": ("c_char", "c_char"),
    "int32_t": ("i32", "c_int32"),
    "size_t": ("usize", "c_size_t"),
    "uint8_t": ("u8", "c_uint8"),
    "uint32_t": ("u32", "c_uint32"),
    "uint64_t": ("u64", "c_uint64"),
}
CTYPES = "c_char, c_char_p, c_int32, c_size_t, c_uint8, c_uint32, c_uint64"


@dataclass(frozen=True)
class Declaration:
    """A field, a parameter, or a function with the type of its result."""

    name: str
    base: str
    is_const: bool
    pointers: int
    array_length: str | None


@dataclass
class Header:
    aliases: dict[str, str] = field(default_factory=dict)
    constants: dict[str, tuple[str, str]] = field(default_factory=dict)  # the type and the value
    opaque: list[str] = field(default_factory=list)
    structs: dict[str, list[Declaration]] = field(default_factory=dict)
    functions: dict[Declaration, list[Declaration]] = field(default_factory=dict)


def read_declaration(text: str) -> Declaration:
    found = re.fullmatch(r"(const )?(\w+) (\*const \*|\**)(\w+)(?:\[(\d+)\])?", text.strip())
    # All that a declaration points to is const, or none of it.
    if not found or found[3] not in (("*", "*const *") if found[1] else ("", "*", "**")):
        raise ValueError(f"{HEADER.name}: cannot translate `{text.strip()}`")
    return Declaration(found[4], found[2], bool(found[1]), found[3].count("*"), found[5])


def read_header(text: str) -> Header:
    """Reads the few forms that the header uses, and refuses any other."""
    text = re.sub(r"/\*.*?\*/|#ifdef __cplusplus.*?#endif", "", text, flags=re.S)
    header = Header()
    for name, value in re.findall(r"^#define (\w+) +(\S.*?) *$", text, re.M):
        header.constants[name] = "uint32_t", value
    code = " ".join(re.sub(r"^#.*", "", text, flags=re.M).split())

    alias = None  # An enum has the type that is defined just before it.
    for statement in re.findall(r" ?((?:\{.*?\}|[^;])+);", code):
        enum_type, alias = alias or "uint32_t", None
        if found := re.fullmatch(r"typedef (\w+) (\w+)", statement):
            alias = found[2]
            header.aliases[alias] = found[1]
        elif found := re.fullmatch(r"enum \{((?: \w+ = \d+,?)+) \}", statement):
            for name, value in re.findall(r"(\w+) = (\d+)", found[1]):
                header.constants[name] = enum_type, value
        elif found := re.fullmatch(r"typedef struct (\w+) \1", statement):
            header.opaque.append(found[1])
        elif found := re.fullmatch(r"typedef struct (\w+) \{(.*); \} \1", statement):
            header.structs[found[1]] = [read_declaration(one) for one in found[2].split(";")]
        elif found := re.fullmatch(r"(.*?)\((.*)\)", statement):
            parameters = [read_declaration(one) for one in found[2].split(",") if one != "void"]
            header.functions[read_declaration(found[1])] = parameters
        else:
            raise ValueError(f"{HEADER.name}: cannot translate `{statement}`")
    return header


def rust_name(base: str) -> str:
    return SCALARS[base][0] if base in SCALARS else base


def rust_type(one: Declaration) -> str:
    element = ("*const " if one.is_const else "*mut ") * one.pointers + rust_name(one.base)
    return f"[{element}; {one.array_length}]" if one.array_length else element


def rust_lines(header: Header) -> Iterator[str]:
    yield f"//! {NOTICE}\n\n#![allow(non_camel_case_types)]\n\nuse std::os::raw::c_char;\n"
    for name, base in header.aliases.items():
        yield f"pub type {name} = {rust_name(base)};"
    yield ""
    for name, (base, value) in header.constants.items():
        yield f"pub const {name}: {rust_name(base)} = {value};"
    for name in header.opaque:
        yield f"\n#[repr(C)]\npub struct {name}([u8; 0]);"
    for name, fields in header.structs.items():
        listed = "".join(f"    pub {one.name}: {rust_type(one)},\n" for one in fields)
        yield f"\n#[repr(C)]\npub struct {name} {{\n{listed}}}"
    yield '\nextern "C" {'
    for function, parameters in header.functions.items():
        listed = ", ".join(f"{one.name}: {rust_type(one)}" for one in parameters)
        result = "" if rust_type(function) == "void" else f" -> {rust_type(function)}"
        yield f"    pub fn {function.name}({listed}){result};"
    yield "}"


def python_class(name: str) -> str:
    return name.removeprefix("osfilter_").title().replace("_", "")


def python_type(header: Header, one: Declaration) -> str:
    base, pointers = header.aliases.get(one.base, one.base), one.pointers
    if base in header.opaque:
        name, pointers = python_class(base), pointers - 1
    elif base in header.structs:
        name = python_class(base)
    elif base == "char" and one.is_const:
        name, pointers = "c_char_p", pointers - 1
    else:
        name = "None" if base == "void" and not pointers else SCALARS[base][1]
    element = "POINTER(" * pointers + name + ")" * pointers
    return f"{element} * {one.array_length}" if one.array_length else element


def python_lines(header: Header) -> Iterator[str]:
    yield f'"""{NOTICE}"""\n\n# fmt: off\n# ruff: noqa: E501\nimport ctypes'
    yield f"from ctypes import POINTER, {CTYPES}"
    yield "from typing import Any\n"
    for name, (_, value) in header.constants.items():
        yield f"{name.removeprefix('OSFILTER_')} = {value}"
    for name in header.opaque:
        yield f"\n\nclass {python_class(name)}(ctypes.c_void_p):\n    pass"
    for name, fields in header.structs.items():
        yield f"\n\nclass {python_class(name)}(ctypes.Structure):"
        listed = "".join(f'        ("{one.name}", {python_type(header, one)}),\n' for one in fields)
        yield f"    _fields_ = (\n{listed}    )"
    yield "\n\n# What each function returns, and then what it takes."
    yield "SIGNATURES: dict[str, tuple[Any, ...]] = {"
    for function, parameters in header.functions.items():
        types = [python_type(header, one) for one in (function, *parameters)]
        # A string that comes with its length may hold a NUL, at which c_char_p would stop.
        if (types[0], types[-1]) == ("c_char_p", "POINTER(c_size_t)"):
            types[0] = "POINTER(c_char)"
        yield f'    "{function.name}": ({", ".join(types)}{"," if len(types) == 1 else ""}),'
    yield "}"


def generated_files(header: Header) -> dict[Path, str]:
    return {
        BINDINGS / "rust/src/sys.rs": "\n".join(rust_lines(header)) + "\n",
        BINDINGS / "python/osfilter/_header.py": "\n".join(python_lines(header)) + "\n",
    }


if __name__ == "__main__":
    for path, content in generated_files(read_header(HEADER.read_text())).items():
        path.write_text(content)
