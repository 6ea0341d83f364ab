"""What the objects share: a TOML document whose every change is checked, or a trained model."""

from __future__ import annotations

import json
import os
import tomllib
from collections.abc import Iterator, Mapping, MutableMapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar, Self, TypeVar

from . import _native
from ._inputs import AnyPath, Document, Inputs, MemoryFile, Portable, joined, plain
from ._native import Document as NativeDocument
from .errors import InputError, OutputError
from .results import Result

D = TypeVar("D", bound="Described")


def frozen(value: Any) -> Any:
    """A value that refuses changes, since they would not reach its document."""
    if isinstance(value, dict):
        return MappingProxyType({name: frozen(own) for name, own in value.items()})
    return tuple(frozen(own) for own in value) if isinstance(value, list) else value


class Section(MutableMapping[str, Any]):
    """One table of a document. A change to it is a change to the document."""

    __slots__ = ("_document", "_key")

    def __init__(self, document: Described, key: str) -> None:
        self._document, self._key = document, key

    def _values(self) -> dict[str, Any]:
        return self._document._native.get(self._key) or {}

    def __getitem__(self, name: str) -> Any:
        return self._document[joined(self._key, name)]

    def __setitem__(self, name: str, value: Any) -> None:
        self.update({name: value})

    def __delitem__(self, name: str) -> None:
        del self._document[joined(self._key, name)]

    def update(self, changes: Any = (), /, **more: Any) -> None:
        """Makes several changes, and checks them together."""
        changes, values = dict(changes, **more), self._values()
        if any("." in name and name not in values for name in changes):
            # A dotted key cannot say that a new name has a dot in it, as a variable's has.
            self._document[self._key] = values | changes
        else:
            self._document.update({joined(self._key, name): value for name, value in changes.items()})

    def __iter__(self) -> Iterator[str]:
        return iter(self._values())

    def __len__(self) -> int:
        return len(self._values())

    def __repr__(self) -> str:
        return repr(self._values())


class Described(Portable):
    """A model that a TOML file describes. Any dotted key reads and changes it, as in `car["wheel.toe_deg"]`.

    Each change passes every check that a file does. After an `InputError` the model is as it was.
    """

    _KIND: ClassVar[str]
    """What the native library calls it."""
    _FILE: ClassVar[str]
    """Its file's name in an example."""

    __slots__ = ("_files", "_native", "_owner", "_parts", "_path")
    _path: str
    """Where the document stands, or would. Its relative paths start there."""
    _files: dict[str, bytes]
    """The files that it names and holds in memory: all documents, and what was given as data."""
    _native: NativeDocument
    _parts: dict[str, Any]
    """The objects that were handed out for linked documents, by their keys."""
    _owner: tuple[Described, str] | None
    """The model that this one is such a part of, and the key."""

    def __init__(self, source: Document) -> None:
        """From a file, a dictionary, another such object, or a result that has a best design."""
        inputs = Inputs()
        with inputs.naming_errors(self._KIND):
            file = inputs.design(self._KIND, source, self._KIND)
            if isinstance(file, Path):
                path = os.path.abspath(file)
                self._start(path, {}, NativeDocument(self._KIND, path, {}, None))
                return
        text = inputs.files.pop(file).decode()
        self.__setstate__((os.path.abspath(file), text, inputs.files))

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """From the text of a file. Its paths start at the current folder."""
        model, path = cls.__new__(cls), os.path.abspath(cls._KIND)
        model._start(path, {}, cls._checked(path, text, {}, is_typed=True))
        return model

    @classmethod
    def example(cls, name: str) -> Self:
        """One of the examples that `jounce.new` writes, such as `"double-wishbone"`."""
        files = dict(_native.example(name))
        if cls._FILE not in files:
            raise InputError(f"`name`: the example `{name}` has no {cls._FILE}", "name")
        text = files.pop(cls._FILE).decode()
        # A study of a car names its vehicle file, and that names the rest.
        naming = text + (files["vehicle.toml"].decode() if '"vehicle.toml"' in text else "")
        linked = {file: contents for file, contents in files.items() if f'"{file}"' in naming}
        is_script = any(file.endswith(".py") for file in linked)
        if is_script or any(not file.endswith(".toml") for file in files.keys() - linked.keys()):
            raise InputError("`name`: this example needs its files; write them with `jounce.new`", "name")
        return cls(MemoryFile(cls._FILE, text.encode(), linked))

    @classmethod
    def _checked(cls, path: str, text: str, files: Mapping[str, bytes], is_typed: bool) -> NativeDocument:
        """The native model. Errors give a line only in a text that the user has typed."""
        inputs = Inputs()
        with inputs.naming_errors(cls._KIND):
            inputs.document(cls._KIND, MemoryFile(cls._FILE, text.encode(), files, path))
            return NativeDocument(cls._KIND, path, inputs.files, text if is_typed else None)

    def _start(self, path: str, files: dict[str, bytes], native: NativeDocument) -> None:
        self._path, self._parts, self._owner = path, {}, None
        self._adopt(files, native)

    def _adopt(self, files: Mapping[str, bytes], native: NativeDocument) -> None:
        """Takes a checked model. It keeps the documents that this names, whatever becomes of their files."""
        self._native, self._files = native, {}
        for key in _native.links(self._KIND):
            value = native.get(key)
            for name in value if isinstance(value, list) else [value]:
                if not isinstance(name, str):
                    continue
                if key == "vehicle":
                    # It names files of its own, so it stays where they are: in memory, or on disk.
                    self._files |= files if name in files else {}
                elif name in files:
                    self._files[name] = files[name]
                elif name is value and (text := native.linked_toml(name)):
                    self._files[name] = text.encode()

    def _replace(self, text: str, files: Mapping[str, bytes]) -> None:
        native = self._checked(self._path, text, files, is_typed=False)
        if self._owner is not None:
            owner, key = self._owner
            owner._replace(owner.to_toml(), owner._files | {owner[key]: text.encode()})
        self._adopt(files, native)

    def _part(self, key: str, kind: type[D]) -> D:
        """The object for the document that a key names. A change to it is a change to this model."""
        if key not in self._parts:
            if (name := self.get(key)) is None:
                raise AttributeError(f"this {self._KIND} has no `{key}`")
            part = kind(MemoryFile(name, self._files[name], place=os.path.abspath(name)))
            part._owner, self._parts[key] = (self, key), part
        return self._parts[key]

    def update(self, changes: Mapping[str, Any]) -> None:
        """Gives dotted keys their values, and checks them together. `None` removes a key."""
        inputs = Inputs(links={key: self._native.get(key) for key in _native.links(self._KIND)})
        with inputs.naming_errors(self._KIND):
            values = [
                (key, None if value is None else inputs.values(key, value, self._KIND))
                for key, value in changes.items()
            ]
            text = _native.edited_toml(self.to_toml(), values)
        # A file that is named anew is read anew.
        kept = {name: contents for name, contents in self._files.items() if name not in inputs.on_disk}
        self._replace(text, kept | inputs.files)
        for key, part in list(self._parts.items()):
            if self._files.get(self.get(key)) != part.to_toml().encode():
                self._parts.pop(key)._owner = None

    def get(self, key: str, default: Any = None) -> Any:
        """The value at a dotted key. A list is a tuple, and a table is a view that can be changed."""
        value = self._native.get(key)
        if isinstance(value, dict):
            return Section(self, key)
        return default if value is None else frozen(value)

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key)) is None:
            table, _, name = key.rpartition(".")
            known = self._native.get(table)
            advice = _native.did_you_mean(name, list(known) if isinstance(known, dict) else [])
            raise KeyError(f"this {self._KIND} gives no `{key}`; {advice}")
        return value

    def __setitem__(self, key: str, value: Any) -> None:
        self.update({key: value})

    def __delitem__(self, key: str) -> None:
        self.update({key: None})

    def __contains__(self, key: str) -> bool:
        return self._native.get(key) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._native.get(""))

    def to_toml(self) -> str:
        """Its file's text, with its comments and every change. The files that it names are not in it."""
        return self._native.text

    def to_dict(self) -> dict[str, Any]:
        """A copy of its values, with the documents that it names in their places, and whole paths."""
        values = tomllib.loads(self.to_toml())
        for key in _native.links(self._KIND):
            *tables, name = key.split(".")
            table = values
            for step in tables:
                table = table.get(step, {})
            if name in table:
                table[name] = self._linked_value(table[name])
        return values

    def _linked_value(self, name: Any) -> Any:
        if isinstance(name, list):
            return [self._linked_value(own) for own in name]
        if not isinstance(name, str):
            return name
        if name not in self._files:
            return os.path.abspath(Path(self._path).parent / name)
        if name.endswith((".csv", ".json")):
            return MemoryFile(Path(name).name, self._files[name])
        return tomllib.loads(self._files[name].decode())

    def copy(self) -> Self:
        """A model of its own, whose changes reach no other."""
        copy = type(self).__new__(type(self))
        copy._start(self._path, self._files, self._native)
        return copy

    def _as_input(self) -> MemoryFile:
        place = self._path if _native.links(self._KIND) else None
        return MemoryFile(self._FILE, self.to_toml().encode(), self._files, place)

    def __getstate__(self) -> tuple[str, str, dict[str, bytes]]:
        return self._path, self.to_toml(), self._files

    def __setstate__(self, state: tuple[str, str, dict[str, bytes]]) -> None:
        path, text, files = state
        self._start(path, files, self._checked(path, text, files, is_typed=False))

    def __repr__(self) -> str:
        return f"<jounce.{type(self).__name__} with {', '.join(self)}>"


class Trained(Portable):
    """A trained model. It cannot be changed."""

    _FILE: ClassVar[str]
    """Its stored file's name."""

    __slots__ = ("_json", "_training")
    _training: Result | None

    def __init__(self, model: Document) -> None:
        """From its folder or its file, from the result of its training, or from what `to_dict` gave."""
        inputs = Inputs()
        with inputs.naming_errors("model"):
            if isinstance(model, Mapping):
                file: str | Path = inputs.hold("model", json.dumps(model, default=plain).encode())
            else:
                file = inputs.document("model", model)
            self._json = _native.stored_model(self._FILE, file, inputs.files)
        self._training = model if isinstance(model, Result) else None

    @property
    def training(self) -> Result | None:
        """The result of its training, with the scores and the report. A copy or a loaded model has none."""
        return self._training

    def to_dict(self) -> dict[str, Any]:
        """A copy of its stored file's values."""
        return json.loads(self._json)

    def save(self, out: AnyPath) -> Path:
        """Writes it in the folder `out`, with any training's files, and returns the folder."""
        if self._training is not None and self._training._outcome is not None:
            return self._training.save(out).out
        try:
            Path(out).mkdir(parents=True, exist_ok=True)
            with open(Path(out, self._FILE), "x", encoding="utf-8") as file:
                file.write(self._json)
        except OSError as cause:
            raise OutputError(f"{out}: cannot be written: {cause}") from cause
        return Path(out).absolute()

    def _as_input(self) -> MemoryFile:
        return MemoryFile(self._FILE, self._json.encode())

    def __getstate__(self) -> str:
        return self._json

    def __setstate__(self, state: str) -> None:
        self._json, self._training = state, None

    def __repr__(self) -> str:
        return f"<jounce.{type(self).__name__}>" + (f"\n{self._training!r}" if self._training else "")

    def _repr_html_(self) -> str | None:
        return self._training._repr_html_() if self._training else None
