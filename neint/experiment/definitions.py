"""A Python file as its definitions, each with a digest and the names that it uses."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from importlib.util import resolve_name

Dotted = tuple[str, ...]
"""`a.b.c` as its three names. The first is "" where it is an expression, as in `f().b.c`."""

_PLAIN_BASES = {
    "ABC", "BaseEngine", "BaseModel", "Declining", "Language", "Method", "NamedTuple", "Protocol",
    "Unspaced",
}  # fmt: skip
"""They call no method of a subclass unseen, as `nn.Module` calls `forward`."""
_PLAIN_DECORATORS = {"cached_property", "classmethod", "property", "staticmethod"}
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef
_IMPORTS = ast.Import, ast.ImportFrom


@dataclass(eq=False)
class Definition:
    """A function, a constant, a class without its `methods`, or one of those methods."""

    module: str
    node: ast.stmt
    methods: dict[str, list["Definition"]] = field(default_factory=dict)
    """Those that run only if some code names them."""

    @cached_property
    def digest(self) -> str:
        """Comments, docstrings, layout and error messages do not count."""
        return sha256(repr(_essence(self.node)).encode()).hexdigest()

    @cached_property
    def uses(self) -> set[Dotted]:
        return set(_uses(self.node))


class Module:
    def __init__(self, name: str, source: bytes, *, is_package: bool) -> None:
        self.name = name
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        self.on_import: list[Definition] = []
        """Statements that may change any definition, such as a loop that fills a table."""
        self.imports: dict[str, list[Dotted]] = defaultdict(list)
        """What each name is imported from, wherever in the file. `*` is a name too."""
        tree = ast.parse(source)
        for node in _statements(tree):
            if isinstance(node, _IMPORTS):
                self._add_import(node, name if is_package else name.rpartition(".")[0])
        for statement in tree.body:
            self._add(statement)

    def _add_import(self, node: ast.Import | ast.ImportFrom, package: str) -> None:
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                origin = resolve_name("." * node.level + (node.module or ""), package)
                self.imports[alias.asname or alias.name].append((*origin.split("."), alias.name))
            elif alias.asname:
                self.imports[alias.asname].append(tuple(alias.name.split(".")))
            else:
                top = alias.name.partition(".")[0]
                self.imports[top].append((top,))

    def _add(self, node: ast.stmt) -> None:
        if _is_idle(node):
            return
        definition = Definition(self.name, node)
        if isinstance(node, ast.ClassDef):
            definition.methods = self._take_methods(node)
        names = _names_defined(node)
        # A decorator of this very file may well be a register of what it decorates.
        decorators = {_first_name(one) for one in getattr(node, "decorator_list", [])}
        if not names or not decorators.isdisjoint(self.definitions):
            self.on_import.append(definition)
        for name in names:
            self.definitions[name].append(definition)

    def _take_methods(self, node: ast.ClassDef) -> dict[str, list[Definition]]:
        """Move out of a class the methods that only a call by name can reach."""
        if not {_last_name(base) for base in node.bases} <= _PLAIN_BASES:
            return {}
        if any(isinstance(one, ast.Name) and one.id == "getattr" for one in ast.walk(node)):
            return {}
        methods = defaultdict(list)
        for member in list(node.body):
            if isinstance(member, _FUNCTIONS) and not member.name.startswith(("__", "model_")):
                decorators = set(map(_last_name, member.decorator_list))
                if decorators <= _PLAIN_DECORATORS:
                    methods[member.name].append(Definition(self.name, member))
                    node.body.remove(member)
        return methods


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """At any depth. Passing over expressions makes this quicker than `ast.walk`."""
    for block in ("body", "orelse", "finalbody", "handlers", "cases"):
        for statement in getattr(node, block, []):
            yield statement
            yield from _statements(statement)


def _is_idle(node: ast.AST) -> bool:
    """An import, a docstring, or a block that is only for a type checker or a script."""
    if isinstance(node, ast.If):
        return ast.unparse(node.test) in ("TYPE_CHECKING", "__name__ == '__main__'")
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, _IMPORTS)


def _names_defined(node: ast.stmt) -> list[str]:
    """The names that a statement defines. Empty if it does anything but define names."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.Assign(targets=[ast.Tuple(elts=targets)]) | ast.Assign(targets=targets):
            pass
        case ast.AnnAssign() | ast.AugAssign():
            targets = [node.target]
        case _:
            return []
    names = [target.id for target in targets if isinstance(target, ast.Name)]
    return names if len(names) == len(targets) else []


def _first_name(node: ast.expr) -> str:
    return ast.unparse(node).partition("(")[0].partition(".")[0]


def _last_name(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]


def _essence(node: object) -> object:
    """What a tree does. Empty fields are left out, so that it is the same in any Python."""
    if isinstance(node, list):
        return [_essence(one) for one in node if not _is_idle(one)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.Raise):
        return "raise"
    if isinstance(node, ast.JoinedStr):  # Python 3.12 adds empty pieces to some f-strings
        return ["f", *(_essence(one) for one in node.values if getattr(one, "value", None) != "")]
    if not isinstance(node, ast.AST):
        return node
    fields = ((name, _essence(value)) for name, value in ast.iter_fields(node))
    return type(node).__name__, [(name, value) for name, value in fields if value not in (None, [])]


def _uses(node: ast.AST) -> Iterator[Dotted]:
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes.insert(0, node.attr)
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id, *attributes
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.isidentifier():
        yield "", node.value  # perhaps for getattr
    if attributes:
        yield "", *attributes
    if not isinstance(node, ast.Raise):
        for child in ast.iter_child_nodes(node):
            yield from _uses(child)
