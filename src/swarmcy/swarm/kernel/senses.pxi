# The start of a step: choose each agent's neighbours, and hand what it senses of them to its network or rule.

cdef inline floats sense_positions_as(State* s, int b, int table, View masking_view, bint rotating,
                                      bint has_range, bint has_rule) noexcept nogil:
    cdef const uint32_t* xs = scalars(s.x)
    cdef const uint32_t* ys = scalars(s.y)
    cdef const uint32_t* xy = s.xy
    cdef const words* chosen = s.chosen + b * s.kappa
    cdef words* slots = s.neighbours + b * s.kappa
    cdef words* offsets = s.offsets + 2 * TRIED_FIRST * b
    cdef floats* apart = s.apart
    cdef floats* inputs = s.position_inputs
    cdef words other[4]
    cdef words found, scored, hidden, offset_x, offset_y, x = s.x[b], y = s.y[b]
    cdef words hidden_is_unscored = W(0 if s.score_nearest else 0x80000000u)
    cdef floats ahead_x = s.ahead_x[b], ahead_y = s.ahead_y[b]
    cdef floats dx, dy, distance, closeness = F(0), unit = F(s.unit), contact = F(s.contact * s.unit)
    cdef Edges edges = edges_of(s, ahead_x, ahead_y)
    cdef const floats* weights = s.weights + b * s.genes
    cdef int k, line
    for k in range(s.kappa):
        for line in range(LANES if s.end_network else 0):  # load the weights that are needed next, for eight units
            prefetch(weights + 16 * k + 16 // LANES * line)
        scored = found = chosen[k]
        if is_shuffled(table):
            other[0], other[1] = lookup(xs, table, found), lookup(ys, table, found)
        else:
            lookup_four(xy, table, 2, chosen + k, other)
        offset_x, offset_y = x - other[0], y - other[1]
        if k < TRIED_FIRST:
            offsets[2 * k], offsets[2 * k + 1] = choose_words(found, W(0x80000000u), offset_x), offset_y
        dx, dy = to_floats(offset_x), to_floats(offset_y)
        if has_rule:
            apart[2 * k], apart[2 * k + 1] = dx, dy
        dx, dy = dx * unit, dy * unit
        distance = root(dx * dx + dy * dy)
        if masking_view != ALL_ROUND or has_range:
            hidden = out_of_view(masking_view, &edges, -dx, -dy)
            if has_range:
                hidden |= ~below(distance, s.sensing_range[b])
            scored |= hidden & hidden_is_unscored
            found |= hidden & W(0x80000000u)
        slots[k] = found
        closeness += choose(scored, F(0), F(1) / greatest(distance, contact))
        if rotating:
            dx, dy = dx * ahead_x + dy * ahead_y, dy * ahead_x - dx * ahead_y
        inputs[2 * k], inputs[2 * k + 1] = choose(found, F(0), dx), choose(found, F(0), dy)
    s.farthest[b] = distance
    return closeness


cdef floats sense_positions(State* s, int block) noexcept nogil:
    """Write a block's offsets from its neighbours, empty the slots out of view or range, and return its closeness."""
    if s.table > 128 or s.has_range or s.has_built_in_rule:
        return sense_positions_as(s, block, s.table, s.masking_view, s.own_axes, s.has_range, s.has_built_in_rule)
    if s.masking_view == ALL_ROUND: return sense_positions_as(s, block, 128, ALL_ROUND, s.own_axes, False, False)
    elif s.masking_view == HALF_PLANE: return sense_positions_as(s, block, 128, HALF_PLANE, s.own_axes, False, False)
    elif s.masking_view == NARROW: return sense_positions_as(s, block, 128, NARROW, s.own_axes, False, False)
    else: return sense_positions_as(s, block, 128, WIDE, s.own_axes, False, False)


cdef inline void join_senses_as(State* s, int b, int table) noexcept nogil:
    cdef floats* inputs = s.inputs
    cdef floats x, y
    cdef words found
    cdef int k, kind
    for k in range(s.kappa):
        found = s.neighbours[b * s.kappa + k]
        if s.senses_position:
            inputs[0], inputs[1] = s.position_inputs[2 * k], s.position_inputs[2 * k + 1]
            inputs += 2
        if s.senses_heading:
            x = from_bits(lookup(scalars(s.ahead_x), table, found))
            y = from_bits(lookup(scalars(s.ahead_y), table, found))
            if s.own_axes:
                x, y = x * s.ahead_x[b] + y * s.ahead_y[b], y * s.ahead_x[b] - x * s.ahead_y[b]
            inputs[0], inputs[1] = choose(found, F(0), x), choose(found, F(0), y)
            inputs += 2
        if s.senses_kind:
            for kind in range(s.kind_count):
                inputs[kind] = choose(of_kind(&s.kinds[kind], found & W(table - 1)) & ~found, F(1), F(0))
            inputs += s.kind_count


cdef void join_senses(State* s, int block) noexcept nogil:
    """Write the inputs of a block's networks, where they are more than positions."""
    if s.table == 128: join_senses_as(s, block, 128)
    else: join_senses_as(s, block, s.table)


cdef void sense_in(State* s, View view, bint scoring, bint steering) noexcept nogil:
    """A block's inputs are made between the rounds of the next block's scan, so that the processor overlaps them."""
    cdef floats closeness
    cdef int b
    cdef bint scanning = s.scanned
    if scanning:
        prepare_scan(s)
        scanning = not (s.choosing_view == ALL_ROUND and scan_changed(s))
    for b in range(s.first, s.end + 1):
        if scanning and b < s.end:
            scan(s, GROUPS, view, b)
        elif not s.scanned and b < s.end:
            take_cell_slots(s, b)
        if b > s.first:
            closeness = sense_positions(s, b - 1)
            if scoring:
                s.closeness[b - 1] = closeness
            if steering and s.first_network < b <= s.end_network:
                if s.inputs != s.position_inputs:
                    join_senses(s, b - 1)
                sum_first_layer(s, b - 1)
            if steering and s.has_built_in_rule:
                follow_slots(s, b - 1)
        if scanning and b < s.end:
            scan(s, MEMBERS, view, b)


cdef inline bint scores_others(const State* s) noexcept nogil:
    return s.score_nearest and s.choosing_view != ALL_ROUND


cdef void prepare_senses(State* s) noexcept nogil:
    cdef const uint32_t* x = scalars(s.x)
    cdef const uint32_t* y = scalars(s.y)
    cdef uint32_t* xy = s.xy
    cdef int b, i
    if not is_shuffled(s.table):
        for i in range(s.first * LANES, s.end * LANES):
            xy[2 * i], xy[2 * i + 1] = x[i], y[i]
    if s.uses_cells:
        locate_cells(s)
    for b in range(s.first, s.end if s.has_built_in_rule else 0):
        s.directions[b] = pack_direction(s.ahead_x[b], s.ahead_y[b])


cdef void search_all_round(State* s) noexcept nogil:
    if not s.scanned:
        cell_neighbours(s, ALL_ROUND)


cdef void score_all_round(State* s) noexcept nogil:
    sense_in(s, ALL_ROUND, True, False)


cdef void search_to_steer(State* s) noexcept nogil:
    if s.has_built_in_rule:
        follow_all_in_range(s)
    if not s.scanned:
        cell_neighbours(s, s.choosing_view)


cdef void sense_to_steer(State* s) noexcept nogil:
    sense_in(s, s.choosing_view, not scores_others(s), True)


cdef void sense(State* s) noexcept nogil:
    """Fill the slots, and write the closeness, the sums of the networks' first layer and the built-in rules' turns."""
    on_threads(prepare_senses, s)
    if scores_others(s):
        on_threads(search_all_round, s)
        on_threads(score_all_round, s)
    on_threads(search_to_steer, s)
    on_threads(sense_to_steer, s)
