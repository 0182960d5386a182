"""A study is some sweeps and a folder for their results: the config's own, the quick one, or the audit."""

from swarmcy.pipeline.sweep import Sweep
from swarmcy.settings import Settings


class Study(Settings):
    """What every job after the measurements needs to know. It is saved as `study.json` beside the results."""

    sweeps: list[Sweep]
    resamples: int
    model: str
    """Digest of the simulator's code"""
    is_main: bool
    """The main study's folder holds the cache, and the folders of the others"""
    measured: dict[str, list[tuple[str, str]]]
    """For each sweep and batch, the files under `work/` with its descriptors and its regimes"""

    def sweep(self, folder: str) -> Sweep:
        return next(sweep for sweep in self.sweeps if sweep.folder == folder)
