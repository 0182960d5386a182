"""The workflow's Python side. Its modules resolve config.yaml; its packages plan, run and store the work."""

from swarmcy.core.sources import PACKAGE

# The Snakefile's folder: inside the installed package, or the top of a checkout.
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").exists() else PACKAGE.parent.parent
