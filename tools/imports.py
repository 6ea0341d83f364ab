"""Which Rust files import which: `python tools/imports.py` lists those that do so in a circle."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
Module = tuple[str, ...]
"""A module's path within its crate."""

USE = re.compile(r"(?m)^\s*(pub(?:\([\w ]+\))? )?use ([^;]+);")
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")


def code_of(file: Path) -> str:
    """A file without its comments and its unit tests."""
    return re.sub(r"(?m)^\s*//.*", "", file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod ")[0])


def leaves(tree: str) -> Iterator[Module]:
    """Each path in a tree such as `crate::{a, b::{c, d}}`."""
    stack: list[Module] = [()]
    path: Module = ()
    for token in re.findall(r"\w+|[{},*]", re.sub(r" as \w+", "", tree) + ","):
        if token == "{":
            stack.append(stack[-1] + path)
        elif token in ",}":
            if path:
                yield stack[-1] + path
            if token == "}":
                stack.pop()
        else:
            path += (token,)
            continue
        path = ()


class Crate:
    """The modules under one `src` folder, and the names that each hands on with `pub use`."""

    def __init__(self, source: Path) -> None:
        self.files: dict[Module, Path] = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            self.files[parts[:-1] if parts[-1] in ("lib", "mod") else parts] = file
        self.handed_on: dict[Module, Module] = {}
        self.used: dict[Module, list[Module]] = {}
        for module, file in self.files.items():
            self.used[module] = self.paths_in(module, code_of(file))

    def paths_in(self, module: Module, code: str) -> list[Module]:
        """The paths within the crate that a module's code uses. It also notes what that hands on."""
        body = re.sub(r"(?m)^.*\bmod \w+;", "", USE.sub("", code))
        paths = [tuple(path.split("::")) for path in INLINE_PATH.findall(body)]
        in_scope = [child[-1:] for child in self.files if child and child[:-1] == module]
        for is_public, tree in USE.findall(code):
            for path in leaves(tree):
                in_scope.append(path[:-1] if path[-1] == "self" else path)
                if is_public and (target := self.absolute(module, path)) is not None:
                    self.handed_on[(*module, path[-1])] = target
        for path in in_scope:
            if self.absolute(module, path) in self.files:
                items = re.findall(rf"(?<![:\w]){path[-1]}((?:::\w+)+)", body)
                paths += [(*path, *item.split("::")[1:]) for item in items]
            elif path[-1] == "*" or re.search(rf"\b{path[-1]}\b", body):
                paths.append(path)
        return [own for path in paths if (own := self.absolute(module, path)) is not None]

    def absolute(self, module: Module, path: Module) -> Module | None:
        """A path from the crate's root, or `None` if it leads to another crate."""
        if path[0] == "crate":
            return path[1:]
        if path[0] == "super":
            return self.absolute(module[:-1], path[1:] if path[1:2] == ("super",) else ("self", *path[1:]))
        if path[0] == "self":
            return module + path[1:]
        return module + path if (*module, path[0]) in self.files else None

    def home(self, path: Module) -> Module:
        """The module that defines what a path names."""
        length = max(length for length in range(len(path) + 1) if path[:length] in self.files)
        target = self.handed_on.get(path[: length + 1])
        return path[:length] if target is None or target == path else self.home(target)

    def imports(self) -> dict[Path, set[Path]]:
        """For each file, the other files of the crate that it takes a name from."""
        return {
            self.files[module]: {self.files[self.home(path)] for path in paths} - {self.files[module]}
            for module, paths in self.used.items()
        }


def all_imports() -> dict[Path, set[Path]]:
    sources = [ROOT / "src", *ROOT.glob("crates/*/src")]
    return {file: used for source in sources for file, used in Crate(source).imports().items()}


def circles(imports: dict[Path, set[Path]]) -> set[frozenset[Path]]:
    """The groups of files in which each reaches every other."""
    reach = {file: set(used) for file, used in imports.items()}
    for middle in imports:
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    return {frozenset(other for other in reach[file] if file in reach[other]) for file in reach} - {
        frozenset()
    }


def main() -> int:
    imports = all_imports()
    found = circles(imports)
    for circle in sorted(found, key=min):
        for file in sorted(circle):
            print(file.relative_to(ROOT), "->", *sorted(other.name for other in imports[file] & circle))
        print()
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
