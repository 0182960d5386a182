"""Where the workflow's files are: inside the installed package, or at the top of a checkout."""

from swarmcy.core.sources import PACKAGE

WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").exists() else PACKAGE.parent.parent
