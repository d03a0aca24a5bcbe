# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""A GIR as lines, one for each thing that a program can rely on."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

CALLABLES = {"callback", "constructor", "function", "method", "signal", "virtual-method"}
TYPES = {"alias", "bitfield", "class", "enumeration", "interface", "record", "union"}


def load(path: Path) -> Element:
    root = ElementTree.parse(path).getroot()
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
        # The plain `name` outranks GLib's, and a `type` is always C's.
        plain = {key: value for key, value in node.attrib.items() if "}" not in key}
        node.attrib = {key.rpartition("}")[2]: value for key, value in node.attrib.items()} | plain
    return root


def type_of(holder: Element) -> str:
    names = []
    for node in holder:
        if node.tag in ("type", "array", "varargs"):
            inner = type_of(node)
            names.append(node.get("name", node.tag) + (f"<{inner}>" if inner else ""))
    return ",".join(names)


def value(node: Element) -> str:
    words = [type_of(node), node.get("name"), node.get("direction"), node.get("scope"),
             *(flag for flag in ("nullable", "caller-allocates") if node.get(flag) == "1"),
             node.get("transfer-ownership")]
    return " ".join(word for word in words if word and word != "none") or "none"


def signature(node: Element) -> str:
    parameters = ", ".join(map(value, node.findall("parameters/parameter")))
    return f"({parameters}) {value(node.findall('return-value')[0])}" \
        + (" throws" if node.get("throws") else "") \
        + (" C-only" if node.get("introspectable") == "0" else "")


def members(parent: Element, prefix: str) -> Iterator[str]:
    for place, field in enumerate(parent.findall("field")):
        if not field.get("private"):
            yield f"{prefix}{field.get('name')} field {place}"
    for node in parent:
        start = f"{prefix}{node.get('shadows') or node.get('name')} {node.tag}"
        if node.tag in CALLABLES:
            yield f"{start} {signature(node)}"
        elif node.tag in TYPES:
            yield " ".join([start, *filter(None, map(node.get, ("parent", "error-domain")))])
            yield from members(node, f"{node.get('name')}.")
        elif node.tag == "property":
            if node.get("readable") != "0":
                yield f"{start} {type_of(node)} readable"
            if node.get("writable"):
                yield f"{start} {type_of(node)} constructible"
                if not node.get("construct-only"):
                    yield f"{start} {type_of(node)} writable"
        elif node.tag in ("member", "constant") and not node.attrib["name"].endswith("_VERSION"):
            yield f"{start} {node.get('value')}"
        elif node.tag in ("constant", "function-macro", "implements", "prerequisite"):
            yield start


def describe(path: Path) -> Iterator[str]:
    return members(load(path).findall("namespace")[0], "")
