"""The gathering world in plain NumPy, with no shortcut: its readable definition. A point is a complex number."""

import numpy as np

from swarmcy.gathering.genome import BIAS, LEFT, RIGHT

ARENA, RADIUS, GRID = 40, 0.15, 800
# From the authors' forces, masses and frictions, as changes of speed (metres a step) and of spin (radians a step).
THRUST, SLIDING_FRICTION, TORQUE, TURNING_FRICTION = 0.0357, 0.0196, 0.357, 0.523
SKIN, WALL_FRICTION = 0.015, 0.75  # a robot this near to a wall touches it
SLOT_REACH = 0.365  # how far along a face a robot may be from the slot in which it joins a team
# Fitted to what happens in their simulator.
SHOVE = 36  # how far a bump sends a loose block
PACE = 0.667  # the share of its top speed that a full team keeps up
CREEP = 0.0007  # the speed of a team that is one robot short
JOLT = 3  # how much a bump helps such a team along
RUN_OUT = 0.05  # how far a delivered block slides on
SLACK = 0.001  # a smaller overlap is left alone


def wheels(genome, sensed):
    """The left and right drives after four synchronous passes. `sensed` maps a sensor's node to its values."""
    inputs, units = {BIAS: 1, **sensed}, [LEFT, RIGHT, *genome.hidden]
    values = dict.fromkeys(units, 0)
    for _ in range(4):
        totals = dict.fromkeys(units, 0)
        for link in genome.enabled_links:
            totals[link.target] = totals[link.target] + link.weight * (inputs | values).get(link.source, 0)
        values = {node: (1 + np.tanh(4.9 * total / 2)) / 2 for node, total in totals.items()}  # 1 / (1 + exp(-4.9 x))
    return 2 * values[LEFT] - 1, 2 * values[RIGHT] - 1


def unit(vector):
    return vector / np.maximum(abs(vector), 1e-12)


def on_grid(point):
    scaled = (point * GRID).astype(np.complex64).astype(complex)  # single precision decides at a cell's edge
    return (np.trunc(scaled.real) + 1j * np.trunc(scaled.imag)) / GRID


def off_walls(point, margin):
    return np.clip(point.real, margin, ARENA - margin) + 1j * np.clip(point.imag, margin, ARENA - margin)


def braked(spin):
    return np.sign(spin) * np.clip(abs(spin) - TURNING_FRICTION, 0, 1.57)


def bounced(velocity, spin, normal, braking):
    """A disc's velocity and spin after an elastic bounce, in which friction works to stop its rim from slipping.
    With `braking`, the floor's friction holds the spin back meanwhile."""
    towards, along = (velocity * normal.conj()).real, (velocity * normal.conj()).imag
    change = -along - RADIUS / 3 * braked(spin - 2 / RADIUS * along) if braking else -(along + RADIUS * spin) / 3
    reversal = 2 * np.maximum(towards, 0)
    change = np.clip(change, -WALL_FRICTION * reversal, WALL_FRICTION * reversal)
    return velocity + (1j * change - reversal) * normal, spin + 2 / RADIUS * change


class Sector:
    """What one sensor covers, with a row for each robot. The authors' faults are marked with `faulty`."""

    def __init__(self, world, sensor):
        self.world, self.range, self.faulty = world, sensor.range, world.faulty
        self.mount = (world.place + RADIUS * world.heading * np.exp(1j * sensor.bearing))[:, None]
        self.axis = (world.heading * np.exp(1j * (sensor.bearing + sensor.orientation)))[:, None]
        fov = float(np.float32(sensor.fov))  # so that π is a little over π, as it is for the authors
        self.edge = np.exp(0.5j * fov)
        self.left, self.right = self.axis * self.edge, self.axis / self.edge
        # The authors' engine merges corners that are within 5 cm. If under three are left, it takes a square of 2 m
        # around the robot for the sector. Robots that touch the square are taken to be those within 1 m of the sensor.
        self.collapsed = self.faulty and self.range * min(1, 2 * self.edge.imag) < 0.05
        # A body is seen only if it touches the sector between these edges.
        self.touch_left, self.touch_right = self.left, self.right
        if self.faulty and not self.collapsed:  # as it was before the last turn, cut after six segments of up to π/8
            self.touch_right = self.right / world.turn[:, None]
            self.touch_left = self.touch_right * np.exp(1j * fov * min(1, 6 / np.ceil(fov / (np.pi / 8))))

    def depth_inside(self, centres):
        """How far each centre is inside both the sector and the touched one."""
        offset = on_grid(centres) - on_grid(self.mount)
        left = np.where((self.touch_left / self.left).imag < 0, self.touch_left, self.left)
        right = np.where((self.touch_right / self.right).imag > 0, self.touch_right, self.right)
        return np.minimum(-(offset / left).imag, (offset / right).imag)

    def to_robots(self):
        offset = on_grid(self.world.place) - on_grid(self.mount)
        rim = RADIUS * (self.edge.real if self.faulty else 1)  # the authors measure it across the axis
        seen = (np.minimum(self.depth_inside(self.world.place), (offset / self.axis).real) >= -rim) & (rim > 0)
        distance = np.maximum(abs(offset) - RADIUS, 0)
        seen &= distance <= (1 if self.collapsed else self.range)
        return np.where(seen & ~np.eye(len(offset), dtype=bool), distance, np.inf)

    def to_blocks(self):
        """The first to hit a block, of three rays, gives its distance."""
        world, distance, shortening = self.world, np.inf, 1
        start = (self.mount - world.centre) / world.facing
        for ray in (self.right, self.left, self.axis):  # so that the first has the last word
            with np.errstate(divide="ignore", invalid="ignore"):
                ends = [
                    [(side * world.half - part(start)) / part(ray / world.facing) for side in (-1, 1)]
                    for part in (np.real, np.imag)
                ]
            entry = np.maximum(np.min(ends, axis=1).max(0), 0)
            hits = entry <= np.max(ends, axis=1).min(0)
            distance = np.where(hits, entry, distance)
            if self.faulty:  # it is projected on the axis
                shortening = np.where(hits, abs((ray / self.axis).real), shortening)
        touches = self.depth_inside(world.centre) > -(world.half * np.sqrt(2) + 0.005)
        return np.where(touches & (distance <= self.range), distance * shortening, np.inf)

    def to_walls(self):
        """Of two opposite walls, only the one that the sector reaches farther beyond is seen."""
        normals = np.array([1, 1j, -1, -1j])
        place, axis = (self.mount - complex(ARENA, ARENA) / 2) / normals, self.axis / normals  # each wall is at +x
        left, right, gap = self.touch_left / normals, self.touch_right / normals, ARENA / 2 - place.real
        cosine = np.where((left.imag >= 0) & (right.imag < 0), 1, np.maximum(left.real, right.real))
        beyond = self.range * cosine - gap
        if self.collapsed:
            heading, centre = self.world.heading / self.world.turn, self.world.place - complex(ARENA, ARENA) / 2
            beyond = (abs(heading.real) + abs(heading.imag))[:, None] - (ARENA / 2 - (centre[:, None] / normals).real)
        distance = self.faulty_wall_distance(gap, place.imag, axis) if self.faulty else gap / np.maximum(cosine, 1e-9)
        return np.where((beyond >= 0) & (beyond >= np.roll(beyond, 2, axis=1)), distance, np.inf)

    def faulty_wall_distance(self, gap, y, axis):
        """The authors take the part of the wall that is within tan(fov / 2) metres of the axis, and on it the point
        that is least far ahead of the sensor or behind it. `along` counts along the wall, to the axis's left."""
        sign, slope = np.copysign(1, axis.real), self.edge.imag / self.edge.real
        right = np.maximum((gap * axis.imag - slope) / (abs(axis.real) + 1e-9), -ARENA / 2 - sign * y)
        left = np.minimum((gap * axis.imag + slope) / (abs(axis.real) + 1e-9), ARENA / 2 - sign * y)

        def ahead(along):
            return gap * axis.real + along * sign * axis.imag

        abreast = gap * axis.real / (axis.imag + 1e-20)
        return np.hypot(gap, np.select([ahead(left) < 0, ahead(right) > 0], [left, right], abreast))


class World:
    def __init__(self, layout, settings):
        x, y, angle = np.array(layout.robots).T
        self.place, self.heading, self.turn = x + 1j * y, np.exp(1j * angle), np.ones(len(x), complex)
        self.velocity, self.spin = np.zeros(len(x), complex), np.zeros(len(x))
        self.holds, self.slot = np.full(len(x), -1), np.zeros(len(x), int)
        x, y, angle, side, team, self.speed = np.array(layout.blocks).T
        self.centre, self.facing, self.half, self.team = x + 1j * y, np.exp(1j * angle), side / 2, team.astype(int)
        self.in_zone = np.zeros(len(x), bool)
        self.left, self.right, self.depth = settings.zone
        self.faulty, self.random, self.late = settings.sensor_faults, layout.noise, False

    def read(self, sensor):
        """This sensor's value on every robot."""
        if sensor.kind == "zone":
            point = self.place + 0.1425 * self.heading
            return 1.0 * ((self.left < point.real) & (point.real < self.right) & (point.imag < self.depth))
        sector = Sector(self, sensor)
        robots, blocks = sector.to_robots(), sector.to_blocks()
        if sensor.kind == "camera":
            present, needed = 1 + np.isfinite(robots).sum(1), np.isfinite(blocks) @ self.team
            return np.where(present <= needed, present / np.maximum(needed, 1), 0)
        nearest = np.array([robots.min(1), blocks.min(1), sector.to_walls().min(1)])
        share = np.minimum(nearest.min(0), 1e8) / sensor.range
        values = {
            "ultrasonic": np.minimum(1, (1 - share) / 0.95),
            "infrared": np.minimum(1, 6.64 * (200 * share) ** 1.5 * np.exp(-100 * share) / 7.52) * (share < 0.125),
            "colour": np.choose(nearest.argmin(0), [0, 0.5 + np.minimum(share, 1) / 2, np.minimum(share, 1) / 2]),
        }
        return np.where(np.isfinite(nearest.min(0)), values[sensor.kind], 0)

    def step(self, left, right):
        self.accelerate(left, right, self.count_commands())
        jolts = np.zeros(len(self.team))
        for robot, block, push in reversed(self.collide()):
            if self.holders(block) < self.team[block] and not self.in_zone[block] and self.reaches_gripper(robot, push):
                self.grip(robot, block, push)
            if self.holders(block) == 0:
                mass = self.team[block] * (self.team[block] + 1) / 2  # 1, 3 and 6, beside a robot's 0.7
                self.move_block(block, -SHOVE * (0.7 / (0.7 + mass)) ** 2 * push)
            elif self.holders(block) == self.team[block] - 1:
                jolts[block] += JOLT * abs(push)
        self.move_robots()
        for block in np.unique(self.holds[self.holds >= 0]):
            if (missing := self.team[block] - self.holders(block)) < 2:
                distance = jolts[block] + (CREEP if missing else PACE * self.speed[block])
                self.move_block(block, distance * self.course(block))
        self.place_holders()

    def count_commands(self):
        """A step's command comes before or after its move, at random. So 0, 1 or 2 commands lie between two moves."""
        self.random = (self.random * 6364136223846793005 + 1442695040888963407) % 2**64
        earlier, self.late = self.late, self.random >= 2**63
        return earlier + (not self.late)

    def accelerate(self, left, right, commands):
        forces = np.zeros((2, len(self.place)))
        for _ in range(commands):
            for force, drive in zip(forces, (left, right), strict=True):
                # A motor weakens with speed, which the authors measure along the arena's x axis.
                force += drive * np.clip((0.05 - np.sign(drive) * self.velocity.real) / 0.03, 0, 1)
            self.velocity -= 0.8 * (self.velocity / self.heading).real * self.heading
            self.spin *= 0.92
        velocity = self.velocity + THRUST * forces.sum(0) * self.heading
        self.velocity = unit(velocity) * np.maximum(0.99 * abs(velocity) - SLIDING_FRICTION, 0)
        self.spin = 0.99 * (self.spin + TORQUE * (forces[1] - forces[0]))

    def collide(self):
        """Free robots back out of half of their overlaps, and bounce. Returns each one's last bump into a block."""
        from_blocks = self.pushes_from_blocks() * (self.holds < 0)[:, None]
        push = (self.pushes_from_robots() + from_blocks.sum(1)) * (self.holds < 0)
        push *= abs(push) > SLACK
        self.place = np.where(push != 0, off_walls(self.place + push / 2, RADIUS), self.place)
        self.velocity -= 2 * np.minimum((self.velocity * unit(push).conj()).real, 0) * unit(push)
        last = dict(np.argwhere(from_blocks))
        return [(robot, block, from_blocks[robot, block]) for robot, block in last.items()]

    def pushes_from_robots(self):
        away = self.place[:, None] - self.place
        return (np.maximum(2 * RADIUS - abs(away), 0) * np.where(self.holds < 0, 0.5, 1) * unit(away)).sum(1)

    def pushes_from_blocks(self):
        local = (self.place[:, None] - self.centre) / self.facing
        x, y = abs(local.real) - self.half, abs(local.imag) - self.half
        away = np.maximum(x, 0) + 1j * np.maximum(y, 0)
        push = np.where(away == 0, np.where(x > y, RADIUS - x, 1j * (RADIUS - y)), (RADIUS - abs(away)) * unit(away))
        push = np.copysign(push.real, local.real) + 1j * np.copysign(push.imag, local.imag)
        return push * self.facing * (abs(away) < RADIUS - SLACK)

    def move_robots(self):
        """A robot that touches a wall bounces at once. One that meets a wall on its way bounces there."""
        free, touched = self.holds < 0, unit(self.place - off_walls(self.place, RADIUS + SKIN))
        velocity, spin = bounced(free * self.velocity, free * self.spin, touched, braking=True)
        place, spin = self.place + velocity, braked(spin)
        beyond = place - off_walls(place, RADIUS)
        self.velocity, self.spin = bounced(velocity, spin, unit(beyond), braking=False)
        rest = np.minimum(abs(beyond) / np.maximum((velocity * unit(beyond).conj()).real, 1e-9), 1)  # of the step
        self.place = np.where(free, off_walls(place + rest * (self.velocity - velocity), RADIUS), self.place)
        self.turn = np.exp(1j * (spin + rest * (self.spin - spin)))
        self.heading = self.heading * self.turn

    def holders(self, block):
        return np.count_nonzero(self.holds == block)

    def course(self, block):
        return unit(complex(self.left + self.right, self.depth) / 2 - self.centre[block])

    def reaches_gripper(self, robot, push):
        """The gripper is a box at the robot's centre, 0.1 long and 0.2 wide."""
        direction = unit(push) / self.heading[robot]
        return RADIUS - abs(push) < 0.05 * abs(direction.real) + 0.1 * abs(direction.imag)

    def slot_offset(self, block, slot):
        return self.half[block] * ((2 * slot + 1) / self.team[block] - 1)

    def grip(self, robot, block, push):
        """The first robot chooses the face, which `facing` then names. A later one must touch it near a free slot."""
        face = max(self.facing[block] * np.array([1, 1j, -1, -1j]), key=lambda face: (push / face).real)
        if self.holders(block) and face != self.facing[block]:
            return
        along = ((self.place[robot] - self.centre[block]) / face).imag
        free_slots = set(range(self.team[block])) - set(self.slot[self.holds == block])
        gap, slot = min((abs(along - self.slot_offset(block, slot)), slot) for slot in free_slots)
        if self.holders(block) and gap > SLOT_REACH:
            return
        self.holds[robot], self.slot[robot], self.facing[block] = block, slot, face
        if self.holders(block) == self.team[block]:  # the team lines up to push, or to pull if that is less of a turn
            self.facing[block] = self.course(block) * np.sign((self.course(block) / face).real)

    def move_block(self, block, by):
        extent = self.half[block] * (abs(self.facing[block].real) + abs(self.facing[block].imag))
        centre = self.centre[block] = off_walls(self.centre[block] + by, extent)
        across = self.left + extent <= centre.real <= self.right - extent
        self.in_zone[block] = across and centre.imag <= self.depth - extent
        if self.in_zone[block] and self.holders(block):
            self.centre[block] += RUN_OUT * self.course(block)
            self.place_holders()
            self.holds[self.holds == block] = -1

    def place_holders(self):
        held = self.holds >= 0
        block = self.holds[held]
        offset = self.half[block] + RADIUS + 1j * self.slot_offset(block, self.slot[held])
        self.place[held], self.heading[held] = self.centre[block] + offset * self.facing[block], -self.facing[block]
