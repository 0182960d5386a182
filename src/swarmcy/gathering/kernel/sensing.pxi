# A sector is what one sensor of one free robot covers, and has the number sensor << 7 | robot. A lane holds one.
# tests/gathering_twin.py says what the authors' sensor faults are. Without them, the same code gives true values.

cdef extern from *:
    const float NOTHING "1e9f"  # the distance to what is not seen
    const float INFRARED_REACH "0.125f"  # of its range; beyond it the value is taken as 0
    const float SQUARE_CORNER "1.42f"  # how far a collapsed sector's square reaches

cdef enum:
    SPARE = ROW - 1  # where the value of an idle lane goes

cdef struct Sensors:
    CacheLine aligned
    float[TINY] kind, range
    float[TINY] reach  # no body beyond it can change the value
    float[TINY] mount_x, mount_y, axis_x, axis_y  # in the robot's frame
    float[TINY] edge_x, edge_y, cut_x, cut_y  # the left edge, and where a cut sector ends, as turns from the axis
    uint32_t[TINY] collapsed  # a mask: a square around the robot has taken the sector's place
    uint32_t first_camera  # its first sector's number. Those before it measure distance
    int with_sector, count  # the last are zone detectors
    bint faulty

cdef struct Sectors:
    Vector place, axis, edge
    Vector centre, heading  # of the robot
    words sensor, robot

cdef struct Wedge:
    Vector place, axis, left, right
    Vector centre  # of the robot
    floats square  # how far a collapsed sector's square reaches along x or y; negative for any other sector

cdef struct Lines:
    words point, ahead, across, inside_left, inside_right  # packed: the place; the axis; normals to it and the edges

cdef struct View:
    # What is kept of a vector of sectors from one phase to the next.
    CacheLine aligned
    floats kind, range, reach
    floats shortening  # of the distances along the edges
    words owner  # the robot
    words label, target  # the sector's part of a pair; where its value goes
    Lines lines
    words robots_seen
    floats robot, wall  # the distance to the nearest of each

cdef struct Sensing:
    Sensors sensors
    uint32_t* sectors  # those that have something within reach in this step
    View* views
    float* nearest  # for each listed sector: the distance to the nearest block
    uint32_t* needed  # and the robots that the blocks in sight need
    uint32_t* pairs  # where a ray may hit: block << 24 | the sector's place in the list << 12 | the sector
    float* distances  # for each pair
    uint32_t* teams  # for each pair: the block's team if it is seen << 16 | the sector's place in the list

cdef uint32_t[MOST] NUMBERS = list(range(<object>MOST))  # a lane is filled faster from memory than from a register


cdef inline floats to_nearest(words point, words skipped, const uint32_t* points, int count) noexcept nogil:
    cdef words nearest = W(~SIGN), offset
    cdef int other
    for other in range(count):
        offset = pair_difference(W(points[other]), point)
        nearest = least_words(nearest, pair_dot(offset, offset) | equal_words(skipped, W(NUMBERS[other])))
    return root(to_floats(nearest)) * F(1 / GRID)


cdef inline floats clearance(const World* world, int first) noexcept nogil:
    """No robot, block or wall is nearer than this to any of a robot's sensors."""
    cdef const Robots* robots = &world.robots
    cdef words point = load_words(robots.point + first)
    cdef floats x = load(robots.x + first), y = load(robots.y + first)
    cdef floats wall = least(least(x, F(ARENA) - x), least(y, F(ARENA) - y))
    cdef floats robot = to_nearest(point, W(first) + lane_numbers(), robots.point, robots.count) - F(RADIUS)
    cdef floats block = to_nearest(point, W(SIGN), world.blocks.point, world.blocks.count) - F(world.blocks.widest)
    return choose(lanes_before(robots.free, first), least(wall, least(robot, block)) - F(RADIUS + 0.01), F(NOTHING))


cdef inline int list_sectors(Sensing* sensing, const World* world, float* values) noexcept nogil:
    """List the sectors that have something within reach. The others' values are 0."""
    cdef float[MOST] clear
    cdef int sensor, first, count = 0, free = world.robots.free
    cdef words near
    cdef float reach
    for first from 0 <= first < free by LANES:
        store(clear + first, clearance(world, first))
    for sensor in range(sensing.sensors.with_sector):
        reach = SQUARE_CORNER if sensing.sensors.collapsed[sensor] else sensing.sensors.reach[sensor]
        for first from 0 <= first < free by LANES:
            near = bits_of(load(clear + first) - F(reach))
            count += list_where(sensing.sectors + count, W(sensor << 7 | first) + lane_numbers(), near)
            store(values + sensor * ROW + first, F(0))
    return count


cdef inline Sectors sectors_at(const Robots* robots, int size, const Sensors* sensors, words number) noexcept nogil:
    cdef Sectors sectors
    cdef words sensor = (number >> W(7)) & W(TINY - 1), robot = number & W(MOST - 1)
    cdef Vector heading = pick_vector(robots.cos, robots.sin, size, robot)
    cdef Vector mount = turned(pick_vector(sensors.mount_x, sensors.mount_y, TINY, sensor), heading)
    sectors.centre, sectors.heading = pick_vector(robots.x, robots.y, size, robot), heading
    sectors.place = plus(sectors.centre, mount)
    sectors.axis = turned(pick_vector(sensors.axis_x, sensors.axis_y, TINY, sensor), heading)
    sectors.edge = pick_vector(sensors.edge_x, sensors.edge_y, TINY, sensor)
    sectors.sensor, sectors.robot = sensor, robot
    return sectors


cdef inline floats faulty_wall_distance(floats offset, floats y, Vector axis, floats slope) noexcept nogil:
    """To a side wall that is `offset` away along x. Points on it are measured from the nearest, to the axis's left."""
    cdef floats start = choose(bits_of(axis.x), y - F(ARENA), -y), scale = F(1) / (magnitude(axis.x) + F(1e-9))
    cdef floats right = greatest((offset * axis.y - slope) * scale, start)
    cdef floats left = least((offset * axis.y + slope) * scale, start + F(ARENA))
    cdef floats ahead = offset * axis.x, gain = flipped(axis.y, axis.x)  # a point is ahead + gain * point along the axis
    cdef floats point = choose(below(F(0), ahead + gain * right), right, ahead / (gain + F(1e-20)))
    point = choose(bits_of(ahead + gain * left), left, point)
    return least(root(offset * offset + point * point), F(0.1 * NOTHING))


cdef inline floats to_side_wall(Wedge wedge, floats range, floats slope, bint faulty) noexcept nogil:
    """The distance to the wall at x = 0 or at x = ARENA, whichever the wedge reaches farther beyond."""
    cdef Vector place = wedge.place, left = wedge.left, right = wedge.right
    cdef floats to_high = choose(~bits_of(left.y) & bits_of(right.y), F(1), greatest(left.x, right.x))  # cosines
    cdef floats to_low = choose(bits_of(left.y) & ~bits_of(right.y), F(1), -least(left.x, right.x))
    cdef floats past_high = range * to_high - (F(ARENA) - place.x), past_low = range * to_low - place.x, distance
    past_high = choose(bits_of(wedge.square), past_high, wedge.square - (F(ARENA) - wedge.centre.x))
    past_low = choose(bits_of(wedge.square), past_low, wedge.square - wedge.centre.x)
    cdef words low = below(past_high, past_low)
    cdef floats offset = choose(low, -place.x, F(ARENA) - place.x)
    if faulty:
        distance = faulty_wall_distance(offset, place.y, wedge.axis, slope)
    else:
        distance = magnitude(offset) / greatest(choose(low, to_low, to_high), F(1e-9))
    return choose(bits_of(greatest(past_high, past_low)), F(NOTHING), distance)


cdef inline floats to_walls(Wedge wedge, floats range, floats slope, bint faulty) noexcept nogil:
    """A quarter turn of the arena makes side walls of the other two."""
    cdef Wedge other
    other.place, other.axis = vector(wedge.place.y, F(ARENA) - wedge.place.x), vector(wedge.axis.y, -wedge.axis.x)
    other.left, other.right = vector(wedge.left.y, -wedge.left.x), vector(wedge.right.y, -wedge.right.x)
    other.centre.x, other.square = wedge.centre.y, wedge.square
    return least(to_side_wall(wedge, range, slope, faulty), to_side_wall(other, range, slope, faulty))


cdef inline void start_view(Sensing* sensing, const World* world, int size, int first, int count) noexcept nogil:
    cdef const Sensors* sensors = &sensing.sensors
    cdef const Robots* robots = &world.robots
    cdef View* view = sensing.views + first // LANES
    cdef words used = lanes_before(count, first), number = load_words(sensing.sectors + first) & used, collapsed
    cdef Sectors sectors = sectors_at(robots, size, sensors, number)
    cdef Vector place = sectors.place, axis = sectors.axis, edge = sectors.edge, earlier, turn, heading
    cdef Vector left = turned(axis, edge), right = turned_back(axis, edge)
    cdef Wedge touching
    touching.place, touching.axis, touching.left, touching.right = place, axis, left, right
    touching.centre, touching.square = sectors.centre, F(-1)
    view.shortening, view.wall, view.range = F(1), F(NOTHING), pick(sensors.range, TINY, sectors.sensor)
    if sensors.faulty:  # only what touched the cut sector before the last turn is seen
        turn = pick_vector(robots.turn_cos, robots.turn_sin, size, sectors.robot)
        earlier, heading = turned_back(axis, turn), turned_back(sectors.heading, turn)
        collapsed = lookup(sensors.collapsed, TINY, sectors.sensor)
        touching.square = choose(collapsed, magnitude(heading.x) + magnitude(heading.y), F(-1))
        touching.left = turned(earlier, pick_vector(sensors.cut_x, sensors.cut_y, TINY, sectors.sensor))
        touching.right = turned_back(earlier, edge)
        left = choose_vector(bits_of(cross(left, touching.left)) & ~collapsed, touching.left, left)
        right = choose_vector(bits_of(cross(touching.right, right)) & ~collapsed, touching.right, right)
        view.shortening = edge.x
    if sensing.sectors[first] < sensors.first_camera:
        view.wall = to_walls(touching, view.range, edge.y / edge.x, sensors.faulty)
    view.reach = choose(used, pick(sensors.reach, TINY, sectors.sensor), F(0))
    view.kind, view.owner = pick(sensors.kind, TINY, sectors.sensor), sectors.robot
    view.label = (W(first) + lane_numbers()) << W(12) | number
    view.target = choose_words(used, pair_dot(sectors.sensor, W(ROW)) + sectors.robot, W(SPARE))
    view.lines.point = packed(place.x, place.y, GRID)
    view.lines.ahead, view.lines.across = packed(axis.x, axis.y, UNIT), packed(-axis.y, axis.x, UNIT)
    view.lines.inside_left, view.lines.inside_right = packed(left.y, -left.x, UNIT), packed(-right.y, right.x, UNIT)
    store(sensing.nearest + first, F(NOTHING))
    store(sensing.needed + first, F(0))


cdef inline words squared_on_grid(floats length) noexcept nogil:
    return to_words(length * length * F(GRID * GRID))


cdef inline words inside_edges(const Lines* lines, words offset) noexcept nogil:
    return least_signed(pair_dot(offset, lines.inside_left), pair_dot(offset, lines.inside_right))


cdef inline void see_robots(View* view, const Robots* robots, bint ranging, bint counting) noexcept nogil:
    """A robot is seen if its disc reaches inside both edges and ahead of the sensor. Cameras count; the rest range."""
    cdef words rim = choose_words(bits_of(view.shortening), W(~SIGN), to_words(view.shortening * F(-RADIUS * GRID * UNIT)))
    cdef words farthest = squared_on_grid(view.reach + F(RADIUS)), nearest = W(~SIGN), seen = W(0), offset, squared, hidden
    cdef int other
    for other in range(robots.count):
        offset = pair_difference(W(robots.point[other]), view.lines.point)
        squared = pair_dot(offset, offset)
        hidden = below_signed(least_signed(inside_edges(&view.lines, offset), pair_dot(offset, view.lines.ahead)), rim)
        hidden |= equal_words(view.owner, W(NUMBERS[other]))
        if counting:
            seen -= below_signed(squared, farthest) & ~hidden
        if ranging:
            nearest = least_words(nearest, squared | hidden)
    view.robots_seen = seen
    view.robot = greatest(root(to_floats(nearest)) * F(1 / GRID) - F(RADIUS), F(0))
    view.robot = choose(below_signed(nearest, farthest), view.robot, F(NOTHING))


cdef inline int list_pairs(uint32_t* pairs, const View* view, const Blocks* blocks) noexcept nogil:
    """Each sector with each block that may change its value, and whose surrounding circle may meet a ray. Few do."""
    cdef floats limit = choose(below(view.kind, F(CAMERA)), least(view.robot, view.wall), F(NOTHING))
    cdef words horizon = squared_on_grid(least(view.reach, limit / magnitude(view.shortening)) + F(blocks.widest))
    cdef words pair = view.label, offset, miss
    cdef Lines lines = view.lines  # a copy, which writing to `pairs` cannot change
    cdef int block, count = 0
    horizon = choose_words(equal_words(view.target, W(SPARE)), W(0), horizon)
    for block in range(blocks.count):
        offset = pair_difference(W(blocks.point[block]), lines.point)
        miss = absolute(least_signed(inside_edges(&lines, offset), absolute(pair_dot(offset, lines.across))))
        miss = choose_words(below_signed(pair_dot(offset, offset), horizon), miss, W(~SIGN))
        count += list_below(pairs + count, pair, miss, W(blocks.circle[block]))
        pair += W(1 << 24)
    return count


cdef inline words misses(Vector ray, Vector point, floats half) noexcept nogil:
    """A ray misses a block if it passes beside it, or starts beyond a face and leads away. `point` is positive."""
    cdef words beside = bits_of(half * (magnitude(ray.x) + magnitude(ray.y)) - magnitude(cross(point, ray)))
    return beside | (bits_of(half - point.x) & ~bits_of(ray.x)) | (bits_of(half - point.y) & ~bits_of(ray.y))


cdef inline floats to_block(const Sectors* sectors, const Square* square, words* by_an_edge) noexcept nogil:
    """A block is as far as the first ray to hit it says: the axis, the left edge or the right."""
    cdef Vector point = vector(magnitude(square.point.x), magnitude(square.point.y))
    cdef Vector axis = turned_back(sectors.axis, square.facing)  # mirrored with the point into the first quadrant
    axis = vector(flipped(axis.x, square.point.x), flipped(axis.y, square.point.y))
    cdef Vector edge = vector(sectors.edge.x, flipped(flipped(sectors.edge.y, square.point.x), square.point.y))
    cdef Vector left = turned(axis, edge), ray = turned_back(axis, edge)
    ray = choose_vector(misses(ray, point, square.half), vector(F(0), F(0)), ray)
    ray = choose_vector(misses(left, point, square.half), ray, left)
    by_an_edge[0] = misses(axis, point, square.half)
    ray = choose_vector(by_an_edge[0], ray, axis)
    cdef floats across_x = (point.x - square.half) / (magnitude(ray.x) + F(1e-20))
    return greatest(greatest(across_x, (point.y - square.half) / (magnitude(ray.y) + F(1e-20))), F(0))


cdef inline void cast_rays(Sensing* sensing, const World* world, int size, int first, int count) noexcept nogil:
    cdef words pair = load_words(sensing.pairs + first) & lanes_before(count, first), block = pair >> W(24), by_an_edge
    cdef Sectors sectors = sectors_at(&world.robots, size, &sensing.sensors, pair)
    cdef Square square = square_around(&world.blocks, size, block, sectors.place)
    cdef floats distance = to_block(&sectors, &square, &by_an_edge)
    cdef words unseen = bits_of(pick(sensing.sensors.range, TINY, sectors.sensor) - distance)
    if sensing.sensors.faulty:
        distance = choose(by_an_edge, distance * magnitude(sectors.edge.x), distance)
    store(sensing.distances + first, choose(unseen, F(NOTHING), distance))
    cdef words team = to_words(choose(unseen, F(0), pick(world.blocks.team, size, block)))
    store(sensing.teams + first, from_bits(team << W(16) | (pair >> W(12)) & W(0xfff)))


cdef inline void see_blocks(Sensing* sensing, const World* world, int size, int count) noexcept nogil:
    """Pairs are listed first, so that the long arithmetic of rays is done on full vectors."""
    cdef int first, pair, place, pairs = 0
    for first from 0 <= first < count by LANES:
        pairs += list_pairs(sensing.pairs + pairs, sensing.views + first // LANES, &world.blocks)
    for first from 0 <= first < pairs by LANES:
        cast_rays(sensing, world, size, first, pairs)
    cdef float* nearest = sensing.nearest  # copies, which the writes below cannot change
    cdef uint32_t* needed = sensing.needed
    cdef const uint32_t* hits = sensing.teams
    cdef const float* distances = sensing.distances
    for pair in range(pairs):
        place = hits[pair] & 0xffff
        nearest[place] = min(nearest[place], distances[pair])
        needed[place] += hits[pair] >> 16


cdef inline floats sensor_value(const View* view, floats block, words needed) noexcept nogil:
    cdef floats kind = view.kind, nearest = least(least(view.robot, block), view.wall)
    cdef floats share = nearest / view.range
    cdef floats x = F(200) * share, present = to_floats(view.robots_seen) + F(1), teams = to_floats(needed)
    cdef floats result = least((F(1) - share) * F(1 / 0.95), F(1))  # ultrasonic
    cdef floats colour = choose(equal(nearest, block), F(0.5), F(0)) + F(0.5) * least(share, F(1))
    result = choose(equal(kind, F(COLOUR)), choose(equal(nearest, view.robot), F(0), colour), result)
    result = choose(equal(kind, F(CAMERA)), choose(below(teams, present), F(0), present / teams), result)
    if lane_bits(equal(kind, F(INFRARED))):
        x = choose(below(share, F(INFRARED_REACH)), F(6.64 / 7.52) * x * root(x) * exp(F(-0.5) * x), F(0))
        result = choose(equal(kind, F(INFRARED)), least(x, F(1)), result)
    return choose(below(nearest, F(NOTHING)), result, F(0))


cdef inline floats over_zone(const World* world, int first) noexcept nogil:
    cdef floats x = load(world.robots.x + first) + F(0.1425) * load(world.robots.cos + first)
    cdef floats y = load(world.robots.y + first) + F(0.1425) * load(world.robots.sin + first)
    cdef words across = below(F(world.zone.left), x) & below(x, F(world.zone.right))
    return choose(across & below(y, F(world.zone.depth)), F(1), F(0))


cdef inline void sense(Sensing* sensing, const World* world, int size, float* values) noexcept nogil:
    """Write each sensor's values into its row. Each phase runs over all sectors, so that their arithmetic overlaps."""
    cdef const Sensors* sensors = &sensing.sensors
    cdef View* view
    cdef floats value
    cdef int first, detector, lane, count = list_sectors(sensing, world, values)
    for detector in range(sensors.with_sector, sensors.count):
        for first from 0 <= first < world.robots.free by LANES:
            store(values + detector * ROW + first, over_zone(world, first))
    for first from 0 <= first < count by LANES:
        start_view(sensing, world, size, first, count)
    for first from 0 <= first < count by LANES:
        view = sensing.views + first // LANES
        if sensing.sectors[min(first + LANES, count) - 1] < sensors.first_camera:
            see_robots(view, &world.robots, True, False)
        elif sensing.sectors[first] >= sensors.first_camera:
            see_robots(view, &world.robots, False, True)
        else:
            see_robots(view, &world.robots, True, True)
    see_blocks(sensing, world, size, count)
    for first from 0 <= first < count by LANES:
        view = sensing.views + first // LANES
        value = sensor_value(view, load(sensing.nearest + first), load_words(sensing.needed + first))
        for lane in range(LANES):
            values[(<uint32_t*>&view.target)[lane]] = (<float*>&value)[lane]
