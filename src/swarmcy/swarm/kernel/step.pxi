# The rest of a step, once the agents have sensed: score, turn and move.

cdef void update_directions(State* s) noexcept nogil:
    cdef int b
    for b in range(s.first, s.end):
        s.ahead_x[b], s.ahead_y[b] = cosine(s.heading[b]), sine(s.heading[b])


cdef void score(State* s) noexcept nogil:
    """Add the closeness to those last sensed."""
    cdef floats per_slot = F(1.0 / s.kappa)
    cdef int b
    for b in range(s.first, s.end):
        s.score[b] += s.closeness[b] * per_slot


cdef void draw_noise(State* s, int64_t step) noexcept nogil:
    """For the NOISE_STEPS that `step` is among. One draw serves an even step and the next."""
    cdef Draw draws[NOISE_STEPS]
    cdef floats* even
    cdef int b, i
    for b in range(s.first, s.end):
        for i in range(NOISE_STEPS // 2):
            draws[i].first, draws[i].second = W((step - step % NOISE_STEPS) // 2 + i), agents_of(b)
        scramble(s.key, draws, NOISE_STEPS // 2)
        for i in range(NOISE_STEPS // 2):
            even = s.draws + 2 * i * s.blocks + b
            if s.uniform_noise:
                even[0], even[s.blocks] = F(2) * uniform(draws[i].first) - F(1), F(2) * uniform(draws[i].second) - F(1)
            else:
                normal_pair(draws[i], even, even + s.blocks)


cdef void turn(State* s, const floats* outputs, const floats* draws) noexcept nogil:
    cdef floats wanted, by_network, noise
    cdef int b
    for b in range(s.first, s.end):
        wanted, noise = s.rule_turn[b], s.noise[b] * draws[b]
        if s.first_network <= b < s.end_network:
            by_network = outputs[b - s.first_network] * F(1073741824.0)
            if s.output_is_heading:
                by_network = to_floats((to_words(by_network) << W(1)) - s.heading[b]) * F(0.5)
            wanted = choose(s.has_network[b], by_network, wanted)
        if s.uniform_noise:
            s.heading[b] += to_words(noise) << W(1)
        else:
            wanted = s.steering[b] * wanted + noise
        wanted = least(greatest(wanted, -s.turn_limit[b]), s.turn_limit[b])
        if s.turns_overflow:  # so drop whole turns
            wanted -= to_floats(to_words(wanted * F(1 / 2147483648.0))) * F(2147483648.0)
        s.heading[b] += to_words(wanted) << W(1)
    update_directions(s)


cdef inline words beyond_walls(const State* s, words x, words y) noexcept nogil:
    cdef words radius = W(s.side // 2)
    if s.boundary == BOX:
        return ~below_words(greatest_words(x, y), W(s.side))
    # A little less than the radius, so that rounding never lets an agent out.
    return below(squared_length(radius, W(0)) * F(0.9999995), squared_length(x - radius, y - radius))


cdef void propose_moves(State* s) noexcept nogil:
    cdef floats nearest, contact = F(s.contact * s.contact if s.collisions else 0)
    cdef const words* offsets
    cdef words dx, dy
    cdef int b, k
    for b in range(s.first, s.end):
        dx, dy = to_words(s.ahead_x[b] * s.stride[b]), to_words(s.ahead_y[b] * s.stride[b])
        offsets = s.offsets + 2 * TRIED_FIRST * b
        # Most agents that are stopped are stopped by one of their first neighbours.
        nearest = squared_length(offsets[0] + dx, offsets[1] + dy)
        for k in range(1, min(s.kappa, TRIED_FIRST)):
            nearest = least(nearest, squared_length(offsets[2 * k] + dx, offsets[2 * k + 1] + dy))
        s.next_x[b], s.next_y[b], s.stopped[b] = s.x[b] + dx, s.y[b] + dy, bits_of(nearest - contact)
        if s.boundary != TORUS:
            s.stopped[b] |= beyond_walls(s, s.next_x[b], s.next_y[b])


cdef void make_moves(State* s) noexcept nogil:
    cdef int b
    for b in range(s.first, s.end):
        s.x[b] = choose_words(s.stopped[b], s.x[b], s.next_x[b])
        s.y[b] = choose_words(s.stopped[b], s.y[b], s.next_y[b])


cdef void decide(State* s) noexcept nogil:
    if s.noisy and (s.step[0] == s.first_step or s.step[0] % NOISE_STEPS == 0):
        draw_noise(s, s.step[0])
    score(s)
    turn(s, finish_networks(s), s.draws + s.step[0] % NOISE_STEPS * s.blocks)
    propose_moves(s)


cdef void act(State* s) noexcept nogil:
    on_threads(decide, s)
    if s.collisions and s.scanned:
        scan_collisions(s)
    elif s.collisions:
        on_threads(prepare_collisions, s)
        on_threads(cell_collisions, s)
    on_threads(make_moves, s)
