"""Loads the plugins and collects what they supply. A faulty plugin does not affect the others."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from operator import attrgetter
from typing import Any

import pluggy

from placewise import hooks
from placewise.backend import Backend
from placewise.registry import core_writers
from placewise.util.validation import make_unknown_name_error

RESERVED_BACKEND_NAMES = ("auto", "geometry")


class PluginWarning(UserWarning):
    """A plugin failed to load, or supplied a name that was taken."""


class NameMap[Item](dict[str, Item]):
    """The items of one `category` by name. An unknown name raises BadInput with a suggestion."""

    def __init__(self, category: str) -> None:
        self.category = category

    def __missing__(self, name: str) -> Item:
        raise make_unknown_name_error(self.category, name, self)


class Registry:
    """A set of plugins. Each of its properties maps names to what one hook supplied.

    Args:
        plugins: Further modules or objects with hook implementations, by name.
        installed: Whether to load the entry points of the group `placewise`.

    Attributes:
        errors: The message of each `PluginWarning` so far.
    """

    def __init__(self, plugins: Mapping[str, object] | None = None, installed: bool = True) -> None:
        self.errors: list[str] = []
        self._manager = pluggy.PluginManager("placewise")
        self._manager.add_hookspecs(hooks)
        self._register(core_writers.__name__, core_writers)
        for entry_point in _find_entry_points() if installed else ():
            try:
                self._register(entry_point.name, entry_point.load())
            except (Exception, SystemExit) as error:
                self._warn(f"plugin {entry_point.name!r} failed to load: {error!r}")
        for name, plugin in (plugins or {}).items():
            self._register(name, plugin)

    @cached_property
    def puzzles(self) -> NameMap[hooks.Puzzle]:
        return self._collect("puzzle")

    @cached_property
    def backends(self) -> NameMap[type[Backend]]:
        return self._collect("backend")

    @cached_property
    def readers(self) -> NameMap[hooks.Reader]:
        return self._collect("reader")

    @cached_property
    def writers(self) -> NameMap[hooks.Writer]:
        return self._collect("writer", display_name="format")

    @cached_property
    def executors(self) -> NameMap[hooks.Executor]:
        return self._collect("executor")

    @cached_property
    def commands(self) -> NameMap[hooks.Command]:
        return self._collect("command")

    def _register(self, name: str, plugin: object) -> None:
        self._manager.register(plugin, name)
        for hook in self._manager.get_hookcallers(plugin) or ():
            if not hook.has_spec():
                hook_names = [key for key in vars(hooks) if key.startswith("placewise_")]
                error = make_unknown_name_error("hook", hook.name, hook_names)
                self._warn(f"plugin {name!r} has an {error}")

    def _collect(self, category: str, display_name: str | None = None) -> NameMap[Any]:
        items: NameMap[Any] = NameMap(display_name or category)
        owners = dict.fromkeys(RESERVED_BACKEND_NAMES if category == "backend" else (), "the core")
        for plugin_name, name, item in self._call_hook(category):
            if name in owners:
                self._warn(
                    f"{category} {name!r} of plugin {plugin_name!r} is ignored: "
                    f"{owners[name]} has registered that name"
                )
            else:
                owners[name], items[name] = f"plugin {plugin_name!r}", item
        return items

    def _call_hook(self, category: str) -> Iterator[tuple[str, str, Any]]:
        """Yield the plugin's name, the item's name and the item, for each item of `category`."""
        # Each implementation is called separately, since pluggy's own call ends at the first error.
        hook = getattr(self._manager.hook, f"placewise_{category}s")
        # In registration order: `trylast` would move an implementation ahead of the bundled ones.
        ranks = {name: rank for rank, (name, _) in enumerate(self._manager.list_name_plugin())}
        for hookimpl in sorted(hook.get_hookimpls(), key=lambda other: ranks[other.plugin_name]):
            plugin_name = hookimpl.plugin_name
            try:
                entries = [(plugin_name, item.name, item) for item in hookimpl.function()]
            except Exception as error:
                self._warn(f"plugin {plugin_name!r} failed to supply its {category}s: {error!r}")
            else:
                yield from entries

    def _warn(self, message: str) -> None:
        self.errors.append(message)
        warnings.warn(message, PluginWarning, stacklevel=2)


def _find_entry_points() -> list[EntryPoint]:
    """Return the entry points by name, the bundled first, so that no other can take their names."""
    by_distribution = defaultdict(list)
    for entry_point in sorted(entry_points(group="placewise"), key=attrgetter("name")):
        by_distribution[entry_point.dist].append(entry_point)
    distributions = list(by_distribution)
    if len(distributions) > 1:  # reading a name parses the metadata, which is slow
        distributions.sort(
            key=lambda distribution: getattr(distribution, "name", "") != "placewise"
        )
    return [item for distribution in distributions for item in by_distribution[distribution]]


@cache
def get_default_registry() -> Registry:
    """Return the registry of the installed plugins, which is used wherever no other is passed."""
    return Registry()
