"""NumPy files, read without running any code that they hold."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

from swarmcy.errors import UserError

NUMPY_NAMES = ("_reconstruct", "ndarray", "dtype", "scalar")


def load_arrays(path: Path) -> dict[str, Any]:
    """The arrays of an .npz, the one of an .npy as `trajectories`, or the entries of idtracker.ai's pickled dict."""
    with path.open("rb") as file:
        try:
            if file.read(2) == b"PK":
                return dict(np.lib.npyio.NpzFile(file))
            file.seek(0)
            np.lib.format.read_magic(file)
            if not np.lib.format.read_array_header_1_0(file)[2].hasobject:
                return {"trajectories": np.load(path)}
            (entries,) = _Unpickler(file, encoding="latin1").load().state[-1]
            return {name: _rebuild(entries[name]) for name in ("trajectories", "frames_per_second") if name in entries}
        except Exception as error:  # zipfile, pickle and NumPy raise many kinds for a damaged file
            raise UserError(f"it is damaged, cut short or not made of plain arrays ({error})") from None


class _Call:
    """What a pickle asks of NumPy, noted down and not done: even those four names can be abused."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        if module.partition(".")[0] != "numpy" or name not in NUMPY_NAMES:
            raise pickle.UnpicklingError(f"its pickle would run {module}.{name}")
        return type(name, (_Call,), {})


def _rebuild(value: Any) -> Any:
    if not isinstance(value, _Call):
        return value
    shape, dtype, is_fortran, data = (
        value.state[1:] if value.state else ((), value.arguments[0], False, value.arguments[1])
    )
    flat = np.frombuffer(data.encode("latin1") if isinstance(data, str) else data, dtype.state[1] + dtype.arguments[0])
    return flat.reshape(shape, order="F" if is_fortran else "C")
