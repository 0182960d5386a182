# For `--software-deployment-method conda`. Jobs run in the Python that started the workflow, which has swarmcy.
channels:
  - conda-forge
dependencies:
  - python>=3.11
