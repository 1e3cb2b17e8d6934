from importlib.util import find_spec
from pathlib import Path


def package_folder(name: str) -> Path:
    """Where a package that is used only for its files lies, found without importing it."""
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent
