"""The kernel cache: a stale, damaged or unwritable file only causes a compilation."""

import errno
import importlib.util
import sys
from pathlib import Path
from types import SimpleNamespace

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

from placewise_native.cache import _compute_source_checksum, compile_with_cache

KERNEL_SOURCE = """
from placewise_native.constants import FACTOR

def multiply(value):
    return FACTOR * value
"""


@pytest.fixture
def load_kernel(tmp_path, monkeypatch):
    """Return a function that loads a kernel afresh, as another process would."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    source = tmp_path / "sample_kernel.py"
    source.write_text(KERNEL_SOURCE)

    def load(target="avx2", factor=2):
        constants_path = tmp_path / "constants.py"
        constants_path.write_text(f"FACTOR = {factor}\n")
        constants = SimpleNamespace(__file__=constants_path, FACTOR=factor)
        monkeypatch.setitem(sys.modules, "placewise_native.constants", constants)
        _compute_source_checksum.cache_clear()
        spec = importlib.util.spec_from_file_location("sample_kernel", source)
        monkeypatch.setitem(sys.modules, spec.name, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return compile_with_cache(numba.njit, module.multiply, target)

    return load


def is_cache_hit(kernel):
    assert kernel(21) == 42
    return bool(kernel.stats.cache_hits)


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
@pytest.mark.parametrize("kept_fraction", [0, 0.5])
def test_truncated_file_is_recompiled_and_repaired(load_kernel, suffix, kept_fraction):
    assert not is_cache_hit(load_kernel())
    (path,) = Path("cache").rglob(f"*{suffix}")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept_fraction)])

    assert not is_cache_hit(load_kernel())
    assert is_cache_hit(load_kernel())


def test_full_cache_disk_is_ignored(load_kernel, monkeypatch):
    def fail_to_open(self, path):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", fail_to_open)

    assert [is_cache_hit(load_kernel()) for _ in range(2)] == [False, False]


def test_each_cpu_has_separate_files(load_kernel):
    hits = [is_cache_hit(load_kernel(target)) for target in ("avx2", "avx512", "avx2")]

    assert hits == [False, False, True]
    assert len(list(Path("cache").rglob("*.nbi"))) == 2


def test_change_to_imported_constant_invalidates_cache(load_kernel):
    assert [load_kernel(factor=factor)(10) for factor in (2, 3)] == [20, 30]
