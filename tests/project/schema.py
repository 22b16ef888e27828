"""The shape of the project format: `python -m tests.project.schema` writes a new version's."""

import json
from pathlib import Path

import msgspec
from msgspec import inspect

from nnstudio.core.engine import Checkpoint, Setup
from nnstudio.core.parameters import Choice, parameters
from nnstudio.core.values import ConvertingValue
from nnstudio.families import FAMILIES
from nnstudio.project.encoding import ValueEncoder, saved_form
from nnstudio.project.migrations import VERSION
from nnstudio.project.project import Project

FORMATS = Path(__file__).with_name("formats")
SNAPSHOT = FORMATS / f"schema-{VERSION}.json"


def schema():
    """Each class's fields, with their types, choices and defaults."""
    classes = {}

    def name_of(kind):
        return described(inspect.type_info(kind))

    def described(info):
        match info:
            case inspect.Metadata():
                return described(info.type)
            case inspect.CustomType(cls=kind) if kind is Setup:
                return " | ".join(name_of(each.setup_type) for each in FAMILIES.values())
            case inspect.CustomType(cls=kind) if kind is Checkpoint:
                return " | ".join(name_of(each.checkpoint_type) for each in FAMILIES.values())
            case inspect.CustomType(cls=kind) if issubclass(kind, ConvertingValue):
                return struct(inspect.type_info(saved_form(kind)), kind)
            case inspect.CustomType():
                return "array"
            case inspect.StructType():
                return struct(info, info.cls)
            case inspect.UnionType():
                return " | ".join(map(described, info.types))
            case inspect.VarTupleType():
                return f"[{described(info.item_type)}, ...]"
            case inspect.TupleType():
                return f"[{', '.join(map(described, info.item_types))}]"
            case inspect.DictType():
                return f"{{name: {described(info.value_type)}}}"
            case inspect.LiteralType():
                return " | ".join(map(repr, info.values))
        return type(info).__name__.removesuffix("Type").lower()

    def struct(info, kind):
        if kind.__name__ not in classes:
            fields = classes[kind.__name__] = {"type": info.tag} if info.tag else {}
            for field in info.fields:
                declared = parameters(kind).get(field.name)
                choices = isinstance(declared, Choice) and " | ".join(map(repr, declared.options))
                fields[field.name] = (choices or described(field.type)) + default_of(field)
        return kind.__name__

    def default_of(field):
        made = field.default_factory is not msgspec.NODEFAULT
        default = field.default_factory() if made else field.default
        if default is msgspec.NODEFAULT or default is msgspec.UNSET:
            return ""
        return " = " + json.dumps(json.loads(ValueEncoder().encode(default)))

    name_of(Project)
    return classes


if __name__ == "__main__":
    with SNAPSHOT.open("x", encoding="utf-8") as file:  # a version's schema is written once
        file.write(json.dumps(schema(), indent=1, sort_keys=True) + "\n")
