# A study of your own. `swarmcy reproduce` runs it, and docs/configuration.md lists all keys.

results: results    # the output folder
seed: 0
replicates: 3       # runs at each point of the grid
steps: 30000

# Any setting of the model can stand here: see `swarmcy simulate --help`.
# senses: [position, heading]
# boundary: disc
# fitness_function: my_module:my_function

# Every combination is run. Any setting of the model can be an axis.
grid:
  kappa: [1, 2, 3, 4, 6, 9]    # how many neighbours an agent senses
  noise: [0.05, 0.95]

# Run the grid again without evolution, with the evolved agents blinded, and with clones of the fittest.
# controls: [unevolved, blinded, clones]

# Each sweep runs the grid with the settings that it overrides.
# sweeps:
#   evolved: {}
#   vicsek: {rule: vicsek}

# Your own numbers, each from a function that takes a run.
# observables:
#   spread: my_module:spread

# Your own recordings, for `swarmcy reproduce recordings`: see docs/tracks.md.
# samples: samples.csv
