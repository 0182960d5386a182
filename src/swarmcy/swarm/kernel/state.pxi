# What the phases of a step share. A block is LANES agents; every array is padded to whole blocks.

cdef enum:
    MAX_KAPPA = 32
    SCAN_LIMIT = 512  # up to this many agents are scanned; more are cut into cells
    GROUPS = 128  # of four agents
    SCAN_BLOCKS = 128  # at most

cdef enum:  # added to the key, each names a random stream; the noise of a turn has the key itself
    BREEDING = 1
    MUTATION

cdef enum View:
    ALL_ROUND
    HALF_PLANE
    NARROW  # inside both edges
    WIDE  # inside either edge

cdef struct Boxes:  # each lane bounds some agents
    words x, y
    floats half_width, half_height

cdef struct State:
    int agents, blocks, kappa, genes, depth
    int table  # a power of two, at least 128, that holds every index
    int* layers
    View view
    bint scanned, choose_in_view, own_axes, output_is_heading, collisions, score_nearest
    float view_sine, view_cosine  # of half the field of view
    uint64_t key
    float unit  # the length of one count of a position
    float stride, contact  # a move and the collision radius, in counts
    float steering, noise, turn_limit  # in half counts of a heading, so that any turn fits a signed word

    # One vector for each block
    words* x
    words* y
    words* heading
    floats* score
    floats* ahead_x
    floats* ahead_y
    words* next_x
    words* next_y
    words* crowded  # mask: someone may be close enough to stop the agent
    words* stopped  # mask
    floats* draws  # (parity of the step, block)
    words* neighbours  # (block, slot): an agent, or the top bit for an empty slot
    words* offsets  # (block, slot, xy)
    floats* weights  # (block, gene)
    floats* signals  # two buffers of (block, unit)
    int widest

    # Only for cells
    int64_t* order  # agents, cell by cell, in the low bits
    words* cells  # (cell, field)
    Boxes* boxes  # a lane for each cell
    int* nearby
    uint32_t* horizons  # how far each cell had to search last time
    bint cells_are_fresh


cdef inline words agents_of(int block) noexcept nogil:
    return lane_numbers() + W(block * LANES)


cdef inline words real_agents(const State* s, int block) noexcept nogil:
    return below_words(agents_of(block), W(s.agents))


cdef inline uint32_t* each(const void* vectors) noexcept nogil:
    return <uint32_t*>vectors


cdef inline words gather(const void* values, words index) noexcept nogil:
    return lookup(each(values), 0, index)


cdef inline floats squared_length(words dx, words dy) noexcept nogil:
    cdef floats a = to_floats(dx), b = to_floats(dy)
    return a * a + b * b


cdef inline words touching(const State* s, words dx, words dy) noexcept nogil:
    return below(squared_length(dx, dy), F(s.contact * s.contact))


cdef inline words in_the_way(const State* s, int agent, words others, words x, words y, words next_x,
                             words next_y) noexcept nogil:
    """Which others are, or mean to be, too close to where `agent` means to be."""
    cdef words to_x = W(each(s.next_x)[agent]), to_y = W(each(s.next_y)[agent])
    cdef words close = touching(s, to_x - x, to_y - y) | touching(s, to_x - next_x, to_y - next_y)
    return close & ~equal_words(others, W(agent))


cdef inline int take_bit(uint64_t* bits) noexcept nogil:
    """Clear the lowest bit that is set, and return its place."""
    cdef int place = first_bit(bits[0])
    bits[0] &= bits[0] - 1
    return place


cdef inline words outside(View view, words left, words right) noexcept nogil:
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


cdef inline words unseen(View view, const Edges* e, floats dx, floats dy) noexcept nogil:
    """Top bit: the offset (dx, dy) is out of view."""
    return outside(view, below(dx * e.left_x, -dy * e.left_y), below(dx * e.right_x, -dy * e.right_y))
