"""The swarm's step and breeding, with one agent in each vector lane. tests/swarm_twin.py says the same in NumPy.

Positions and headings are 32-bit fractions of a period and of a turn, called counts, so a torus costs nothing. An arena
with walls takes up less than half the period, so that the short way between two agents never crosses a wall.

An array that is `const` is read, and any other is written. A function `x_as` is inlined with constant sizes, to unroll.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport M_PI, remainder
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset
from libcpp.algorithm cimport nth_element, upper_bound
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from swarmcy.core.lanes cimport *
from swarmcy.core.streams cimport Draw, normal_pair, scramble, threefry, uniform
from swarmcy.core.vector_math cimport angle_of, cosine, exp, log, sine, tanh

import math

import numpy as np

include "swarmcy/swarm/kernel/team.pxi"
include "swarmcy/swarm/kernel/state.pxi"
include "swarmcy/swarm/kernel/ranking.pxi"
include "swarmcy/swarm/kernel/scan.pxi"
include "swarmcy/swarm/kernel/cells.pxi"
include "swarmcy/swarm/kernel/search.pxi"
include "swarmcy/swarm/kernel/networks.pxi"
include "swarmcy/swarm/kernel/rules.pxi"
include "swarmcy/swarm/kernel/senses.pxi"
include "swarmcy/swarm/kernel/step.pxi"
include "swarmcy/swarm/kernel/engine.pxi"
include "swarmcy/swarm/kernel/breeding.pxi"
