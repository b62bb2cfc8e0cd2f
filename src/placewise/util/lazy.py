"""Deferred imports, which keep a plugin's entry point and a package's root fast to load."""

import sys
from collections.abc import Callable, Mapping
from functools import cache, partial
from pkgutil import resolve_name
from typing import Any


def lazy_function(path: str) -> Callable[..., Any]:
    """Return a function that imports the callable at `path`, "module:name", when it is called."""
    get_function = cache(partial(resolve_name, path))
    return lambda *arguments, **keywords: get_function()(*arguments, **keywords)


def lazy_attributes(package: str, names_by_module: Mapping[str, str]) -> Callable[[str], Any]:
    """Return a `__getattr__` for `package` that imports each name from its submodule on first use.

    Each value of `names_by_module` has a submodule's names, separated by spaces.
    """

    def get_attribute(name: str) -> Any:
        for module, names in names_by_module.items():
            if name in names.split():
                value = resolve_name(f"{package}.{module}:{name}")
                setattr(sys.modules[package], name, value)  # later accesses then cost nothing
                return value
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return get_attribute
