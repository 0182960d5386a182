# Neighbours and collisions in a small swarm, by scanning everyone on positions rounded to 16 bits a coordinate.
#
# Agents are taken in groups of four. The κ nearest lie in the κ groups whose nearest members are nearest, so a block
# measures and ranks the groups, and then only those groups' members. A key (ranking.pxi) has the top bit set if its
# agent cannot be a neighbour. Where the view plays no part in the choice, `scan_changed` spares those in a jam.

cdef uint32_t ONE_AGENT[2 * SCAN_LIMIT]  # read from SCAN_LIMIT - i onwards, it is a mask of agent i alone
ONE_AGENT[SCAN_LIMIT] = 0xffffffffu


cdef inline words pack(words x, words y) noexcept nogil:
    return ((x + W(0x8000)) >> W(16)) | ((y + W(0x8000)) & W(0xffff0000u))


cdef inline words pack_direction(floats x, floats y) noexcept nogil:
    return pack(to_words(x * F(2147e6)), to_words(y * F(2147e6)))


cdef void prepare_scan(State* s) noexcept nogil:
    cdef uint32_t* packed = scalars(s.packed)
    cdef Edges e
    cdef int b, j, spare, padded = 4 * s.groups
    for b in reversed(range(s.blocks)):
        s.packed[b] = (<words*>(packed + padded))[b] = s.views[b].position = pack(s.x[b], s.y[b])
    for spare in range(s.agents, padded):
        packed[spare] = packed[s.agents - 1]
    if s.choosing_view != ALL_ROUND:
        for b in range(s.blocks):
            e = edges_of(s, s.ahead_x[b], s.ahead_y[b])
            s.views[b].left = pack_direction(e.left_x, e.left_y)
            s.views[b].right = pack_direction(e.right_x, e.right_y)
    if is_shuffled(s.table):
        for j in range(4):
            for b in range(32 // LANES):
                s.member_positions[32 // LANES * j + b] = lookup(packed, 128, (agents_of(b) << W(2)) + W(j))


cdef inline words out_of_packed_view(View view, PackedView own_view, words offset) noexcept nogil:
    return join_edges(view, pair_dot(offset, own_view.left), pair_dot(offset, own_view.right))


cdef inline words nearest_member(View view, PackedView own_view, const uint32_t* packed, const uint32_t* agents,
                                 bint may_be_own, words* closest) noexcept nogil:
    """The least squared distance of those in view. `closest` is lowered whatever the view."""
    cdef words offset, distance, nearest, nearest_of_all
    cdef int j
    for j in range(4):
        offset = pair_difference(W(packed[j]), own_view.position)
        distance = pair_dot(offset, offset)
        if may_be_own:
            distance = choose_words(equal_words(W(agents[j]), own_view.agent), W(0xffffffffu), distance)
        nearest_of_all = least_words(nearest_of_all, distance) if j else distance
        if view != ALL_ROUND:
            distance = flag(out_of_packed_view(view, own_view, offset), distance)
        nearest = least_words(nearest, distance) if j else distance
    closest[0] = least_words(closest[0], nearest_of_all)
    return nearest


cdef inline void measure_groups(State* s, View view, size_t block) noexcept nogil:
    """Write each group's key. A block starts at its own agents, so that all blocks take the same branches."""
    cdef bint is_batch = <int>block == s.blocks
    cdef size_t start = 0 if is_batch else block * LANES
    cdef const uint32_t* packed = scalars(s.packed) + start
    cdef const uint32_t* agents = s.agent_at + start
    cdef const uint32_t* groups = s.group_at + start // 4
    cdef words* keys = s.group_keys
    cdef words nearest, closest = W(0xffffffffu), distance_bits = W(-s.table)
    cdef PackedView own_view = s.views[block]
    cdef int i, count = s.groups, own_groups = count if is_batch else LANES // 4  # those that may hold the agent itself
    for i in range(own_groups):
        nearest = nearest_member(view, own_view, packed + 4 * i, agents + 4 * i, True, &closest)
        keys[i] = (nearest & distance_bits) | W(groups[i])
    for i in range(own_groups, count):
        nearest = nearest_member(view, own_view, packed + 4 * i, NULL, False, &closest)
        keys[i] = (nearest & distance_bits) | W(groups[i])
    if view != ALL_ROUND:
        s.closest[block] = closest


cdef inline void measure_members(State* s, View view, int table, int block) noexcept nogil:
    cdef words group, first, agent, offset, key, own = s.views[block].agent, last = W(s.agents - 1)
    cdef const words* groups = s.nearest_groups
    cdef const uint32_t* packed = scalars(s.member_positions if is_shuffled(table) else s.packed)
    cdef words members[4]
    cdef words* keys = s.member_keys
    cdef PackedView own_view = s.views[block]
    cdef int k, j, row = table // 4
    for k in range(s.kappa):
        group = groups[k]
        first = (group << W(2)) & W(table - 1)
        if is_shuffled(table):
            for j in range(4):
                members[j] = lookup(packed + j * row, row, group)
        else:
            lookup_four(packed, row, 4, groups + k, members)
        for j in range(4):
            offset, agent = pair_difference(members[j], own_view.position), first + W(j)
            key = (pair_dot(offset, offset) & W(-table)) | agent
            key = flag(out_of_packed_view(view, own_view, offset) | (last - agent), key)
            keys[4 * k + j] = choose_words(equal_words(agent, own), W(0xffffffffu), key)


cdef inline void measure_as(State* s, Round round, View view, int block) noexcept nogil:
    if round == GROUPS: measure_groups(s, view, block)
    elif is_shuffled(s.table): measure_members(s, view, 128, block)
    else: measure_members(s, view, s.table, block)


cdef inline void measure(State* s, Round round, View view, int block) noexcept nogil:
    if view == ALL_ROUND: measure_as(s, round, ALL_ROUND, block)
    elif view == HALF_PLANE: measure_as(s, round, HALF_PLANE, block)
    elif view == NARROW: measure_as(s, round, NARROW, block)
    else: measure_as(s, round, WIDE, block)


cdef inline void select_as(State* s, Round round, int size, int block) noexcept nogil:
    cdef words best[MAX_KAPPA]
    cdef const words* keys = s.group_keys if round == GROUPS else s.member_keys
    cdef words* found = s.nearest_groups if round == GROUPS else s.chosen + block * s.kappa
    cdef int k
    for k in range(size):
        best[k] = W(0xffffffffu)
    rank_four(best, size, keys)
    if round == GROUPS:
        for k in range(1, (s.groups + 3) >> 2):
            rank_four(best, size, keys + 4 * k)
    else:  # the groups come in order, so k of them settle the nearest k
        rank_four(best + 1, size - 1, keys + 4)
        rank_four(best + 2, size - 2, keys + 8)
        rank_four(best + 3, size - 3, keys + 12)
        rank_four(best + 4, size - 4, keys + 16)
        rank_four(best + 5, size - 5, keys + 20)
        rank_four(best + 6, size - 6, keys + 24)
        rank_four(best + 7, size - 7, keys + 28)
        for k in range(8, s.kappa if size > 9 else size):
            rank_four(best + 8, size - 8, keys + 4 * k)
    for k in range(size):  # slots past κ spill into the next block's, which are filled later
        found[k] = best[k]


cdef inline void select(State* s, Round round, int block) noexcept nogil:
    """A list whose size is known when compiling stays in registers."""
    if s.kappa == 1: select_as(s, round, 1, block)
    elif s.kappa == 2: select_as(s, round, 2, block)
    elif s.kappa == 3: select_as(s, round, 3, block)
    elif s.kappa == 4: select_as(s, round, 4, block)
    elif s.kappa == 5: select_as(s, round, 5, block)
    elif s.kappa == 6: select_as(s, round, 6, block)
    elif s.kappa == 7: select_as(s, round, 7, block)
    elif s.kappa == 8: select_as(s, round, 8, block)
    elif s.kappa == 9: select_as(s, round, 9, block)
    elif s.kappa <= 12: select_as(s, round, 12, block)
    elif s.kappa <= 16: select_as(s, round, 16, block)
    else: select_as(s, round, MAX_KAPPA, block)


cdef void scan(State* s, Round round, View view, int block) noexcept nogil:
    if round == GROUPS:
        measure(s, GROUPS, view, block)
        select(s, GROUPS, block)
    else:
        measure(s, MEMBERS, view, block)
        select(s, MEMBERS, block)


cdef inline words gap_to(words position, words one, words another) noexcept nogil:
    cdef words a = pair_difference(one, position), b = pair_difference(another, position)
    return least_words(pair_dot(a, a), pair_dot(b, b))


cdef void scan_batch(State* s, const uint32_t* agents, size_t count) noexcept nogil:
    """Choose the nearest anew for up to LANES agents from any blocks. They stand in for a block after the last."""
    cdef size_t i, k, batch = s.blocks, kappa = s.kappa
    cdef const uint32_t* found = scalars(s.chosen + batch * kappa)
    cdef uint32_t* slots
    s.views[batch].agent = (<const words*>agents)[0]
    s.views[batch].position = lookup(scalars(s.packed), s.table, s.views[batch].agent)
    scan(s, GROUPS, ALL_ROUND, batch)
    scan(s, MEMBERS, ALL_ROUND, batch)
    for i in range(count):
        slots = scalars(s.chosen + agents[i] // LANES * kappa) + agents[i] % LANES
        for k in range(kappa):
            slots[k * LANES] = found[k * LANES + i]


cdef bint scan_changed(State* s) noexcept nogil:
    """In a jam few agents move. Scan only those whose nearest may have changed, or return False if they are too many.

    An agent's nearest stand unless someone, perhaps itself, has moved from or to a place as near as the last of them.
    """
    cdef uint32_t moved[SCAN_LIMIT + LANES]
    cdef uint32_t changed[SCAN_LIMIT + LANES]
    cdef const uint32_t* before = scalars(s.last_packed)
    cdef const uint32_t* now = scalars(s.packed)
    cdef words gap, stands
    cdef size_t b, i, moves = 0, changes = 0, blocks = s.blocks, third = blocks // 3 * LANES
    for b in range(blocks):
        stands = equal_words(s.packed[b], s.last_packed[b])
        moves += list_where(moved + moves, agents_of(b), ~stands & real_agents(s, b))
    for b in range(blocks if moves <= third else 0):
        gap = W(0xffffffffu)
        for i in range(moves):
            gap = least_words(gap, gap_to(s.packed[b], W(before[moved[i]]), W(now[moved[i]])))
        stands = below_words(s.chosen[(b + 1) * s.kappa - 1], gap & W(-s.table))
        changes += list_where(changed + changes, agents_of(b), ~stands & real_agents(s, b))
    for b in range(blocks):
        s.last_packed[b] = s.packed[b]
    if moves > third or changes > 2 * third:
        return False
    for b in range((changes + LANES - 1) // LANES):
        scan_batch(s, changed + b * LANES, min(changes - b * LANES, <size_t>LANES))
    return True


cdef bint collides(const State* s, int agent) noexcept nogil:
    cdef words hit = W(0)
    cdef int b
    for b in range(s.blocks):
        hit |= blocking(s, agent, agents_of(b), s.x[b], s.y[b], s.next_x[b], s.next_y[b]) & real_agents(s, b)
    return lane_bits(hit) != 0


cdef void scan_collisions(State* s) noexcept nogil:
    """Test the agents that may collide and are not yet stopped: on 16-bit positions, unless rounding could decide."""
    cdef words proposed[SCAN_BLOCKS]
    cdef uint32_t undecided[SCAN_LIMIT + LANES]
    cdef const words* present = s.packed
    cdef const words* itself
    cdef words position, gap, closest, in_reach, padding = ~real_agents(s, s.blocks - 1)
    cdef float inner = s.contact / 65536 - 1.5, outer = inner + 3  # rounding moves a distance by √2 at most
    cdef float reach = min(s.collision_reach / 65536 + 2, 46000)
    cdef words certain = W(<uint32_t>(inner * inner)), possible = W(<uint32_t>(outer * outer))
    cdef size_t b, i, agent, count = 0, last = s.blocks - 1
    cdef bint hit
    for b in range(last + 1):
        proposed[b] = pack(s.next_x[b], s.next_y[b])
        closest = s.chosen[b * s.kappa] & W(-s.table) if s.choosing_view == ALL_ROUND else s.closest[b]
        in_reach = closest - W(<uint32_t>(reach * reach))
        count += list_where(undecided + count, agents_of(b), in_reach & ~s.stopped[b] & real_agents(s, b))
    for i in range(count):
        agent = undecided[i]
        position, itself = W(scalars(proposed)[agent]), <const words*>&ONE_AGENT[SCAN_LIMIT - agent]
        gap = gap_to(position, present[last], proposed[last]) | itself[last] | padding
        for b in range(last):
            gap = least_words(gap, gap_to(position, present[b], proposed[b]) | itself[b])
        hit = lane_bits(below_words(gap, certain)) != 0
        if hit != (lane_bits(below_words(gap, possible)) != 0):
            hit = collides(s, agent)
        scalars(s.stopped)[agent] = -<uint32_t>hit
