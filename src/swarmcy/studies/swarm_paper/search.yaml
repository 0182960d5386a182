# The design of the search over readings. docs/readings.md explains it.
#
# A model is one combination of the choices that change the simulation. A reading is a model with one combination of
# the estimators. Each round runs its models on every n-th point of the grid, and measures them with every estimator.
#
# The score of a reading is its mean absolute error over the published numbers that claims.yaml marks as fitted, each
# counted once. A count enters as a share of its whole. The winner is the reading with the lowest score in the finals.

shared:
  seed: 1000            # config.yaml uses another, so that the winner is judged on runs that did not choose it
  fitness_over: nearest # as in the paper's Eq. 2
  grid:                 # the paper's, with the middle one of every three noise levels
    kappa: [1, 2, 3, 4, 5, 6, 7, 8, 9]
    fov: [pi/2, pi, 3pi/2, 2pi]
    omega: [pi/2, pi, 3pi/2, 2pi]
    noise: [0.01, 0.04, 0.07, 0.1, 0.3, 0.6, 0.9]

# Every combination of five choices, except that an agent which senses along its own axes cannot name a heading.
survey:
  every: 17
  models:
    - output: turn
      grid:
        axes: [own, world]
        neighbours: [nearest, in_view]
        noise_scale: [dt, pi, uniform]
        turn_limit: [per_time, per_step]
    - output: heading
      axes: world
      grid:
        neighbours: [nearest, in_view]
        noise_scale: [dt, pi, uniform]
        turn_limit: [per_time, per_step]

# The survey's four best models, each ranked by its best estimators; and the very best again with each other value of
# initial_weights and fitness_over, and with frames 50 steps apart. They run on a new seed.
finals:
  every: 5
  seed: 1001
  output: heading       # the very best, which each entry below changes
  axes: world
  neighbours: nearest
  noise_scale: pi
  turn_limit: per_step
  models:
    - grid: {noise_scale: [pi, uniform]}
    - {neighbours: in_view}
    - {output: turn, axes: own, turn_limit: per_time}
    - grid: {initial_weights: [normal, glorot]}
    - {fitness_over: sensed}
    - {frame_every: 50}

# What the specification curve calls each option.
words:
  "axes: own": Inputs along own axes
  "axes: world": Inputs along the world's
  "neighbours: in_view": Nearest of those in view
  "neighbours: nearest": Nearest of all
  "noise_scale: dt": Noise N(0, dt)
  "noise_scale: pi": Noise N(0, π²)
  "noise_scale: uniform": Uniform noise
  "turn_limit: per_step": Turn at most ω
  "turn_limit: per_time": Turn at most ω·dt
  "output: heading": Output is a heading
  "output: turn": Output is a turn
  "controller: each": Genome by genome
  "controller: mean": Mean genome
  "probes: box": Probed over the arena
  "probes: seen": Probed with inputs seen
  "probes: unit": Probed within ±1
  "angles: absolute": Absolute angles
  "angles: relative": Relative angles
  "nematic_over: nearest": Local order of the nearest
  "nematic_over: sensed": Local order of those sensed
  "self_weight: false": Graph without self-links
  "self_weight: true": Graph with self-links
