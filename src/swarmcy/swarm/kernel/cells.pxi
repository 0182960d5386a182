# A large swarm is sorted along Hilbert's curve. Each LANES agents in a row are a cell, and each LANES cells a district.
# Both have bounding boxes, by which a search skips them. No result depends on how well or how lately they were sorted.

cdef enum:
    AGENT, X, Y, NEXT_X, NEXT_Y, FIELDS  # what a cell holds
    CELL_STEPS = 8  # from one sorting to the next
    PAIR_BATCH = 256


cdef inline words hilbert_index(words x, words y) noexcept nogil:
    """How far along Hilbert's curve a position is, to 16 bits a coordinate."""
    cdef words right, place = W(0)
    cdef int level
    for level in range(16):
        right = choose_words(x, W(0xffffffffu), W(0))
        place = (place << W(2)) | ((right & W(3)) ^ (y >> W(31)))
        x, y = choose_words(y, x, y ^ right) << W(1), choose_words(y, y, x ^ right) << W(1)
    return place


cdef void write_curve_keys(State* s) noexcept nogil:
    """Once `order` is sorted, agents that follow each other in it are close."""
    cdef words place
    cdef int b, lane
    for b in range(s.blocks):
        place = hilbert_index(s.x[b], s.y[b])
        for lane in range(LANES):
            s.order[b * LANES + lane] = <uint64_t>scalars(&place)[lane] << 32 | b * LANES + lane


cdef inline Boxes enclose(Boxes parts) noexcept nogil:
    """Measured from the first part, so that a box can lie across the edges of the torus."""
    cdef uint32_t x = scalars(&parts.x)[0], y = scalars(&parts.y)[0]
    cdef floats dx = to_floats(parts.x - W(x)), dy = to_floats(parts.y - W(y))
    cdef float left = highest(parts.half_width - dx), right = highest(parts.half_width + dx)
    cdef float bottom = highest(parts.half_height - dy), top = highest(parts.half_height + dy)
    cdef Boxes box
    box.x, box.half_width = W(x + <int64_t>(right - left) // 2), F(right + left) * F(0.50001) + F(2)
    box.y, box.half_height = W(y + <int64_t>(top - bottom) // 2), F(top + bottom) * F(0.50001) + F(2)
    return box


cdef inline void store_box(Boxes* boxes, unsigned index, Boxes box) noexcept nogil:
    cdef int part
    for part in range(4):
        scalars(boxes + index // LANES)[part * LANES + index % LANES] = scalars(&box)[part * LANES]


cdef inline Boxes load_box(const Boxes* boxes, unsigned index) noexcept nogil:
    cdef Boxes box
    cdef const uint32_t* parts = scalars(boxes + index // LANES) + index % LANES
    box.x, box.y = W(parts[0]), W(parts[LANES])
    box.half_width, box.half_height = from_bits(W(parts[2 * LANES])), from_bits(W(parts[3 * LANES]))
    return box


cdef void fill_cells_with_agents(State* s) noexcept nogil:
    """Spare lanes repeat the last agent."""
    cdef int i
    for i in range(s.blocks * LANES):
        scalars(s.cells + i // LANES * FIELDS + AGENT)[i % LANES] = <uint32_t>s.order[min(i, s.agents - 1)]
    for i in range(s.agents):
        scalars(s.slots_at)[<uint32_t>s.order[i]] = i // LANES * LANES * s.kappa + i % LANES


cdef void locate_cells(State* s) noexcept nogil:
    """Spare lanes repeat the last cell."""
    cdef Boxes agents
    cdef words* fields
    cdef int cell, district
    agents.half_width = agents.half_height = F(0)
    for cell in range(s.first, s.end):
        fields = s.cells + cell * FIELDS
        agents.x = fields[X] = gather(s.x, fields[AGENT])
        agents.y = fields[Y] = gather(s.y, fields[AGENT])
        store_box(s.cell_boxes, cell, enclose(agents))
    for cell in range(s.end, (s.end + LANES - 1) // LANES * LANES):
        store_box(s.cell_boxes, cell, enclose(agents))
    for district in range(s.first // LANES, (s.end + LANES - 1) // LANES):
        store_box(s.district_boxes, district, enclose(s.cell_boxes[district]))


cdef inline floats squared_gap_to(Boxes box, words x, words y) noexcept nogil:
    """Never more than the true one, whatever the rounding."""
    cdef floats across = greatest(magnitude(to_floats(box.x - x)) * F(0.99999) - box.half_width, F(0))
    cdef floats up = greatest(magnitude(to_floats(box.y - y)) * F(0.99999) - box.half_height, F(0))
    return across * across + up * up


cdef inline int list_between(Boxes home, Boxes others, int block, int count, float near, float far,
                             uint32_t* found) noexcept nogil:
    """List those of a block of boxes whose squared gap to `home` is in [near, far), and return their number."""
    others.half_width += home.half_width
    others.half_height += home.half_height
    cdef floats gap = squared_gap_to(others, home.x, home.y)
    cdef words between = bits_of(gap - F(far)) & ~bits_of(gap - F(near))
    return list_where(found, agents_of(block), between & lanes_before(count, block * LANES))


cdef inline int list_districts(State* s, Boxes home, float far) noexcept nogil:
    cdef int b, count = 0
    for b in range((s.districts + LANES - 1) // LANES):
        count += list_between(home, s.district_boxes[b], b, s.districts, 0, far, s.near_districts + count)
    return count


cdef inline int list_cells(State* s, Boxes home, int districts, float near, float far) noexcept nogil:
    """Those in the districts listed."""
    cdef int i, district, count = 0
    for i in range(districts):
        district = s.near_districts[i]
        count += list_between(home, s.cell_boxes[district], district, s.blocks, near, far, s.near_cells + count)
    return count


cdef void prepare_collisions(State* s) noexcept nogil:
    cdef const words* nearest
    cdef words* own
    cdef int cell, b
    for cell in range(s.first, s.end):
        own = s.cells + cell * FIELDS
        own[NEXT_X], own[NEXT_Y] = gather(s.next_x, own[AGENT]), gather(s.next_y, own[AGENT])
    for b in range(s.first, s.end):
        s.undecided[b], nearest = ~s.stopped[b], s.offsets + 2 * TRIED_FIRST * b
        if s.choosing_view == ALL_ROUND:
            s.undecided[b] &= below(squared_length(nearest[0], nearest[1]), F(s.collision_reach ** 2))


cdef void cell_collisions(State* s) noexcept nogil:
    """Pair each undecided agent with the cells in its reach, and test the pairs in batches."""
    cdef float reach = s.collision_reach ** 2
    cdef const words* f
    cdef words* own
    cdef floats gap
    cdef words undecided, pair
    cdef int cell, cells, k, agent, districts = 0, count = 0
    for cell in range(s.first, s.end):
        if cell % LANES == 0:
            districts = list_districts(s, load_box(s.district_boxes, cell // LANES), reach)
        own = s.cells + cell * FIELDS
        undecided = gather(s.undecided, own[AGENT])
        cells = list_cells(s, load_box(s.cell_boxes, cell), districts, 0, reach) if lane_bits(undecided) else 0
        for k in range(cells):
            gap = squared_gap_to(load_box(s.cell_boxes, s.near_cells[k]), own[X], own[Y])
            pair = W(s.near_cells[k] << 16) | own[AGENT]
            count += list_where(s.pairs + count, pair, undecided & bits_of(gap - F(reach)))
        if count > PAIR_BATCH or cell == s.end - 1:
            for k in range(count):
                f, agent = s.cells + (s.pairs[k] >> 16) * FIELDS, s.pairs[k] & 0xffff
                if lane_bits(blocking(s, agent, f[AGENT], f[X], f[Y], f[NEXT_X], f[NEXT_Y])):
                    scalars(s.stopped)[agent] = 0x80000000u
            count = 0
