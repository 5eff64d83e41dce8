"""write_keys.py FOLDER: writes `keys.py` into the built package, with a type for each map in the schema of scenes."""

import importlib
import json
import keyword
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

HEAD = '''"""The keys of a scene, for editors and type checkers. This file is made from the schema."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Required, TypedDict, Union

from numpy.typing import NDArray

from ._arrays import Mesh, Points

File = Union[str, PathLike[str], NDArray[Any], Mesh, Points]
'''
PLAIN_TYPES = {"boolean": "bool", "integer": "int", "number": "float", "string": "str"}


def union(types: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(types))


def meaning_of(variants: list[Schema]) -> str:
    return "\n\n".join(dict.fromkeys(own.get("description", "") for own in variants))


def type_of(schema: Schema) -> str:
    if "anyOf" in schema:
        return union(map(type_of, schema["anyOf"]))
    if "allOf" in schema:
        return type_of(schema["allOf"][0])
    if "$ref" in schema:
        return str(schema["$ref"]).split("/")[-1].title()
    if "enum" in schema:
        return f"Literal{schema['enum']}"
    kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
    if kind == "array":
        return f"Sequence[{type_of(schema['items'])}]" + (" | NDArray[Any]" if "minItems" in schema else "")
    if kind == "object":
        return f"Mapping[Any, {type_of(schema['additionalProperties']) if 'additionalProperties' in schema else 'Any'}]"
    return "File" if schema.get("title") == "file" else PLAIN_TYPES[kind]


def typed_dict(name: str, schema: Schema) -> str:
    """A map with a `type` gets the keys of all its forms. A union of so many would stall a type checker."""
    variants: dict[str, list[Schema]] = {}
    for form in [schema, *(choice["then"] for choice in schema.get("allOf", []))]:
        for key, own in form["properties"].items():
            variants.setdefault(key, []).append(own)
    types = {key: union(map(type_of, own)) for key, own in variants.items()}
    types |= {key: f"Required[{types[key]}]" for key in schema["required"]}
    # Only a class can describe its keys, and only a call can have one such as `from`.
    if any(map(keyword.iskeyword, types)):
        return f"{name} = TypedDict({name!r}, {types!r}, total=False)\n"
    lines = [f"    {key}: {own}\n    {meaning_of(variants[key])!r}\n" for key, own in types.items()]
    return f"class {name}(TypedDict, total=False):\n" + "".join(lines)


def main(package: Path) -> None:
    sys.path.insert(0, str(package))
    schema = json.loads(importlib.import_module("_core").schema())
    parts = [typed_dict(name.title(), own) for name, own in schema["definitions"].items()]
    (package / "keys.py").write_text("\n\n".join([HEAD, *parts]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
