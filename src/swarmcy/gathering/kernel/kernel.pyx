"""The gathering world: one lifetime of a team with one controller. tests/gathering_twin.py defines it."""

from libc.math cimport M_PI, ceil, cos, sin, sqrt
from libc.stdint cimport uint32_t, uint64_t

from swarmcy.core.lanes cimport *
from swarmcy.core.vector_math cimport cosine, exp, sine, tanh

cdef extern from * nogil:
    float sqrtf "__builtin_sqrtf"(float)
    float fabsf "__builtin_fabsf"(float)

include "swarmcy/gathering/kernel/state.pxi"
include "swarmcy/gathering/kernel/sensing.pxi"
include "swarmcy/gathering/kernel/driving.pxi"
include "swarmcy/gathering/kernel/colliding.pxi"
include "swarmcy/gathering/kernel/carrying.pxi"


cdef inline int count_commands(World* world) noexcept nogil:
    """A step's command comes before or after its move, at random. So 0, 1 or 2 commands lie between two moves."""
    cdef int earlier = world.late
    world.random = world.random * 6364136223846793005ull + 1442695040888963407ull  # Knuth's congruential generator
    world.late = world.random >> 63
    return earlier + (not world.late)


cdef inline void locate(World* world) noexcept nogil:
    put_on_grid(world.robots.point, world.robots.x, world.robots.y, world.robots.count)
    put_on_grid(world.blocks.point, world.blocks.x, world.blocks.y, world.blocks.count)


cdef inline void take_step(World* world, int size, Sensing* sensing, const Network* network) noexcept nogil:
    cdef int first, commands = count_commands(world)
    cdef bint changed = world.blocks.moving
    cdef Bumps bumps
    if commands:
        if size == SHORT and max(world.robots.free, world.blocks.count) <= TINY:
            sense(sensing, world, TINY, network.values)
        else:
            sense(sensing, world, size, network.values)
        run_network(network[0], world.robots.free)
    for first from 0 <= first < world.robots.free by LANES:
        accelerate(&world.robots, first, network, commands)
    changed |= collide(world, size, &bumps)
    if bumps.count:
        answer_bumps(world, &bumps)
    for first from 0 <= first < world.robots.free by LANES:
        changed |= move(&world.robots, first)
    if world.blocks.moving:
        carry(world)
    locate(world)
    world.step += 1
    world.at_rest = world.still and not changed and commands == 2  # the hardest push that this controller will give
    world.still = not changed


cdef inline bint is_over(const World* world) noexcept nogil:
    return world.at_rest or world.blocks.delivered == world.blocks.count


cdef void advance(World* world, Sensing* sensing, const Network* network) noexcept nogil:
    if max(world.robots.count, world.blocks.count) <= SHORT:
        take_step(world, SHORT, sensing, network)
    else:
        take_step(world, MOST, sensing, network)


cdef void mount_sensors(Sensors* sensors, rows, bint faulty):
    cdef double range, bearing, orientation, cut
    cdef float fov  # as in the authors' code, where a field of view of π thus has edges that lean back
    cdef int index
    sensors.faulty = faulty
    for index, (kind, bearing, orientation, range, fov) in enumerate(rows):
        sensors.kind[index], sensors.range[index], sensors.reach[index] = kind, range, range
        if kind == INFRARED:
            sensors.reach[index] *= min(INFRARED_REACH / (cos(fov / 2) if faulty else 1), 1.0)
        elif faulty and range * min(1.0, 2 * sin(fov / 2)) < 0.05:  # the twin's `Sector` says why
            sensors.collapsed[index], sensors.reach[index] = ~0u, 1
        sensors.mount_x[index], sensors.mount_y[index] = RADIUS * cos(bearing), RADIUS * sin(bearing)
        sensors.axis_x[index], sensors.axis_y[index] = cos(bearing + orientation), sin(bearing + orientation)
        sensors.edge_x[index], sensors.edge_y[index] = cos(fov / 2), sin(fov / 2)
        cut = fov * (6 / max(ceil(fov / (M_PI / 8)), 6.0) - 0.5)
        sensors.cut_x[index], sensors.cut_y[index] = cos(cut), sin(cut)
        sensors.first_camera += (kind < CAMERA) << 7
        sensors.with_sector += kind != ZONE
        sensors.count += 1


cdef void lay_out(World* world, layout):
    cdef Robots* robots = &world.robots
    cdef Blocks* blocks = &world.blocks
    cdef double x, y, angle, side, circle
    cdef int index
    world.random, robots.count, robots.free = layout.noise, len(layout.robots), len(layout.robots)
    for index, (x, y, angle) in enumerate(layout.robots):
        robots.x[index], robots.y[index], robots.cos[index], robots.sin[index] = x, y, cos(angle), sin(angle)
        robots.turn_cos[index], robots.identity[index] = 1, index
    blocks.count = len(layout.blocks)
    for index, (x, y, angle, side, team, speed) in enumerate(layout.blocks):
        blocks.x[index], blocks.y[index], blocks.cos[index], blocks.sin[index] = x, y, cos(angle), sin(angle)
        blocks.half[index], blocks.team[index], blocks.speed[index] = side / 2, team, speed
        circle = side * sqrt(0.5) + 0.005  # wide enough for the grid's rounding
        blocks.circle[index], blocks.touch[index] = <uint32_t>(circle * GRID * UNIT), touching_limit(circle + RADIUS)
        blocks.widest = max(blocks.widest, circle)
        move_block(world, index, 0, 0)
    locate(world)


cdef class Lifetime:
    """Takes a `Controller`, a `Layout`, and the zone as (left, right, depth)."""

    cdef list memory
    cdef World* world
    cdef Sensing* sensing
    cdef Network network

    def __init__(self, controller, layout, zone, bint sensor_faults):
        if len(controller.sensors) > TINY or max(len(layout.robots), len(layout.blocks)) > MOST:
            raise ValueError(f"the world holds at most {MOST} robots, {MOST} blocks and {TINY} sensors")
        self.memory = []
        self.world = <World*>self.allocate(1, sizeof(World))
        self.world.zone = Zone(zone[0], zone[1], zone[2])
        lay_out(self.world, layout)
        cdef Sensing* sensing = <Sensing*>self.allocate(1, sizeof(Sensing))
        mount_sensors(&sensing.sensors, controller.sensors, sensor_faults)
        cdef size_t sectors = sensing.sensors.with_sector * len(layout.robots) + LANES
        cdef size_t pairs = sectors * len(layout.blocks)
        sensing.sectors = <uint32_t*>self.allocate(sectors)
        sensing.views = <View*>self.allocate(sectors // LANES, sizeof(View))
        sensing.nearest, sensing.needed = <float*>self.allocate(sectors), <uint32_t*>self.allocate(sectors)
        sensing.pairs, sensing.teams = <uint32_t*>self.allocate(pairs), <uint32_t*>self.allocate(pairs)
        sensing.distances = <float*>self.allocate(pairs)
        self.sensing = sensing
        self.load_network(controller)

    cdef void* allocate(self, size_t count, size_t size=4) except NULL:
        """Zeroed memory that starts on a cache line, with room for a vector to run over its end."""
        self.memory.append(bytearray(count * size + 128))
        return <void*>((<size_t><char*>self.memory[len(self.memory) - 1] + 63) // 64 * 64)

    cdef void load_network(self, controller):
        cdef Network* network = &self.network
        cdef int first_term, end_term = 0, inputs = len(controller.sensors)
        network.values = <float*>self.allocate((inputs + len(controller.units)) * ROW)
        network.left, network.right = controller.left * ROW, controller.right * ROW
        network.units = <Unit*>self.allocate(len(controller.units), sizeof(Unit))
        network.terms = <Term*>self.allocate(sum([len(unit.terms) for unit in controller.units]), sizeof(Term))
        depths = [0] * inputs
        for unit in controller.units:
            depths.append(1 + max([depths[source] for source, _ in unit.terms], default=0))
        for row in sorted(range(inputs, len(depths)), key=depths.__getitem__):  # so that few wait for the one before
            unit, first_term = controller.units[row - inputs], end_term
            for source, weight in unit.terms:
                network.terms[end_term] = Term(source * ROW, weight)
                end_term += 1
            network.units[network.count] = Unit(row * ROW, first_term, end_term, unit.bias)
            network.count += 1

    def advance(self, int steps):
        """Take this many steps, or fewer if the lifetime is over before."""
        cdef World* world = self.world
        cdef int end = world.step + steps
        with nogil:
            while world.step < end and not is_over(world):
                advance(world, self.sensing, &self.network)

    @property
    def over(self):
        """Whether every block is in the zone, or nothing will ever move again."""
        return is_over(self.world)

    @property
    def step(self):
        return self.world.step

    def robots(self):
        """A row for each: x, y, the heading's cosine and sine, the block held or -1, the velocity, and the spin."""
        cdef Robots* r = &self.world.robots
        cdef int k
        return self._in_starting_order([
            [r.x[k], r.y[k], r.cos[k], r.sin[k]]
            + ([-1, r.velocity_x[k], r.velocity_y[k], r.spin[k]] if k < r.free else [r.block[k], 0.0, 0.0, 0.0])
            for k in range(r.count)
        ])

    def blocks(self):
        """A row for each: x, y, the cosine and sine of a face's normal, and whether it is in the zone."""
        cdef Blocks* b = &self.world.blocks
        return [(b.x[k], b.y[k], b.cos[k], b.sin[k], b.in_zone[k]) for k in range(b.count)]

    def sensor_values(self):
        """A row for each robot, with a value for each sensor; 0 for a robot that holds a block."""
        cdef int k, sensor, sensors = self.sensing.sensors.count, free = self.world.robots.free
        sense(self.sensing, self.world, MOST, self.network.values)
        return self._in_starting_order([
            [self.network.values[sensor * ROW + k] if k < free else 0.0 for sensor in range(sensors)]
            for k in range(self.world.robots.count)
        ])

    cdef _in_starting_order(self, rows):
        return [row for _, row in sorted([(self.world.robots.identity[k], row) for k, row in enumerate(rows)])]
