# Neighbours and collisions in a small swarm, by scanning everyone on positions rounded to 16 bits a coordinate.
#
# Agents are taken in groups of four. The κ nearest lie in the κ groups whose nearest members are nearest, so only the
# groups are ranked at first, and then only those groups' members.

cdef uint32_t ONE_LANE[2 * SCAN_LIMIT]  # a window on it masks any one agent
ONE_LANE[SCAN_LIMIT] = 0xffffffffu

cdef struct Rounded:
    uint32_t agents[SCAN_LIMIT]
    uint32_t members[4][GROUPS]

cdef struct Lookout:
    words agent, place, left, right


cdef inline words pack(words x, words y) noexcept nogil:
    return ((x + W(0x8000)) >> W(16)) | ((y + W(0x8000)) & W(0xffff0000u))


cdef inline words pack_direction(floats x, floats y) noexcept nogil:
    return pack(to_words(x * F(2147e6)), to_words(y * F(2147e6)))


cdef inline words measure(const State* s, View view, const Lookout* me, words place, words agent, bint unchecked,
                          words* closest) noexcept nogil:
    """The squared distance to an agent, with the top bit set if it cannot be a neighbour.

    An `unchecked` agent may be padding, or the lookout itself. `closest` is lowered whatever the view.
    """
    cdef words offset = pair_difference(place, me.place)
    cdef words distance = pair_dot(offset, offset)
    if unchecked:
        distance = choose_words(equal_words(agent, me.agent) | (W(s.agents - 1) - agent), W(0xffffffffu), distance)
    closest[0] = least_words(closest[0], distance)
    return distance | (outside(view, pair_dot(offset, me.left), pair_dot(offset, me.right)) & W(0x80000000u))


cdef inline words with_index(const State* s, words distance, words index) noexcept nogil:
    return (distance & W(-s.table)) | index


cdef inline words key_of_group(const State* s, View view, const Lookout* me, const Rounded* rounded, int group,
                            bint unchecked, words* closest) noexcept nogil:
    cdef words distance, nearest = W(0xffffffffu), nearest_of_all = W(0xffffffffu)
    cdef int j
    for j in range(4):
        distance = measure(s, view, me, W(rounded.agents[4 * group + j]), W(4 * group + j), unchecked, &nearest_of_all)
        nearest = least_words(nearest, distance)
    closest[0] = least_words(closest[0], nearest_of_all)
    return with_index(s, nearest, W(group))


cdef inline void rank_groups(State* s, View view, int block, const Rounded* rounded, Lookout* me,
                             words* keys) noexcept nogil:
    cdef Edges e = edges_of(s, s.ahead_x[block], s.ahead_y[block])
    cdef words closest = W(0xffffffffu)
    cdef int group, full = s.agents // 4, own = block * LANES // 4
    me.agent, me.place = agents_of(block), (<const words*>rounded.agents)[block]
    me.left, me.right = pack_direction(e.left_x, e.left_y), pack_direction(e.right_x, e.right_y)
    for group in range((s.agents + 3) // 4):
        if <unsigned>(group - own) < LANES // 4 or group == full:  # holds the lookout itself, or padding
            keys[group] = key_of_group(s, view, me, rounded, group, True, &closest)
        else:
            keys[group] = key_of_group(s, view, me, rounded, group, False, &closest)
    cdef float reach = min((s.contact + 2 * s.stride) / 65536 + 2, 46000)
    s.crowded[block] = below_words(closest, W(<uint32_t>(reach * reach)))


cdef inline void rank_members(const State* s, View view, const Lookout* me, const Rounded* rounded, words group_key,
                              words* best, int size) noexcept nogil:
    cdef words new[4]
    cdef words group = group_key & W(s.table // 4 - 1), agent, unused = W(0)
    cdef int j
    for j in range(4):
        agent = (group << W(2)) + W(j)
        new[j] = measure(s, view, me, lookup(rounded.members[j], s.table // 4, group), agent, True, &unused)
        new[j] = with_index(s, new[j], agent | (group_key & W(0x80000000u)))
    rank_four(best, size, new)


cdef inline void scan_as(State* s, View view, int size, const Rounded* rounded) noexcept nogil:
    cdef words keys[GROUPS]
    cdef words best[MAX_KAPPA]
    cdef words new[4]
    cdef words* found
    cdef Lookout me
    cdef int block, first, j, k, half = size // 2
    for j in range(4):
        keys[(s.agents + 15) // 16 * 4 - 1 - j] = W(0xffffffffu)
    for block in range(s.blocks):
        found = s.neighbours + block * s.kappa  # slots past κ spill into the next block's, which are filled later
        rank_groups(s, view, block, rounded, &me, keys)
        for k in range(size):
            best[k] = W(0xffffffffu)
        for first in range((s.agents + 15) // 16):
            for j in range(4):
                new[j] = keys[4 * first + j]
            rank_four(best, size, new)
        for k in range(size):
            found[k], best[k] = best[k], W(0xffffffffu)
        for k in range(half):
            rank_members(s, view, &me, rounded, found[k], best, size)
        for k in range(half, s.kappa):  # the nearest k are settled after k groups
            rank_members(s, view, &me, rounded, found[k], best + half, size - half)
        for k in range(size):
            found[k] = best[k] & W(0x80000000u | (s.table - 1))


cdef inline void scan_for(State* s, View view, int size, const Rounded* rounded) noexcept nogil:
    if view == ALL_ROUND: scan_as(s, ALL_ROUND, size, rounded)
    elif view == HALF_PLANE: scan_as(s, HALF_PLANE, size, rounded)
    elif view == NARROW: scan_as(s, NARROW, size, rounded)
    else: scan_as(s, WIDE, size, rounded)


cdef void scan_neighbours(State* s, View view) noexcept nogil:
    cdef Rounded rounded
    cdef int block, j, k = s.kappa
    for block in range(s.table // LANES):
        (<words*>rounded.agents)[block] = pack(s.x[block], s.y[block])
    for j in range(4):
        for block in range(s.table // 4 // LANES):
            (<words*>rounded.members[j])[block] = lookup(rounded.agents, s.table, (agents_of(block) << W(2)) + W(j))
    # A list whose size is known when compiling stays in registers.
    if k == 1: scan_for(s, view, 1, &rounded)
    elif k == 2: scan_for(s, view, 2, &rounded)
    elif k == 3: scan_for(s, view, 3, &rounded)
    elif k == 4: scan_for(s, view, 4, &rounded)
    elif k == 5: scan_for(s, view, 5, &rounded)
    elif k == 6: scan_for(s, view, 6, &rounded)
    elif k == 7: scan_for(s, view, 7, &rounded)
    elif k == 8: scan_for(s, view, 8, &rounded)
    elif k == 9: scan_for(s, view, 9, &rounded)
    elif k <= 12: scan_for(s, view, 12, &rounded)
    elif k <= 16: scan_for(s, view, 16, &rounded)
    else: scan_for(s, view, MAX_KAPPA, &rounded)


cdef bint collides(const State* s, int agent) noexcept nogil:
    cdef words hit = W(0)
    cdef int b
    for b in range(s.blocks):
        hit |= in_the_way(s, agent, agents_of(b), s.x[b], s.y[b], s.next_x[b], s.next_y[b]) & real_agents(s, b)
    return lane_bits(hit) != 0


cdef inline words squared_gap(words a, words b) noexcept nogil:
    return pair_dot(pair_difference(a, b), pair_difference(a, b))


cdef void scan_collisions(State* s) noexcept nogil:
    """Settle the agents that are crowded but not yet stopped: on rounded positions, unless it is too close to call."""
    cdef words present[SCAN_BLOCKS]
    cdef words proposed[SCAN_BLOCKS]
    cdef words padding[SCAN_BLOCKS]
    cdef uint64_t undecided[SCAN_BLOCKS]
    cdef uint64_t lanes
    cdef const words* itself
    cdef words place, gap, closer
    cdef float inner = s.contact / 65536 - 1.5, outer = inner + 3  # rounding moves a distance by √2 at most
    cdef words surely = W(<uint32_t>(inner * inner)), maybe = W(<uint32_t>(outer * outer))
    cdef int b, word, agent
    cdef bint hit
    memset(undecided, 0, SCAN_LIMIT // 8)
    for b in range(s.blocks):
        present[b], proposed[b], padding[b] = pack(s.x[b], s.y[b]), pack(s.next_x[b], s.next_y[b]), ~real_agents(s, b)
        lanes = lane_bits(s.crowded[b] & ~s.stopped[b] & ~padding[b])
        undecided[b * LANES // 64] |= lanes << (b * LANES % 64)
    for word in range(s.table // 64):
        while undecided[word]:
            agent = 64 * word + take_bit(&undecided[word])
            place, gap, itself = W(each(proposed)[agent]), W(0xffffffffu), <const words*>&ONE_LANE[SCAN_LIMIT - agent]
            for b in range(s.blocks):
                closer = least_words(squared_gap(present[b], place), squared_gap(proposed[b], place))
                gap = least_words(gap, closer | padding[b] | itself[b])
            hit = lane_bits(below_words(gap, surely)) != 0
            if hit != (lane_bits(below_words(gap, maybe)) != 0):
                hit = collides(s, agent)
            each(s.stopped)[agent] = -<uint32_t>hit
