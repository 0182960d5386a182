# What happens to blocks: robots shove them, grip them, carry them and let go. Few do at once, so this is scalar code.

cdef extern from *:
    # Fitted to the authors' simulator. tests/gathering_twin.py says what each stands for.
    const float PACE "0.667f", CREEP "0.0007f", JOLT "3.0f", SHOVE "36.0f", RUN_OUT "0.05f"
    const float SLOT_REACH "0.365f"  # along the face


cdef void swap_robots(Robots* r, int a, int b) noexcept nogil:
    cdef uint32_t* column = <uint32_t*>r.x
    while column <= r.slot:  # every array of `Robots`
        column[a], column[b] = column[b], column[a]
        column += MOST


cdef inline float slot_offset(const Blocks* blocks, int block, int slot) noexcept nogil:
    """How far a slot is from the middle of its face."""
    return blocks.half[block] * ((2 * slot + 1) / blocks.team[block] - 1)


cdef void place_holders(World* world) noexcept nogil:
    """Put each robot that holds a block in its slot, with its nose to the block."""
    cdef Robots* robots = &world.robots
    cdef const Blocks* blocks = &world.blocks
    cdef int robot, block
    cdef float c, s, out, along
    for robot in range(robots.free, robots.count):
        block = robots.block[robot]
        c, s, out = blocks.cos[block], blocks.sin[block], blocks.half[block] + RADIUS
        along = slot_offset(blocks, block, robots.slot[robot])
        robots.x[robot], robots.y[robot] = blocks.x[block] + out * c - along * s, blocks.y[block] + out * s + along * c
        robots.cos[robot], robots.sin[robot] = -c, -s


cdef void set_holders(Blocks* blocks, int block, int holders) noexcept nogil:
    """A full team carries its block, and one that is a robot short creeps."""
    cdef int missing = <int>blocks.team[block] - holders
    cdef float pace = PACE * blocks.speed[block] if missing == 0 else CREEP if missing == 1 and holders else 0
    blocks.moving += (pace > 0) - (blocks.pace[block] > 0)
    blocks.holders[block], blocks.pace[block] = holders, pace


cdef inline (float, float) course(const World* world, int block) noexcept nogil:
    """The direction from a block to the zone's centre."""
    cdef float x = <float>0.5 * (world.zone.left + world.zone.right) - world.blocks.x[block]
    cdef float y = <float>0.5 * world.zone.depth - world.blocks.y[block]
    cdef float distance = max(sqrtf(x * x + y * y), <float>1e-9)
    return x / distance, y / distance


cdef void move_block(World* world, int block, float by_x, float by_y) noexcept nogil:
    """A block counts for as long as it is wholly inside the zone. On entering, it slides on and its robots let go."""
    cdef Blocks* blocks = &world.blocks
    cdef float extent = blocks.half[block] * (fabsf(blocks.cos[block]) + fabsf(blocks.sin[block]))
    cdef float x = min(max(blocks.x[block] + by_x, extent), ARENA - extent)
    cdef float y = min(max(blocks.y[block] + by_y, extent), ARENA - extent)
    cdef bint inside = world.zone.left + extent <= x <= world.zone.right - extent and y <= world.zone.depth - extent
    blocks.delivered += inside - blocks.in_zone[block]
    blocks.x[block], blocks.y[block], blocks.in_zone[block] = x, y, inside
    if inside and blocks.holders[block]:
        by_x, by_y = course(world, block)
        blocks.x[block], blocks.y[block] = x + RUN_OUT * by_x, y + RUN_OUT * by_y
        release(world, block)


cdef void release(World* world, uint32_t block) noexcept nogil:
    cdef Robots* robots = &world.robots
    cdef int robot, place
    place_holders(world)
    for robot in range(robots.free, robots.count):
        if robots.block[robot] == block:
            robots.velocity_x[robot] = robots.velocity_y[robot] = robots.spin[robot] = robots.turn_sin[robot] = 0
            robots.turn_cos[robot] = 1
            swap_robots(robots, robot, robots.free)
            place, robots.free = robots.free, robots.free + 1
            while place and robots.identity[place - 1] > robots.identity[place]:
                swap_robots(robots, place - 1, place)
                place -= 1
    set_holders(&world.blocks, block, 0)


cdef void carry(World* world) noexcept nogil:
    cdef Blocks* blocks = &world.blocks
    cdef int block
    cdef float distance
    for block in range(blocks.count):
        if blocks.pace[block] > 0:
            distance, blocks.jolt[block] = blocks.pace[block] + blocks.jolt[block], 0
            x, y = course(world, block)
            move_block(world, block, distance * x, distance * y)
    place_holders(world)


cdef bint slot_is_taken(const Robots* robots, uint32_t block, uint32_t slot) noexcept nogil:
    cdef int robot
    for robot in range(robots.free, robots.count):
        if robots.block[robot] == block and robots.slot[robot] == slot:
            return True
    return False


cdef void grip(World* world, int robot, int block, float push_x, float push_y) noexcept nogil:
    """The first robot chooses the face. A later one must touch that face, near a free slot."""
    cdef Robots* robots = &world.robots
    cdef Blocks* blocks = &world.blocks
    cdef float c = blocks.cos[block], s = blocks.sin[block], along, gap, nearest = ARENA
    cdef int slot, place, quarters = 0
    while push_x * c + push_y * s < fabsf(push_y * c - push_x * s):
        c, s, quarters = -s, c, quarters + 1
    if quarters and blocks.holders[block]:
        return
    along = (robots.y[robot] - blocks.y[block]) * c - (robots.x[robot] - blocks.x[block]) * s
    for slot in range(<int>blocks.team[block]):
        gap = fabsf(along - slot_offset(blocks, block, slot))
        if gap < nearest and not slot_is_taken(robots, block, slot):
            nearest, robots.slot[robot] = gap, slot
    if nearest > SLOT_REACH and blocks.holders[block]:
        return
    robots.block[robot], robots.free = block, robots.free - 1
    for place in range(robot, robots.free):
        swap_robots(robots, place, place + 1)
    set_holders(blocks, block, blocks.holders[block] + 1)
    if blocks.holders[block] == blocks.team[block]:  # the team lines up to push, or to pull if that is less of a turn
        x, y = course(world, block)
        c, s = (x, y) if x * c + y * s > 0 else (-x, -y)
    blocks.cos[block], blocks.sin[block] = c, s


cdef inline bint reaches_gripper(const Robots* robots, int robot, float x, float y, float depth) noexcept nogil:
    """The gripper is a box at the robot's centre, 0.1 long and 0.2 wide. (x, y) is the push out of the block."""
    cdef float ahead = fabsf(x * robots.cos[robot] + y * robots.sin[robot]) / depth
    cdef float aside = fabsf(y * robots.cos[robot] - x * robots.sin[robot]) / depth
    return RADIUS - depth < 0.05 * ahead + 0.1 * aside


cdef void answer_bumps(World* world, const Bumps* bumps) noexcept nogil:
    """A robot that has run deep into a block grips it. Otherwise, the deeper, the farther the block is moved."""
    cdef Blocks* blocks = &world.blocks
    cdef int index, robot, block
    cdef float x, y, depth, team, share
    for index in reversed(range(bumps.count)):  # a grip then reorders no robot that is still to come
        robot = bumps.robots[index]
        block, x, y = bumps.block[robot], bumps.x[robot], bumps.y[robot]
        depth, team = sqrtf(x * x + y * y), blocks.team[block]
        if blocks.holders[block] < team and not blocks.in_zone[block]:
            if reaches_gripper(&world.robots, robot, x, y, depth):
                grip(world, robot, block, x, y)
        if blocks.holders[block] == 0:
            share = 0.7 / (0.7 + team * (team + 1) / 2)  # the robot's, of both masses
            move_block(world, block, -SHOVE * share * share * x, -SHOVE * share * share * y)
        elif blocks.holders[block] == team - 1:
            blocks.jolt[block] += JOLT * depth
    place_holders(world)
