"""The package exports its parsers without importing them in advance."""

import subprocess
import sys

from placewise import formats


def test_every_exported_name_resolves():
    assert [name for name in formats.__all__ if not hasattr(formats, name)] == []
    assert not hasattr(formats, "parse_table_rows")


def test_importing_the_package_imports_no_parser():
    script = "import sys, placewise.formats.writers; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "placewise.formats.writers" in modules
    assert "placewise.formats.tokenizer" not in modules
