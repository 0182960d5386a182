# A lane holds one eye: one sector sensor of one free robot. All the eyes of a lifetime are laid end to end.

cdef extern from *:
    const float NOTHING "1e9f"  # the distance to what is not seen
    const float INFRARED_REACH "0.2f"  # of its range; beyond it the reading is below 1e-6

cdef enum:
    BATCH = 16  # vectors of eyes that go through each phase together

cdef struct Sensors:
    int ranging, sectors, count  # after those that measure distance come the cameras, then zone detectors
    float[SHORT] kind, range, reach
    float[SHORT] mount_x, mount_y, axis_x, axis_y, edge_x, edge_y

cdef struct Eyes:
    CacheLine aligned
    Vector place, axis, left, right, edge
    floats kind, range, reach
    words owner
    words point, ahead, across, inside_left, inside_right  # packed: the place, and normals to the three rays
    words near  # a bit for each block that a ray may hit
    words robot_squared, robots_unseen  # the nearest robot's squared distance on the grid, or the sign bit
    floats robot, block, wall  # the distance to the nearest of each
    floats horizon  # no block beyond it can change the reading
    floats teams  # the robots that the blocks in sight need


cdef inline void open_eyes(Eyes* eyes, const Robots* robots, const Sensors* sensors, int first) noexcept nogil:
    cdef int free = robots.free
    cdef words eye = least_words(W(first) + lane_numbers(), W(sensors.sectors * free - 1))
    cdef words sensor = to_words((to_floats(eye) + F(0.5)) * F(<float>1 / free)), robot = eye - sensor * W(free)
    cdef Vector heading = vector(pick(robots.cos, free, robot), pick(robots.sin, free, robot))
    cdef Vector mount = vector(pick(sensors.mount_x, SHORT, sensor), pick(sensors.mount_y, SHORT, sensor))
    cdef Vector axis = vector(pick(sensors.axis_x, SHORT, sensor), pick(sensors.axis_y, SHORT, sensor))
    cdef Vector edge = vector(pick(sensors.edge_x, SHORT, sensor), pick(sensors.edge_y, SHORT, sensor))
    mount, eyes.axis = turned(mount, heading), turned(axis, heading)
    eyes.place = vector(pick(robots.x, free, robot) + mount.x, pick(robots.y, free, robot) + mount.y)
    eyes.edge, eyes.left, eyes.right = edge, turned(eyes.axis, edge), turned_back(eyes.axis, edge)
    eyes.kind, eyes.range = pick(sensors.kind, SHORT, sensor), pick(sensors.range, SHORT, sensor)
    eyes.reach, eyes.owner = pick(sensors.reach, SHORT, sensor), robot
    eyes.point = packed(eyes.place.x, eyes.place.y, GRID)
    eyes.ahead, eyes.across = packed(eyes.axis.x, eyes.axis.y, UNIT), packed(-eyes.axis.y, eyes.axis.x, UNIT)
    eyes.inside_left = packed(eyes.left.y, -eyes.left.x, UNIT)
    eyes.inside_right = packed(-eyes.right.y, eyes.right.x, UNIT)
    eyes.block, eyes.teams = F(NOTHING), F(0)


cdef inline words squared_on_grid(floats length) noexcept nogil:
    return to_words(length * length * F(GRID * GRID))


cdef inline void see_robots(Eyes* eyes, const Robots* robots, bint ranging, bint counting) noexcept nogil:
    """A robot is seen if its disc reaches inside both edges and ahead of the sensor. Cameras count; the rest range."""
    cdef words rim = W(<uint32_t>((RADIUS * GRID + 2) * UNIT)), farthest = squared_on_grid(eyes.reach + F(RADIUS))
    cdef words nearest = W(SIGN), unseen = W(0), countdown = eyes.owner, offset, squared, hidden
    cdef int other
    for other in range(robots.count):  # any test that fails sets the sign bit of `hidden`
        offset = pair_difference(W(robots.point[other]), eyes.point)
        squared = pair_dot(offset, offset)
        hidden = (pair_dot(offset, eyes.inside_left) + rim) | (pair_dot(offset, eyes.inside_right) + rim)
        hidden |= pair_dot(offset, eyes.ahead) + rim
        if counting:  # the eye's own robot always counts, as `rim` allows for the grid's rounding
            unseen += (hidden | (farthest - squared)) >> W(31)
        if ranging:
            hidden |= (countdown - W(1)) & ~countdown  # the eye's own robot
            countdown -= W(1)
            nearest = least_words(nearest, squared | (hidden & W(SIGN)))
    eyes.robot_squared, eyes.robots_unseen = nearest, unseen


cdef inline void set_horizon(Eyes* eyes) noexcept nogil:
    cdef floats robot = greatest(root(to_floats(eyes.robot_squared & W(~SIGN))) * F(1 / GRID) - F(RADIUS), F(0))
    eyes.robot = choose(eyes.robot_squared | bits_of(eyes.reach - robot), F(NOTHING), robot)
    eyes.horizon = choose(equal(eyes.kind, F(CAMERA)), eyes.reach, least(eyes.reach, least(eyes.robot, eyes.wall)))


cdef inline void find_blocks(Eyes* eyes, const Blocks* blocks, int first) noexcept nogil:
    """A bit for each of 32 blocks whose surrounding circle may meet a ray. Few do."""
    cdef words farthest = squared_on_grid(eyes.horizon + F(blocks.widest)), near = W(0)
    cdef words offset, left, right, shadow, close
    cdef int block, end = min(first + SHORT, blocks.count)
    for block in range(first, end):
        offset, shadow = pair_difference(W(blocks.point[block]), eyes.point), W(blocks.shadow[block])
        left, right = pair_dot(offset, eyes.inside_left) + shadow, pair_dot(offset, eyes.inside_right) + shadow
        close = least_words(least_words(left, right), pair_dot(offset, eyes.across) + shadow) - shadow - shadow
        near = (near >> W(1)) | (close & ~(left | right | (farthest - pair_dot(offset, offset))) & W(SIGN))
    eyes.near = near >> W(first + SHORT - end)


cdef inline Vector if_it_hits(Vector ray, Vector point, floats half, Vector otherwise) noexcept nogil:
    """A ray misses a block if it passes beside it, or starts beyond a face and leads away. `point` is positive."""
    cdef Vector pace = vector(magnitude(ray.x), magnitude(ray.y))
    cdef words misses = bits_of(half * (pace.x + pace.y) - magnitude(point.x * ray.y - point.y * ray.x))
    misses |= (bits_of(half - point.x) & ~bits_of(ray.x)) | (bits_of(half - point.y) & ~bits_of(ray.y))
    return vector(choose(misses, otherwise.x, pace.x), choose(misses, otherwise.y, pace.y))


cdef inline floats mirrored(floats x, floats by) noexcept nogil:
    return from_bits(bits_of(x) ^ (bits_of(by) & W(SIGN)))


cdef inline void see_next_block(Eyes* eyes, const Blocks* blocks, int first) noexcept nogil:
    """A block is as far as the first ray to hit it says: the axis, the left edge or the right. From inside, 0."""
    cdef floats reach = choose(equal_words(eyes.near, W(0)), F(-1), eyes.reach)
    cdef words block = W(first) + take_lowest(&eyes.near)
    cdef Square square = square_around(blocks, block, eyes.place)
    cdef Vector point = vector(magnitude(square.point.x), magnitude(square.point.y))
    cdef Vector axis = turned_back(eyes.axis, square.facing)  # mirrored with the point into the first quadrant
    axis = vector(mirrored(axis.x, square.point.x), mirrored(axis.y, square.point.y))
    cdef Vector edge = vector(eyes.edge.x, mirrored(mirrored(eyes.edge.y, square.point.x), square.point.y))
    cdef Vector pace = if_it_hits(turned_back(axis, edge), point, square.half, vector(F(0), F(0)))
    pace = if_it_hits(axis, point, square.half, if_it_hits(turned(axis, edge), point, square.half, pace))
    cdef floats distance = greatest(
        (point.x - square.half) / (pace.x + F(1e-20)), (point.y - square.half) / (pace.y + F(1e-20))
    )
    cdef words unseen = bits_of(reach - distance) | bits_of(reach)
    eyes.block = choose(unseen, eyes.block, least(eyes.block, distance))
    eyes.teams = choose(unseen, eyes.teams, eyes.teams + pick(blocks.team, blocks.count, block))


cdef inline void see_blocks(Eyes* eyes, int count, const Blocks* blocks, int first) noexcept nogil:
    """Vectors take turns from a queue, which keeps unpredictable branches out of the loop."""
    cdef int[BATCH] queue
    cdef int index, waiting = 0, taken = 0
    for index in range(count):
        find_blocks(eyes + index, blocks, first)
        queue[waiting] = index
        waiting += any_set(eyes[index].near)
    while waiting:
        taken, waiting = waiting, 0
        for index in queue[:taken]:
            see_next_block(eyes + index, blocks, first)
            queue[waiting] = index
            waiting += any_set(eyes[index].near)


cdef inline floats ray_to_wall(const Eyes* eyes, Vector ray, words* walls_hit) noexcept nogil:
    """The distance to the wall that the ray hits, unless an earlier ray hit that wall."""
    cdef floats to_x = choose(bits_of(ray.x), eyes.place.x, F(ARENA) - eyes.place.x) / (magnitude(ray.x) + F(1e-20))
    cdef floats to_y = choose(bits_of(ray.y), eyes.place.y, F(ARENA) - eyes.place.y) / (magnitude(ray.y) + F(1e-20))
    cdef floats distance = least(to_x, to_y)
    cdef words side_wall = W(1) << (bits_of(ray.x) >> W(31)), end_wall = W(4) << (bits_of(ray.y) >> W(31))
    cdef words wall = choose_words(below(to_x, to_y), side_wall, end_wall)  # each of the four has a bit
    wall = choose_words(below(eyes.range, distance), W(0), wall & ~walls_hit[0])
    walls_hit[0] |= wall
    return choose(equal_words(wall, W(0)), F(NOTHING), distance)


cdef inline floats see_walls(const Eyes* eyes) noexcept nogil:
    cdef words walls_hit = W(0)
    cdef floats nearest = ray_to_wall(eyes, eyes.axis, &walls_hit)
    nearest = least(nearest, ray_to_wall(eyes, eyes.left, &walls_hit))
    return greatest(least(nearest, ray_to_wall(eyes, eyes.right, &walls_hit)), F(0))


cdef inline floats reading(const Eyes* eyes, int robots) noexcept nogil:
    cdef floats kind = eyes.kind, robot = eyes.robot
    cdef floats block = greatest(eyes.block, F(0))
    cdef floats nearest = least(least(robot, block), eyes.wall), share = least(nearest / eyes.range, F(1))
    cdef floats x = F(200) * share, team = to_floats(W(robots) - eyes.robots_unseen)
    cdef floats result = least((F(1) - share) * F(1 / 0.95), F(1))  # ultrasonic
    cdef floats colour = choose(equal(nearest, block), F(0.5), F(0)) + F(0.5) * share
    result = choose(equal(kind, F(COLOUR)), choose(equal(nearest, robot), F(0), colour), result)
    result = choose(equal(kind, F(CAMERA)), choose(below(eyes.teams, team), F(0), team / eyes.teams), result)
    if lane_bits(equal(kind, F(INFRARED))):
        result = choose(equal(kind, F(INFRARED)), least(F(6.64 / 7.52) * x * root(x) * exp(F(-0.5) * x), F(1)), result)
    return choose(below(nearest, F(NOTHING)), result, F(0))


cdef void sense(World* world, const Sensors* sensors) noexcept nogil:
    cdef const Robots* robots = &world.robots
    cdef int first, index, count, group, detector, total = sensors.sectors * robots.free
    cdef int cameras = sensors.ranging * robots.free  # where their eyes begin
    cdef Eyes[BATCH] eyes
    cdef floats x, y
    for first from 0 <= first < total by BATCH * LANES:
        count = min((total - first + LANES - 1) // LANES, <int>BATCH)
        for index in range(count):
            open_eyes(eyes + index, robots, sensors, first + index * LANES)
        for index in range(count):
            eyes[index].wall = see_walls(eyes + index) if first + index * LANES < cameras else F(NOTHING)
        for index in range(count):
            if first + (index + 1) * LANES <= cameras or cameras == total:
                see_robots(eyes + index, robots, True, False)
            elif first + index * LANES >= cameras:
                see_robots(eyes + index, robots, False, True)
            else:
                see_robots(eyes + index, robots, True, True)
        for index in range(count):
            set_horizon(eyes + index)
        for group from 0 <= group < world.blocks.count by SHORT:
            see_blocks(eyes, count, &world.blocks, group)
        for index in range(count):
            store(world.values + first + index * LANES, reading(eyes + index, robots.count))
    for detector in range(sensors.sectors, sensors.count):
        for first from 0 <= first < robots.free by LANES:
            x = load(robots.x + first) + F(0.1425) * load(robots.cos + first)
            y = load(robots.y + first) + F(0.1425) * load(robots.sin + first)
            store(world.values + detector * robots.free + first, choose(
                below(F(world.zone.left), x) & below(x, F(world.zone.right)) & below(y, F(world.zone.depth)), F(1), F(0)
            ))
