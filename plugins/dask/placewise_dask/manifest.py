"""Verifies that a worker and the client agree on the work units.

Classes are pickled by reference, so a worker's own code decides what a unit's index means.
"""

import io
import json
import pickle
import sys
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cloudpickle

import placewise as pw
from placewise.units import Split

VERSION = version("placewise")


class ManifestMismatch(Exception):
    """A worker's code or work units differ from the client's. The message says how."""


def serialize_split(split: Split) -> tuple[bytes, str]:
    """Return the pickled `split`, and a JSON manifest of its source code and work units."""
    package_names = {"placewise", "placewise_dask"}

    class PackageRecorder(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            if isinstance(value, Split | pw.Backend | pw.Rule):
                modules = [base.__module__ for base in type(value).__mro__]
                package_names.update(module.partition(".")[0] for module in modules)
            return super().reducer_override(value)

    PackageRecorder(buffer := io.BytesIO()).dump(split)
    # The classes of a script or a notebook, and of a registered module, are pickled by value.
    package_names -= {"__main__", *cloudpickle.list_registry_pickle_by_value()}
    package_names -= sys.stdlib_module_names
    manifest = _describe_code(sorted(package_names)) | _describe_units(split)
    return buffer.getvalue(), json.dumps([sorted(package_names), manifest])


def load_split(pickled_split: bytes, manifest: str) -> Split:
    """Return the split. Raise ManifestMismatch if this process does not match `manifest`."""
    package_names, expected = json.loads(manifest)
    _check_entries(_describe_code(package_names), expected)
    split: Split = pickle.loads(pickled_split)
    _check_entries(_describe_units(split), expected)
    return split


def _check_entries(actual: dict[str, str], expected: dict[str, str]) -> None:
    for key, value in actual.items():
        if value != expected.get(key):
            raise ManifestMismatch(f"it has {key} {value}, and the client has {expected.get(key)}")


def _describe_units(split: Split) -> dict[str, str]:
    return {"unit count": str(len(split)), "split identity": split.identity}


def _describe_code(package_names: list[str]) -> dict[str, str]:
    digests = {f"{name} source digest": _compute_source_digest(name) for name in package_names}
    return {"Placewise": VERSION} | digests


@cache  # an upgrade on disk does not change the code that a process has already loaded
def _compute_source_digest(package_name: str) -> str:
    """Return a digest of the package's Python files, with normalised line endings."""
    if (spec := find_spec(package_name)) is None:
        return "(not installed)"
    directories = map(Path, spec.submodule_search_locations or ())
    files = {
        path.relative_to(directory).as_posix(): path
        for directory in directories
        for path in directory.rglob("*.py")
    } or {"": Path(str(spec.origin))}
    digest = sha256()
    for name in sorted(files):
        content = files[name].read_bytes().replace(b"\r\n", b"\n")
        digest.update(name.encode() + sha256(content).digest())
    return digest.hexdigest()[:16]
