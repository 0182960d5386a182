"""The gathering world: one controller's lifetimes, each in its own layout. tests/gathering_twin.py defines it."""

from libc.math cimport ceil, cos, fabs, sin, sqrt
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector as Array

from swarmcy.core.lanes cimport *
from swarmcy.core.vector_math cimport cosine, exp, sine, tanh

include "swarmcy/gathering/kernel/state.pxi"
include "swarmcy/gathering/kernel/sensing.pxi"
include "swarmcy/gathering/kernel/moving.pxi"
include "swarmcy/gathering/kernel/carrying.pxi"


cdef void locate_robots(Robots* robots) noexcept nogil:
    cdef int first
    for first from 0 <= first < robots.count by LANES:
        store(robots.point + first, from_bits(packed(load(robots.x + first), load(robots.y + first), GRID)))


cdef void finish_step(World* world) noexcept nogil:
    cdef uint32_t[MOST] bumps
    cdef bint any_bump
    cdef int robot
    cdef bint moved = collide(world, bumps, &any_bump)
    if not (moved or world.turning or world.next_arrival < NEVER):
        world.last_chance = 0  # every later step would repeat this one
    if any_bump:
        for robot in reversed(range(world.robots.free)):  # a grip moves no robot that is still to come
            if bumps[robot] != SIGN and world.blocks.lacking[bumps[robot]] > 0:
                grip(world, robot, bumps[robot])
    if world.step == world.next_arrival:
        release(world)
    if any_bump or world.step == world.next_arrival:
        look_ahead(world)
    locate_robots(&world.robots)


cdef void advance(World** worlds, int count, const Sensors* sensors, const Network* network) noexcept nogil:
    """One step of several lifetimes, phase by phase, so that the processor can overlap their chains of arithmetic."""
    cdef World* world
    cdef int unit
    for world in worlds[:count]:
        sense(world, sensors)
    for unit in range(network.units):
        for world in worlds[:count]:
            think(world, network, unit)
    for world in worlds[:count]:
        world.step += 1
        if world.next_arrival < NEVER:
            carry(&world.blocks, world.step)
        world.turning = drive(world, network)
    for world in worlds[:count]:
        finish_step(world)


cdef void mount_sensors(Sensors* sensors, rows):
    cdef double range, bearing, orientation, fov
    cdef int index
    for index, (kind, bearing, orientation, range, fov) in enumerate(rows):
        sensors.kind[index], sensors.range[index] = kind, range
        sensors.reach[index] = range * INFRARED_REACH if kind == INFRARED else range
        sensors.mount_x[index], sensors.mount_y[index] = RADIUS * cos(bearing), RADIUS * sin(bearing)
        sensors.axis_x[index], sensors.axis_y[index] = cos(bearing + orientation), sin(bearing + orientation)
        sensors.edge_x[index], sensors.edge_y[index] = cos(fov / 2), sin(fov / 2)
        sensors.ranging += kind < CAMERA
        sensors.sectors += kind != ZONE
        sensors.count += 1


cdef void lay_out(World* world, layout):
    cdef Robots* robots = &world.robots
    cdef Blocks* blocks = &world.blocks
    cdef double x, y, angle, side, speed, circle
    cdef int index
    robots.count = robots.free = len(layout.robots)
    for index, (x, y, angle) in enumerate(layout.robots):
        robots.x[index], robots.y[index], robots.cos[index], robots.sin[index] = x, y, cos(angle), sin(angle)
        robots.name[index] = index
    blocks.count = len(layout.blocks)
    for index, (x, y, angle, side, team, speed) in enumerate(layout.blocks):
        blocks.x[index], blocks.y[index], blocks.cos[index], blocks.sin[index] = x, y, cos(angle), sin(angle)
        blocks.half[index], blocks.team[index], blocks.lacking[index] = side / 2, team, team
        circle = side * sqrt(0.5) + 0.005  # wide enough for the grid's rounding
        blocks.shadow[index], blocks.touch[index] = <uint32_t>(circle * GRID * UNIT), touching_limit(circle + RADIUS)
        blocks.widest = max(blocks.widest, circle)
        plan_journey(blocks, index, speed, world.zone)
    carry(blocks, 0)
    locate_robots(robots)
    look_ahead(world)


cdef class Lifetimes:
    """Takes a `Controller`, a `Layout` for each lifetime, and the zone as (left, right, depth)."""

    cdef Array[World] worlds
    cdef Array[float] values, biases
    cdef Array[int] starts
    cdef Array[Term] terms
    cdef Sensors sensors
    cdef Network network

    def __init__(self, controller, layouts, zone, int steps):
        if len(controller.sensors) > SHORT or any([max(len(each.robots), len(each.blocks)) > MOST for each in layouts]):
            raise ValueError(f"the world holds at most {MOST} robots, {MOST} blocks and {SHORT} sensors")
        mount_sensors(&self.sensors, controller.sensors)
        self.starts.push_back(0)
        for bias, terms in controller.units:
            for source, weight in terms:
                self.terms.push_back(Term(source, weight))
            self.biases.push_back(bias)
            self.starts.push_back(self.terms.size())
        self.network = Network(
            len(controller.units), self.sensors.count, controller.left, controller.right,
            self.biases.data(), self.starts.data(), self.terms.data(),
        )
        cdef size_t index, room = (self.sensors.count + self.network.units) * MOST + LANES
        cdef World* world
        self.worlds.resize(len(layouts))
        self.values.resize(room * len(layouts))
        for index, layout in enumerate(layouts):
            world = &self.worlds[index]
            world.zone, world.steps, world.values = Zone(zone[0], zone[1], zone[2]), steps, &self.values[room * index]
            lay_out(world, layout)

    def settle(self):
        """Run each lifetime until its score can no longer change. Returns the robot-steps that this took."""
        cdef Array[World*] running
        cdef size_t index
        cdef long long robot_steps = 0
        running.reserve(self.worlds.size())
        with nogil:
            while True:
                running.clear()
                for index in range(self.worlds.size()):
                    if self.worlds[index].step < self.worlds[index].last_chance:
                        running.push_back(&self.worlds[index])
                        robot_steps += self.worlds[index].robots.count
                if running.empty():
                    break
                advance(running.data(), running.size(), &self.sensors, &self.network)
        return robot_steps

    def arrivals(self):
        """For each lifetime, the steps at which blocks reach the zone; None for one that does not in time."""
        cdef World* world
        cdef size_t index
        result = []
        for index in range(self.worlds.size()):
            world = &self.worlds[index]
            steps = [int(world.blocks.departure[k] + world.blocks.journey[k]) for k in range(world.blocks.count)]
            result.append([step if step <= world.steps else None for step in steps])
        return result

    def step(self, int count=1):
        """Advance the first lifetime, with no shortcut."""
        cdef World* world = &self.worlds[0]
        for _ in range(count):
            advance(&world, 1, &self.sensors, &self.network)

    def robots(self):
        """The first lifetime's robots: x, y, the heading's cosine and sine, and the block held or -1."""
        cdef Robots* robots = &self.worlds[0].robots
        cdef int k
        return self._by_name([
            (robots.x[k], robots.y[k], robots.cos[k], robots.sin[k], -1 if k < robots.free else <int>robots.block[k])
            for k in range(robots.count)
        ])

    def blocks(self):
        """The centres of the first lifetime's blocks."""
        return [(self.worlds[0].blocks.x[k], self.worlds[0].blocks.y[k]) for k in range(self.worlds[0].blocks.count)]

    def readings(self):
        """What each sensor of each robot reads in the first lifetime; 0 for a robot that holds a block."""
        cdef World* world = &self.worlds[0]
        cdef int k, sensor, free = world.robots.free
        sense(world, &self.sensors)
        return self._by_name([
            [world.values[sensor * free + k] if k < free else 0.0 for sensor in range(self.sensors.count)]
            for k in range(world.robots.count)
        ])

    cdef _by_name(self, rows):
        return [row for _, row in sorted([(self.worlds[0].robots.name[k], row) for k, row in enumerate(rows)])]
