"""Single files of libraries whose import takes longer than analysing a whole corpus."""

from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from wsd_core.errors import WsdError


def package_file(package: str, path: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise WsdError(f"The library {package} is missing. Install wsd again, with its dependencies.")
    return Path(spec.origin).parent / path


def standalone_module(package: str, path: str) -> ModuleType:
    """Run one self-contained module of a package, without the package's `__init__`."""
    spec = spec_from_file_location(f"{package}_standalone", package_file(package, path))
    assert spec is not None and spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
