# One step: sense, score, turn, move. Each phase is a loop of its own, so that the processor overlaps the blocks.

cdef inline void find_neighbours(State* s, View view) noexcept nogil:
    if s.scanned:
        scan_neighbours(s, view)
    else:
        cell_neighbours(s, view)


cdef void face(State* s) noexcept nogil:
    cdef int b
    for b in range(s.blocks):
        s.ahead_x[b], s.ahead_y[b] = cosine(s.heading[b]), sine(s.heading[b])


cdef inline void observe_as(State* s, int table, bint scoring, bint masking, bint rotating) noexcept nogil:
    cdef int b, k, kappa = s.kappa
    cdef words found, index, offset_x, offset_y
    cdef floats dx, dy, closeness
    cdef floats* inputs
    cdef Edges edges
    for b in range(s.blocks):
        inputs, closeness = s.signals + b * s.widest, F(0)
        if masking:
            edges = edges_of(s, s.ahead_x[b], s.ahead_y[b])
        for k in range(kappa):
            found = s.neighbours[b * kappa + k]
            index = found & W(0x7fffffff)
            offset_x, offset_y = s.x[b] - lookup(each(s.x), table, index), s.y[b] - lookup(each(s.y), table, index)
            if k < 2:
                s.offsets[4 * b + 2 * k] = choose_words(found, W(0x80000000u), offset_x)
                s.offsets[4 * b + 2 * k + 1] = offset_y
            dx, dy = to_floats(offset_x) * F(s.unit), to_floats(offset_y) * F(s.unit)
            if masking:
                found |= unseen(s.view, &edges, -dx, -dy) & W(0x80000000u)
                s.neighbours[b * kappa + k] = found
            closeness += choose(found, F(0), F(1) / greatest(root(dx * dx + dy * dy), F(s.contact * s.unit)))
            if rotating:
                dx, dy = dx * s.ahead_x[b] + dy * s.ahead_y[b], dy * s.ahead_x[b] - dx * s.ahead_y[b]
            inputs[2 * k], inputs[2 * k + 1] = choose(found, F(0), dx), choose(found, F(0), dy)
        if scoring:
            s.score[b] += closeness * F(1.0 / kappa)


cdef void observe(State* s, bint scoring, bint masking) noexcept nogil:
    """Turn the neighbours into the networks' inputs and the step's score; `masking` empties the slots out of view."""
    if s.table > 128:
        observe_as(s, 0, scoring, masking, s.own_axes)
    elif masking or s.own_axes:
        observe_as(s, 128, scoring, masking, s.own_axes)
    else:
        observe_as(s, 128, scoring, False, False)


cdef void sense(State* s, bint scoring) noexcept nogil:
    cdef bint limited = s.view != ALL_ROUND, score_apart = scoring and s.score_nearest and limited
    if score_apart or not s.choose_in_view:
        find_neighbours(s, ALL_ROUND)
    if score_apart:
        observe(s, True, False)
    if s.choose_in_view:
        find_neighbours(s, s.view)
    observe(s, scoring and not score_apart, limited and not s.choose_in_view)


cdef inline void weigh(const floats* weights, const floats* inputs, int count, int units, floats* sums,
                       int together) noexcept nogil:
    """The weighted sums of `together` neighbouring units, kept in registers."""
    cdef floats total[8]
    cdef int i, u
    for u in range(together):
        total[u] = weights[count * units + u]
    for i in range(count):
        for u in range(together):
            total[u] += weights[i * units + u] * inputs[i]
    for u in range(together):
        sums[u] = tanh(total[u])


cdef const floats* think(State* s) noexcept nogil:
    """Run every network, and return where the outputs are."""
    cdef floats* inputs = s.signals
    cdef floats* outputs = s.signals + s.blocks * s.widest
    cdef const floats* weights = s.weights
    cdef int layer, count, units, b, u
    for layer in range(s.depth):
        count, units = s.layers[layer], s.layers[layer + 1]
        for b in range(s.blocks):
            for u in range(0, units - 7, 8):
                weigh(weights + b * s.genes + u, inputs + b * s.widest, count, units, outputs + b * s.widest + u, 8)
            for u in range(units - units % 8, units):
                weigh(weights + b * s.genes + u, inputs + b * s.widest, count, units, outputs + b * s.widest + u, 1)
        weights += (count + 1) * units
        inputs, outputs = outputs, inputs
    return inputs


cdef void draw_noise(State* s, int64_t step) noexcept nogil:
    """Serves an even step and the next."""
    cdef int b
    for b in range(s.blocks):
        normal_pair(threefry(s.key, W(step // 2), agents_of(b)), &s.draws[b], &s.draws[s.blocks + b])


cdef void turn(State* s, const floats* outputs, const floats* draws) noexcept nogil:
    cdef floats wanted
    cdef int b
    for b in range(s.blocks):
        wanted = outputs[b * s.widest] * F(1073741824.0)
        if s.output_is_heading:
            wanted = to_floats((to_words(wanted) << W(1)) - s.heading[b]) * F(0.5)
        wanted = least(greatest(F(s.steering) * wanted + F(s.noise) * draws[b], F(-s.turn_limit)), F(s.turn_limit))
        if s.turn_limit > 2e9:  # drop whole turns, which would overflow
            wanted -= to_floats(to_words(wanted * F(1 / 2147483648.0))) * F(2147483648.0)
        s.heading[b] += to_words(wanted) << W(1)
    face(s)


cdef void move(State* s) noexcept nogil:
    cdef words dx, dy
    cdef int b, k
    for b in range(s.blocks):
        dx, dy = to_words(s.ahead_x[b] * F(s.stride)), to_words(s.ahead_y[b] * F(s.stride))
        s.next_x[b], s.next_y[b], s.stopped[b] = s.x[b] + dx, s.y[b] + dy, W(0)
        if s.collisions:  # most agents that are stopped are stopped by one of their first two neighbours
            for k in range(min(2, s.kappa)):
                s.stopped[b] |= touching(s, s.offsets[4 * b + 2 * k] + dx, s.offsets[4 * b + 2 * k + 1] + dy)
    if s.collisions:
        if s.scanned:
            scan_collisions(s)
        else:
            cell_collisions(s)
    for b in range(s.blocks):
        s.x[b] = choose_words(s.stopped[b], s.x[b], s.next_x[b])
        s.y[b] = choose_words(s.stopped[b], s.y[b], s.next_y[b])
