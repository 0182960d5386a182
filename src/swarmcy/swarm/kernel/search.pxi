# Neighbours in a large swarm, at full precision. The agents of a cell search together, in ever wider rings: they list
# the districts in a ring, then the cells in those, then the agents in those, and rank these candidates.

cdef enum:
    FAR = 0x70000000  # the bits of a float beyond any squared distance
    BATCH = 64  # candidates ranked before `limit` is lowered

cdef struct Search:
    words agent, x, y
    Edges edges
    floats limit  # only squared distances below this matter
    float widest_limit
    word_pairs best[MAX_KAPPA]


cdef inline words beyond_edge(floats nx, floats ny, floats dx, floats dy, Boxes box) noexcept nogil:
    cdef floats margin = F(1e5)  # more than rounding can amount to
    return bits_of(dx * nx + dy * ny + magnitude(nx) * box.half_width + magnitude(ny) * box.half_height + margin)


cdef inline int keep_visible(const Search* q, View view, const Boxes* boxes, uint32_t* listed,
                             int count) noexcept nogil:
    """Drop the boxes in which no lane could find a nearer neighbour, and return how many are left."""
    cdef Boxes box
    cdef floats dx, dy
    cdef words left, right, unwrapped, near
    cdef int i, kept = 0
    for i in range(count):
        box = load_box(boxes, listed[i])
        dx, dy = to_floats(box.x - q.x), to_floats(box.y - q.y)
        left = beyond_edge(q.edges.left_x, q.edges.left_y, dx, dy, box)
        right = beyond_edge(q.edges.right_x, q.edges.right_y, dx, dy, box)
        unwrapped = bits_of(greatest(magnitude(dx) + box.half_width, magnitude(dy) + box.half_height) - F(2147e6))
        near = bits_of(squared_gap_to(box, q.x, q.y) - q.limit)
        listed[kept] = listed[i]
        kept += lane_bits(near & ~(join_edges(view, left, right) & unwrapped)) != 0
    return kept


cdef inline void rank_as(Search* q, int size, const words* distances, const uint32_t* agents,
                         int count) noexcept nogil:
    cdef word_pairs best[MAX_KAPPA]
    cdef word_pairs new[4]
    cdef int group, j
    for j in range(size):
        best[j] = q.best[j]
    for group in range((count + 3) >> 2):
        for j in range(4):
            new[j] = join(distances[4 * group + j], W(agents[4 * group + j]))
        rank_four(best, size, new)
    for j in range(size):
        q.best[j] = best[j]


cdef void rank(int kappa, Search* q, const words* distances, const uint32_t* agents, int count) noexcept nogil:
    if kappa <= 3: rank_as(q, 3, distances, agents, count)
    elif kappa <= 5: rank_as(q, 5, distances, agents, count)
    elif kappa <= 7: rank_as(q, 7, distances, agents, count)
    elif kappa <= 9: rank_as(q, 9, distances, agents, count)
    elif kappa <= 16: rank_as(q, 16, distances, agents, count)
    else: rank_as(q, MAX_KAPPA, distances, agents, count)
    q.limit = from_bits(first_words(q.best[kappa - 1]) + W(1))
    q.widest_limit = highest(q.limit)


cdef inline void rank_candidates(const State* s, Search* q, View view, const uint32_t* candidates, int count,
                                 bint may_be_own) noexcept nogil:
    """Measure a batch, and rank those below some lane's limit. A candidate is given by its index in `cells`."""
    cdef words distances[BATCH + LANES + 3]
    cdef uint32_t agents[BATCH + LANES + 3]
    cdef const uint32_t* other
    cdef words distance, x = q.x, y = q.y
    cdef Edges edges = q.edges
    cdef floats dx, dy
    cdef words limit = W(FAR) if may_be_own else bits_of(q.limit)
    cdef size_t i, kept = 0
    for i in range(<size_t>count):
        other = scalars(s.cells) + candidates[i]
        dx, dy = to_floats(W(other[X * LANES]) - x), to_floats(W(other[Y * LANES]) - y)
        distance = choose_words(out_of_view(view, &edges, dx, dy), W(FAR), bits_of(dx * dx + dy * dy))
        if may_be_own:
            distance = choose_words(equal_words(W(other[AGENT * LANES]), q.agent), W(FAR), distance)
        distances[kept], agents[kept] = distance, other[AGENT * LANES]
        kept += may_be_own or lane_bits(distance - limit) != 0
    for i in range(3):
        distances[kept + i], agents[kept + i] = W(FAR), 0
    rank(s.kappa, q, distances, agents, kept)


cdef inline int list_agents(const State* s, int cell, words wanted, uint32_t* found) noexcept nogil:
    return list_where(found, agents_of(cell * FIELDS), wanted & real_agents(s, cell))


cdef inline void search_as(State* s, Search* q, View view, int cell, int around) noexcept nogil:
    cdef uint32_t candidates[BATCH + LANES]
    cdef Boxes home = load_box(s.cell_boxes, cell)
    cdef float near = 0, far = 2 * highest(home.half_width * home.half_height)
    cdef const words* fields
    cdef words wanted
    cdef int k, other, cells, districts, count = 0
    for other in range(max(cell - around, 0), min(cell + around + 1, s.blocks)):  # these give the first limits
        count += list_agents(s, other, W(0xffffffffu), candidates + count)
    rank_candidates(s, q, view, candidates, count, True)
    while near < min(q.widest_limit, 1e19):
        far, count = min(far, q.widest_limit), 0
        districts = list_districts(s, home, far)
        if near:  # nearly all of the first ring is visible
            districts = keep_visible(q, view, s.district_boxes, s.near_districts, districts)
        cells = list_cells(s, home, districts, near, far)
        if near:
            cells = keep_visible(q, view, s.cell_boxes, s.near_cells, cells)
        for k in range(cells):
            other = s.near_cells[k]
            fields = s.cells + other * FIELDS
            wanted = bits_of(squared_gap_to(home, fields[X], fields[Y]) - F(q.widest_limit))
            count += list_agents(s, other, wanted, candidates + count) * (abs(other - cell) > around)
            if count >= BATCH or k == cells - 1:
                rank_candidates(s, q, view, candidates, count, False)
                count = 0
        near, far = far, 16 * far


cdef bint search(State* s, Search* q, View view, unsigned cell, words limit, int around) noexcept nogil:
    """Start with the cells up to `around` away on the curve. Returns whether each lane found κ below `limit`."""
    cdef int k
    for k in range(min(2 * s.kappa + 1, MAX_KAPPA)):
        q.best[k] = join(limit, W(0))
    if view == ALL_ROUND: search_as(s, q, ALL_ROUND, cell, around)
    elif view == HALF_PLANE: search_as(s, q, HALF_PLANE, cell, around)
    elif view == NARROW: search_as(s, q, NARROW, cell, around)
    else: search_as(s, q, WIDE, cell, around)
    return not lane_bits(equal_words(first_words(q.best[s.kappa - 1]), limit))


cdef void cell_neighbours(State* s, View view) noexcept nogil:
    """The κ nearest of all are at most two strides farther than a step ago, unless the user has moved them."""
    cdef Search q
    cdef floats reach
    cdef words empty
    cdef bint found = False
    cdef int cell, k, kappa = s.kappa
    for cell in range(s.first, s.end):
        q.agent, q.x, q.y = s.cells[cell * FIELDS + AGENT], s.cells[cell * FIELDS + X], s.cells[cell * FIELDS + Y]
        if view == ALL_ROUND:
            reach = from_bits(gather(s.farthest, q.agent)) * F(1.0001 / s.unit) + F(2 * s.longest_stride)
            found = search(s, &q, view, cell, least_words(bits_of(reach * reach), W(FAR)), 0)
        else:
            q.edges = edges_of(s, from_bits(gather(s.ahead_x, q.agent)), from_bits(gather(s.ahead_y, q.agent)))
        if not found:
            search(s, &q, view, cell, W(FAR), 1)
        for k in range(kappa):
            empty = equal_words(first_words(q.best[k]), W(FAR)) & W(0x80000000u)
            s.cell_slots[cell * kappa + k] = second_words(q.best[k]) | empty


cdef void take_cell_slots(State* s, int block) noexcept nogil:
    """A block fetches its own slots, since threads that wrote into the same blocks would slow each other."""
    cdef int k
    for k in range(s.kappa):
        s.chosen[block * s.kappa + k] = gather(s.cell_slots + k, s.slots_at[block])
