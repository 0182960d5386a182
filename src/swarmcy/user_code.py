"""Importing and calling a user's own function, which may be in the current folder, without changing sys.path."""

import importlib
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from swarmcy.errors import UserError


def current_folder() -> str:
    return f"{Path.cwd()}/"  # the slash tells it from the caller's own entry in sys.path


def call_with_folder(folder: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Modules in `folder` can be imported during the call."""
    sys.path.append(folder)
    try:
        return function(*arguments)
    finally:
        sys.path.remove(folder)


def import_function(name: str) -> Callable[..., Any]:
    """Import `module:function`, looking in the current folder too."""
    if "<" in name or name == "functools:partial":
        raise UserError(f"'{name}' was given as a Python object, and cannot be imported: pass it again from Python")
    importlib.invalidate_caches()
    try:
        function = call_with_folder(current_folder(), pkgutil.resolve_name, name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        cause = "name the module without .py" if ".py:" in name else error
        raise UserError(f"'{name}' cannot be imported: {cause}") from None
    if not callable(function) or isinstance(function, type):
        raise UserError(f"'{name}' is not a function")
    return function
