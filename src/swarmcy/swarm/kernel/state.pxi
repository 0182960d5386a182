# What the phases of a step share. A block is LANES agents; every array is padded to whole blocks.

cdef enum:
    MAX_KAPPA = 32
    MAX_KINDS = 8
    MAX_THREADS = 64  # as in swarm.py
    SCAN_LIMIT = 512  # up to this many agents are scanned (scan.pxi); more are sorted into cells (cells.pxi)
    SCAN_BLOCKS = 128  # at most
    TRIED_FIRST = 4  # neighbours that a move is tested against before everyone
    NOISE_STEPS = 8  # drawn at a time

cdef enum:  # added to the key, each names a random stream; the noise of a turn has the key itself
    BREEDING = 1
    MUTATION

cdef enum View:
    ALL_ROUND
    HALF_PLANE
    NARROW  # inside both edges
    WIDE  # inside either edge

cdef enum Boundary:
    TORUS
    BOX
    DISC

cdef enum Rule:
    NETWORK
    VICSEK
    ZONES
    STRAIGHT
    USERS

cdef struct Kind:
    int first, end  # its agents
    Rule rule
    bint has_range
    float range_squared, repulsion_squared, alignment_squared  # in counts

cdef enum Round:  # of a scan
    GROUPS
    MEMBERS

cdef struct PackedView:
    words agent
    words position, left, right  # where it is, and the inward normals of its view's edges, each as 16-bit x and y

cdef struct Boxes:  # each lane bounds some agents
    words x, y
    floats half_width, half_height

cdef struct State:  # each thread has a copy, with its own blocks and its own arrays from `allocate_scratch`
    Team* team  # NULL on one thread
    int first, end  # this thread's blocks, and also its cells; on one thread, all
    const int64_t* step
    int64_t first_step  # of this call of `advance`
    int agents, blocks, kappa, genes, depth
    int table  # a power of two, at least 128, that holds every index
    int* layers
    View view
    View choosing_view, masking_view  # one is `view` and the other ALL_ROUND, as the setting `neighbours` says
    bint scanned, uses_cells, has_range, own_axes, output_is_heading, collisions, score_nearest
    bint senses_position, senses_heading, senses_kind
    bint noisy, uniform_noise, turns_overflow, has_built_in_rule
    Boundary boundary
    uint32_t side  # of an arena with walls, in counts
    int kind_count
    Kind kinds[MAX_KINDS]
    int first_network, end_network  # those of this thread's blocks in which some agent has a network
    float view_sine, view_cosine  # of half the field of view
    uint64_t key
    float unit  # the length of one count of a position
    float longest_stride, contact  # a move and the collision radius, in counts
    float collision_reach  # agents farther apart than this cannot stop each other

    # One vector for each block. Turns are in half counts of a heading, so that any turn fits a signed word.
    floats* stride
    floats* sensing_range  # as a length
    floats* steering  # the weight of the wanted turn
    floats* noise  # the turn that a draw of 1 adds
    floats* turn_limit
    words* has_network  # top bit
    floats* rule_turn  # what any other rule wants
    words* directions  # of the headings, as 16-bit x and y; only for the built-in rules
    words* x
    words* y
    words* heading
    uint32_t* xy  # x and y again, side by side for each agent, unless the table `is_shuffled`
    floats* score
    floats* closeness
    floats* farthest  # the distance to the last neighbour chosen, as a length
    floats* ahead_x  # the cosine and sine of the heading
    floats* ahead_y
    words* next_x  # the proposed position
    words* next_y
    words* stopped  # top bit: the agent does not move in this step
    floats* draws  # (step, block), for NOISE_STEPS steps
    words* chosen  # (block, slot): an agent in the bits below `table`, or the top bit for an empty slot
    words* neighbours  # the same, once the slots out of view or range have been emptied
    words* offsets  # (block, slot, xy), from the first TRIED_FIRST neighbours
    floats* weights  # (block, gene)
    floats* apart  # (slot, xy): from the neighbours of one block, in counts
    floats* position_inputs  # (slot, xy): the same as lengths, in the network's axes
    floats* inputs  # (slot, input) of one block; it is `position_inputs` if there is no other sense
    floats* signals  # two buffers of (block, unit)
    int widest

    # Only for scanning. Agents are taken in groups of four, and the last agent fills up the last group.
    int groups
    PackedView* views  # one for each block, and one more for a batch of agents from any blocks
    words* packed  # 16-bit positions, listed twice over so that a scan can start anywhere without wrapping
    words* last_packed  # the positions at the last scan, from which `chosen` was found
    uint32_t* agent_at  # the agent at each index of `packed`
    uint32_t* group_at  # the group at every fourth
    words* closest  # the least squared distance to anyone, where neighbours are chosen in view
    words* member_positions  # (member, group)
    words* group_keys
    words* nearest_groups
    words* member_keys

    # Only for cells
    int districts
    words* undecided  # top bit: the agent may collide, and is not yet stopped
    uint64_t* order  # an index on Hilbert's curve in the high 32 bits, and an agent in the low
    words* cells  # (cell, field)
    words* cell_slots  # (cell, slot): the neighbours that the search found
    words* slots_at  # where each agent's first slot is among those
    Boxes* cell_boxes
    Boxes* district_boxes
    uint32_t* near_districts
    uint32_t* near_cells
    uint32_t* pairs  # to test for collisions: a cell in the high 16 bits, and an agent in the low


cdef inline void on_threads(void (*phase)(State*) noexcept nogil, State* s) noexcept nogil:
    """No thread of a phase reads what another writes, so their number changes no bit. Their states follow `s`."""
    if s.team: s.team.run(phase, s)
    else: phase(s)


cdef inline words agents_of(int block) noexcept nogil:
    return lane_numbers() + W(block * LANES)


cdef inline words real_agents(const State* s, int block) noexcept nogil:
    return lanes_before(s.agents, block * LANES)


cdef inline words of_kind(const Kind* kind, words agents) noexcept nogil:
    return below_words(agents - W(kind.first), W(kind.end - kind.first))


cdef inline int answer_signals(int64_t* work, int64_t more) except -1 nogil:
    """Let Python act on Ctrl-C after every ten million operations or so. `work` counts those since it last could."""
    work[0] += more
    if work[0] > 10_000_000:
        work[0] = 0
        with gil:
            PyErr_CheckSignals()
    return 0


cdef inline uint32_t* scalars(const void* vectors) noexcept nogil:  # to index by agent rather than by block
    return <uint32_t*>vectors


cdef inline float* genome(const State* s, unsigned agent) noexcept nogil:
    """Its genes are LANES apart."""
    return <float*>(s.weights + agent // LANES * s.genes) + agent % LANES


cdef inline words gather(const void* values, words index) noexcept nogil:
    return lookup(scalars(values), 0, index)


cdef inline bint is_shuffled(int table) noexcept nogil:
    """Whether `lookup` reads such a table in registers. If not, `lookup_four` is faster."""
    return LANES == 16 and table == 128


cdef inline floats squared_length(words dx, words dy) noexcept nogil:
    cdef floats a = to_floats(dx), b = to_floats(dy)
    return a * a + b * b


cdef inline words blocking(const State* s, int agent, words others, words x, words y, words next_x,
                           words next_y) noexcept nogil:
    """Top bit: the `others` whose present or proposed position is too close to the one that `agent` proposes."""
    cdef words to_x = W(scalars(s.next_x)[agent]), to_y = W(scalars(s.next_y)[agent])
    cdef floats gap = least(squared_length(to_x - x, to_y - y), squared_length(to_x - next_x, to_y - next_y))
    return choose_words(equal_words(others, W(agent)), W(0), bits_of(gap - F(s.contact * s.contact)))


cdef inline words join_edges(View view, words left, words right) noexcept nogil:
    """Top bit: out of view, given top bits that say so of the view's left and right edge."""
    if view == ALL_ROUND:
        return W(0)
    if view == HALF_PLANE:
        return left
    return left | right if view == NARROW else left & right


cdef struct Edges:  # inward normals of the view's edges
    floats left_x, left_y, right_x, right_y


cdef inline Edges edges_of(const State* s, floats ahead_x, floats ahead_y) noexcept nogil:
    cdef floats along = F(s.view_sine), across = F(s.view_cosine)
    cdef Edges e
    e.left_x, e.left_y = along * ahead_x + across * ahead_y, along * ahead_y - across * ahead_x
    e.right_x, e.right_y = along * ahead_x - across * ahead_y, along * ahead_y + across * ahead_x
    return e


cdef inline words out_of_view(View view, const Edges* e, floats dx, floats dy) noexcept nogil:
    """Top bit: the offset (dx, dy) is out of view."""
    return join_edges(view, below(dx * e.left_x, -dy * e.left_y), below(dx * e.right_x, -dy * e.right_y))
