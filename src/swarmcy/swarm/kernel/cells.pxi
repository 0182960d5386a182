# Neighbours and collisions in a large swarm, at full precision. The swarm is cut into compact cells of one block of
# agents each, however dense it is, and the agents of a cell search together.
#
# Cells only save work: no result depends on their shape or their age.

cdef enum:
    AGENT, X, Y, NEXT_X, NEXT_Y, FIELDS  # what a cell holds
    FAR = 0x70000000  # the bits of a float beyond any squared distance
    HALF_AGAIN = 0x600000  # added to the bits of a float

cdef struct Search:
    words agent, x, y
    Edges edges
    floats limit  # only squared distances below this matter
    float widest_limit
    word_pairs best[MAX_KAPPA]
    uint32_t waiting[32]  # candidates, or the top bit for none
    int count
    View view


cdef inline Boxes bound(const State* s, const int64_t* order, int count) noexcept nogil:
    """Measured from the first agent, so that a box can lie across the edges of the torus."""
    cdef uint32_t x = each(s.x)[order[0] & 0xffff], y = each(s.y)[order[0] & 0xffff]
    cdef int64_t left = 0, right = 0, bottom = 0, top = 0, dx, dy
    cdef int i
    for i in range(count):
        dx, dy = <int32_t>(each(s.x)[order[i] & 0xffff] - x), <int32_t>(each(s.y)[order[i] & 0xffff] - y)
        left, right, bottom, top = min(left, dx), max(right, dx), min(bottom, dy), max(top, dy)
    cdef Boxes box
    box.x, box.half_width = W(x + (left + right) // 2), F((right - left) * 0.50001 + 2)
    box.y, box.half_height = W(y + (bottom + top) // 2), F((top - bottom) * 0.50001 + 2)
    return box


cdef inline Boxes box_of(const State* s, unsigned cell) noexcept nogil:
    cdef Boxes box
    cdef int part
    for part in range(4):
        (<words*>&box)[part] = W(each(s.boxes + cell // LANES)[part * LANES + cell % LANES])
    return box


cdef void cut_cells(State* s, int first, int last) noexcept nogil:
    """Share the agents of cells first..last-1 among them, halving along the longer side each time."""
    if last - first == 1:
        return
    cdef int64_t* order = s.order + first * LANES
    cdef int i, count = min(last * LANES, s.agents) - first * LANES, middle = (first + last) // 2
    cdef Boxes box = bound(s, order, count)
    cdef bint wide = lane_bits(below(box.half_height, box.half_width))
    cdef const uint32_t* along = each(s.x if wide else s.y)
    cdef uint32_t centre = each(&box.x if wide else &box.y)[0]
    for i in range(count):
        order[i] &= 0xffff
        order[i] += <int64_t><int32_t>(along[order[i]] - centre) * 0x10000
    nth_element(order, s.order + middle * LANES, order + count)
    cut_cells(s, first, middle)
    cut_cells(s, middle, last)


cdef void fill_cells(State* s) noexcept nogil:
    cdef Boxes box
    cdef words* fields
    cdef int cell, lane, count, part
    for cell in range(s.blocks):
        fields, count = s.cells + cell * FIELDS, min(LANES, s.agents - cell * LANES)
        for lane in range(LANES):
            each(fields + AGENT)[lane] = s.order[cell * LANES + min(lane, count - 1)] & 0xffff  # spare lanes repeat
        fields[X], fields[Y] = gather(s.x, fields[AGENT]), gather(s.y, fields[AGENT])
        box = bound(s, s.order + cell * LANES, count)
        for part in range(4):
            each(s.boxes + cell // LANES)[part * LANES + cell % LANES] = each(&box)[part * LANES]


cdef inline floats size_of(floats a) noexcept nogil:
    return from_bits(bits_of(a) & W(0x7fffffff))


cdef inline floats squared_gap_to(Boxes box, words x, words y) noexcept nogil:
    """Never more than the true one, whatever the rounding."""
    cdef floats across = greatest(size_of(to_floats(box.x - x)) * F(0.99999) - box.half_width, F(0))
    cdef floats up = greatest(size_of(to_floats(box.y - y)) * F(0.99999) - box.half_height, F(0))
    return across * across + up * up


cdef inline int cells_between(const State* s, Boxes home, float near, float far) noexcept nogil:
    """List the cells whose squared gap to `home` is in [near, far), and return their number."""
    cdef Boxes both = home
    cdef floats gap
    cdef uint64_t lanes
    cdef int group, count = 0
    for group in range((s.blocks + LANES - 1) // LANES):
        both.half_width = home.half_width + s.boxes[group].half_width
        both.half_height = home.half_height + s.boxes[group].half_height
        gap = squared_gap_to(both, s.boxes[group].x, s.boxes[group].y)
        lanes = lane_bits(below(gap, F(far)) & ~below(gap, F(near)) & below_words(agents_of(group), W(s.blocks)))
        while lanes:
            s.nearby[count] = group * LANES + take_bit(&lanes)
            count += 1
    return count


cdef inline words beyond_edge(floats nx, floats ny, floats dx, floats dy, Boxes box) noexcept nogil:
    cdef floats margin = F(1e5)  # more than rounding can amount to
    return bits_of(dx * nx + dy * ny + size_of(nx) * box.half_width + size_of(ny) * box.half_height + margin)


cdef inline bint could_see(const Search* q, Boxes box) noexcept nogil:
    cdef floats dx = to_floats(box.x - q.x), dy = to_floats(box.y - q.y)
    cdef words left = beyond_edge(q.edges.left_x, q.edges.left_y, dx, dy, box)
    cdef words right = beyond_edge(q.edges.right_x, q.edges.right_y, dx, dy, box)
    cdef words unwrapped = below(greatest(size_of(dx) + box.half_width, size_of(dy) + box.half_height), F(2147e6))
    return lane_bits(below(squared_gap_to(box, q.x, q.y), q.limit) & ~(outside(q.view, left, right) & unwrapped)) != 0


cdef inline void rank_waiting(const State* s, Search* q, int size) noexcept nogil:
    cdef word_pairs best[MAX_KAPPA]
    cdef word_pairs new[4]
    cdef words dx, dy, excluded
    cdef uint32_t agent
    cdef int group, j
    for j in range(size):
        best[j] = q.best[j]
    for group in range(q.count // 4):
        for j in range(4):
            agent = q.waiting[q.count - 1 - 4 * group - j]
            dx, dy = W(each(s.x)[agent & 0xffff]) - q.x, W(each(s.y)[agent & 0xffff]) - q.y
            excluded = equal_words(W(agent), q.agent) | W(agent)
            excluded |= unseen(q.view, &q.edges, to_floats(dx), to_floats(dy))
            new[j] = join(choose_words(excluded, W(FAR), bits_of(squared_length(dx, dy))), W(agent))
        rank_four(best, size, new)
    for j in range(size):
        q.best[j] = best[j]


cdef void rank(const State* s, Search* q) noexcept nogil:
    """Rank the waiting candidates in fours, and draw in the limits."""
    cdef uint32_t widest = 0
    cdef int lane
    if s.kappa <= 3: rank_waiting(s, q, 3)
    elif s.kappa <= 5: rank_waiting(s, q, 5)
    elif s.kappa <= 7: rank_waiting(s, q, 7)
    elif s.kappa <= 9: rank_waiting(s, q, 9)
    elif s.kappa <= 16: rank_waiting(s, q, 16)
    else: rank_waiting(s, q, MAX_KAPPA)
    q.count %= 4
    q.limit = from_bits(first_words(q.best[s.kappa - 1]) + W(1))
    for lane in range(LANES):
        widest = max(widest, each(&q.limit)[lane])
    each(&q.widest_limit)[0] = widest


cdef bint search_within(State* s, Search* q, int cell, uint32_t horizon) noexcept nogil:
    """Rank the agents up to a squared distance, given as a float's bits, and tell whether that settled every lane."""
    cdef Boxes home = box_of(s, cell)
    cdef floats gap, size = home.half_width * home.half_height
    cdef float near = 0, far = 2 * (<float*>&size)[0]
    cdef const words* fields
    cdef uint64_t lanes
    cdef int k, other
    q.limit, q.count = from_bits(W(horizon)), 0
    each(&q.widest_limit)[0] = horizon
    for k in range(min(2 * s.kappa + 1, MAX_KAPPA)):
        q.best[k] = join(W(horizon), W(0))
    while near < min(q.widest_limit, 1e19):  # ring by ring, so that the limits draw in early
        for k in range(cells_between(s, home, near, min(far, q.widest_limit))):
            other = s.nearby[k]
            if not could_see(q, box_of(s, other)):
                continue
            fields = s.cells + other * FIELDS
            gap = squared_gap_to(home, fields[X], fields[Y])
            lanes = lane_bits(below(gap, F(q.widest_limit)) & real_agents(s, other))
            while lanes:
                q.waiting[q.count] = each(fields + AGENT)[take_bit(&lanes)]
                q.count += 1
            if q.count >= LANES:
                rank(s, q)
        near, far = far, 16 * far
    while q.count % 4:
        q.waiting[q.count] = 0x80000000u
        q.count += 1
    rank(s, q)
    return horizon == FAR or each(&q.widest_limit)[0] <= horizon


cdef void cell_neighbours(State* s, View view) noexcept nogil:
    cdef Search q
    cdef words found[MAX_KAPPA]
    cdef uint32_t* slots
    cdef int cell, lane, k
    cdef unsigned agent
    if not s.cells_are_fresh:
        cut_cells(s, 0, s.blocks)
        s.cells_are_fresh = True
    fill_cells(s)
    q.view = view
    for cell in range(s.blocks):
        q.agent, q.x, q.y = s.cells[cell * FIELDS + AGENT], s.cells[cell * FIELDS + X], s.cells[cell * FIELDS + Y]
        q.edges = edges_of(s, from_bits(gather(s.ahead_x, q.agent)), from_bits(gather(s.ahead_y, q.agent)))
        # Try a little farther than last time, and go all the way only if someone is left short.
        if not search_within(s, &q, cell, min(s.horizons[cell] + HALF_AGAIN, <uint32_t>FAR)):
            search_within(s, &q, cell, FAR)
        s.horizons[cell] = each(&q.widest_limit)[0]
        for k in range(s.kappa):
            found[k] = second_words(q.best[k]) | (equal_words(first_words(q.best[k]), W(FAR)) & W(0x80000000u))
        for lane in range(LANES):
            agent = each(&q.agent)[lane]
            slots = each(s.neighbours + agent // LANES * s.kappa) + agent % LANES
            for k in range(s.kappa):
                slots[k * LANES] = each(found + k)[lane]


cdef void cell_collisions(State* s) noexcept nogil:
    cdef float reach = (s.contact + 2 * s.stride) * 1.001
    cdef const words* f
    cdef words* own
    cdef words undecided
    cdef floats gap
    cdef uint64_t lanes
    cdef int cell, k, agent
    for cell in range(s.blocks):
        own = s.cells + cell * FIELDS
        own[NEXT_X], own[NEXT_Y] = gather(s.next_x, own[AGENT]), gather(s.next_y, own[AGENT])
    for cell in range(s.blocks):
        own = s.cells + cell * FIELDS
        undecided = ~gather(s.stopped, own[AGENT])
        for k in range(cells_between(s, box_of(s, cell), 0, reach * reach)):
            f = s.cells + s.nearby[k] * FIELDS
            gap = squared_gap_to(box_of(s, s.nearby[k]), own[X], own[Y])
            lanes = lane_bits(undecided & below(gap, F(reach * reach)))
            while lanes:
                agent = each(own + AGENT)[take_bit(&lanes)]
                if lane_bits(in_the_way(s, agent, f[AGENT], f[X], f[Y], f[NEXT_X], f[NEXT_Y])):
                    each(s.stopped)[agent] = 0xffffffffu
