# What Python sees. NumPy owns all memory; swarm.py checks every argument.

cdef class Memory:
    cdef list owned
    cdef object last_array  # the array last allocated

    def __cinit__(self):
        self.owned = []

    cdef void* allocate(self, size_t vectors) except NULL:
        """Zeroed, and aligned to a cache line."""
        memory = np.zeros(vectors * LANES + 16, np.uint32)
        cdef uint32_t[::1] aligned = memory[-memory.ctypes.data % 64 // 4:][:vectors * LANES]
        self.last_array = np.asarray(aligned)
        self.owned.append(self.last_array)
        return &aligned[0]

    cdef allocate_scratch(self, State* s):
        """The arrays that a thread has to itself."""
        cdef int row = s.table // LANES
        s.apart = <floats*>self.allocate(2 * s.kappa)
        s.signals = <floats*>self.allocate(2 * (s.end - s.first) * s.widest)
        s.inputs = s.position_inputs = <floats*>self.allocate(2 * s.kappa)
        if s.senses_heading or s.senses_kind:
            s.inputs = <floats*>self.allocate(s.layers[0])
        s.near_districts, s.near_cells = <uint32_t*>self.allocate(row), <uint32_t*>self.allocate(row)
        s.pairs = <uint32_t*>self.allocate(row + PAIR_BATCH)


cdef class Parts(Memory):
    """A state for each thread. Each has whole districts, so a small swarm has fewer threads than were asked for."""

    cdef State* states
    cdef int count, asked

    @staticmethod
    cdef Parts of(const State* whole, int threads):
        cdef Parts parts = Parts()
        cdef State* s
        cdef int i
        parts.asked, parts.count = threads, 1 if whole.scanned else min(threads, whole.districts)
        parts.states = <State*>parts.allocate(parts.count * sizeof(State) // sizeof(words) + 1)
        for i in range(parts.count):
            s = parts.states + i
            s[0] = whole[0]
            if parts.count > 1:
                s.first = s.districts * i // parts.count * LANES
                s.end = min(s.districts * (i + 1) // parts.count * LANES, s.blocks)
                s.first_network = max(s.first_network, s.first)
                s.end_network = max(min(s.end_network, s.end), s.first_network)
                parts.allocate_scratch(s)
        return parts


cdef class Recording:
    """Room for `count` frames, which Python reads in `arrays`."""

    cdef readonly tuple arrays
    cdef double[:, :, ::1] positions
    cdef double[:, ::1] headings
    cdef int32_t[:, :, ::1] neighbours

    def __init__(self, count, settings):
        shape = count, settings.agents
        self.arrays = np.empty((*shape, 2)), np.empty(shape), np.empty((*shape, settings.kappa), np.int32)
        self.positions, self.headings, self.neighbours = self.arrays

    cdef void write(self, const State* s, double unit, size_t frame) noexcept nogil:
        cdef double* positions = &self.positions[frame, 0, 0]
        cdef double* headings = &self.headings[frame, 0]
        cdef int32_t* neighbours = &self.neighbours[frame, 0, 0]
        cdef unsigned i
        cdef words found
        cdef int b, k, lane, kappa = s.kappa
        for i in range(<unsigned>s.agents):
            positions[2 * i], positions[2 * i + 1] = scalars(s.x)[i] * unit, scalars(s.y)[i] * unit
            headings[i] = <int32_t>scalars(s.heading)[i] * (6.283185307179586 / 4294967296.0)
        for b in range(s.blocks):
            for k in range(kappa):
                found = s.neighbours[b * kappa + k]
                found = choose_words(found, W(-1), found & W(s.table - 1))
                for lane in range(min(LANES, s.agents - b * LANES)):
                    neighbours[(b * LANES + lane) * kappa + k] = scalars(&found)[lane]


cdef class Engine(Memory):
    """Holds all state that a step changes, and lets Python run only between steps: so no interrupt can tear it."""

    cdef State s
    cdef Parts parts
    cdef object settings, weights, order
    cdef double unit
    cdef int64_t interval, frame_every
    cdef public int64_t step, generation  # the steps and breedings so far
    cdef readonly object pose  # rows x, y and heading, in counts
    cdef readonly object kept_poses  # of the latest frames: frame n is at n modulo their number
    cdef readonly object score  # summed since the last breeding
    cdef readonly object total, age  # the score and the steps that count towards fitness, up to the last breeding
    cdef readonly Recording moment  # the frame that users' rules are given
    cdef readonly object users_turns  # their answer, in radians
    cdef uint32_t[:, :, ::1] kept  # `kept_poses` as the kernel sees it, and likewise the next three
    cdef double[::1] totals, ages, turns
    cdef uint8_t[::1] changed  # 1 for a genome that its GenePool has not measured yet
    cdef bint has_sensed  # whether what `sense` wrote is of the present state

    def __init__(self, settings, uint64_t key, double period, kept_frames):
        cdef State* s = &self.s
        self.settings, self.unit, s.unit = settings, period / 4294967296.0, period / 4294967296.0
        s.key, s.agents, s.kappa, s.genes = key, settings.agents, settings.kappa, settings.genes
        s.blocks, s.depth, s.widest = (s.agents + LANES - 1) // LANES, len(settings.layers) - 1, max(settings.layers)
        s.scanned = s.agents <= SCAN_LIMIT and period / 65536 <= settings.collision_radius / 200
        s.table = max(128, 1 << (settings.agents - 1).bit_length())
        s.output_is_heading, s.score_nearest = settings.output == "heading", settings.fitness_over == "nearest"
        s.collisions, s.uniform_noise = settings.collisions, settings.noise_scale == "uniform"
        s.senses_position, s.senses_heading = "position" in settings.senses, "heading" in settings.senses
        s.senses_kind = "kind" in settings.senses
        s.boundary = {"torus": TORUS, "box": BOX, "disc": DISC}[settings.boundary]
        s.side = 0 if s.boundary == TORUS else int(settings.box / self.unit)
        turns = settings.fov / math.tau
        s.view = ALL_ROUND if turns == 1 else HALF_PLANE if turns == 0.5 else NARROW if turns < 0.5 else WIDE
        s.choosing_view = s.view if settings.neighbours == "in_view" else ALL_ROUND
        s.masking_view = ALL_ROUND if settings.neighbours == "in_view" else s.view
        s.uses_cells = not s.scanned
        cdef words half_view = W(round(turns * 2147483648.0))
        cdef floats along = sine(half_view), across = cosine(half_view)
        s.view_sine, s.view_cosine = (<float*>&along)[0], (<float*>&across)[0]
        s.contact = settings.collision_radius / self.unit * (1 + 3e-7)  # so that rounding never lets two agents overlap

        cdef int row = s.table // LANES
        s.end, s.step = s.blocks, &self.step
        self.allocate_agents(row)
        self.allocate_scratch(s)
        for kind in settings.each_kind():
            self.add_kind(kind.agents.start, kind.agents.stop, kind.settings)
        s.collision_reach = (s.contact + 2 * s.longest_stride) * 1.001
        s.own_axes = settings.axes == "own" and s.end_network > 0
        if s.scanned:
            self.allocate_scan(row)
        if s.uses_cells:
            self.allocate_cells(row)
        self.interval, self.frame_every = settings.interval, settings.frame_every
        self.kept = self.kept_poses = np.empty((kept_frames, 3, s.agents), np.uint32)
        self.total, self.age, self.users_turns = np.zeros((3, s.agents))
        self.totals, self.ages, self.turns = self.total, self.age, self.users_turns
        self.moment, self.changed = Recording(1, settings), np.ones(s.agents, np.uint8)
        self.parts = Parts.of(s, 1)

    def use_threads(self, int threads):
        if threads != self.parts.asked:
            self.parts = Parts.of(&self.s, threads)

    cdef add_kind(self, int first, int end, settings):
        cdef State* s = &self.s
        cdef Kind* kind = &s.kinds[s.kind_count]
        s.kind_count += 1
        rules = {"network": NETWORK, "vicsek": VICSEK, "zones": ZONES, "straight": STRAIGHT}
        kind.first, kind.end, kind.rule = first, end, rules.get(settings.rule, USERS)
        kind.has_range = settings.sensing_range is not None
        reach = settings.sensing_range if kind.has_range else math.inf
        # An agent is always within its own zone of alignment.
        lengths = np.array([reach, settings.repulsion_radius, max(settings.alignment_radius, self.unit)])
        kind.range_squared, kind.repulsion_squared, kind.alignment_squared = (lengths / self.unit).clip(0, 1e10) ** 2
        half_counts, spread = 2147483648.0 / math.tau, math.sqrt(settings.dt) if settings.noise_scale == "dt" else M_PI
        cdef float stride = settings.speed * settings.dt / self.unit, sensing_range = reach
        cdef float steering = 1 - settings.noise, noise = settings.noise * spread * half_counts
        cdef float limit = settings.omega * (settings.dt if settings.turn_limit == "per_time" else 1) * half_counts
        cdef int i
        for i in range(first, end):
            (<float*>s.stride)[i], (<float*>s.sensing_range)[i] = stride, sensing_range
            (<float*>s.steering)[i], (<float*>s.noise)[i], (<float*>s.turn_limit)[i] = steering, noise, limit
            scalars(s.has_network)[i] = 0x80000000u if kind.rule == NETWORK else 0
        s.longest_stride = max(s.longest_stride, stride)
        s.noisy |= noise != 0
        s.turns_overflow |= limit > 2e9
        s.has_range |= kind.has_range
        if kind.rule == NETWORK:
            s.first_network = s.first_network if s.end_network else first // LANES
            s.end_network = (end + LANES - 1) // LANES
        elif kind.rule in (VICSEK, ZONES):
            s.has_built_in_rule = True
            s.uses_cells |= kind.has_range

    cdef allocate_agents(self, int row):
        cdef State* s = &self.s
        s.x = <words*>self.allocate(3 * row)
        s.y, s.heading = s.x + row, s.x + 2 * row
        self.pose = self.last_array.reshape(3, -1)[:, :s.agents]
        s.xy, s.score = <uint32_t*>self.allocate(2 * row + 1), <floats*>self.allocate(row)
        self.score = self.last_array.view(np.float32)[:s.agents]
        s.weights = <floats*>self.allocate(s.blocks * s.genes)
        self.weights = self.last_array.view(np.float32).reshape(s.blocks, s.genes, LANES).transpose(0, 2, 1)
        s.ahead_x, s.ahead_y = <floats*>self.allocate(row), <floats*>self.allocate(row)
        s.next_x, s.next_y = <words*>self.allocate(row), <words*>self.allocate(row)
        s.stopped, s.farthest = <words*>self.allocate(row), <floats*>self.allocate(row)
        s.draws, s.offsets = <floats*>self.allocate(NOISE_STEPS * row), <words*>self.allocate(2 * TRIED_FIRST * row)
        s.neighbours = <words*>self.allocate(s.blocks * s.kappa)
        s.chosen = <words*>self.allocate(s.blocks * s.kappa + MAX_KAPPA)
        self.last_array[:] = 0xffffffff  # so that nobody's nearest stand before the first scan
        s.closeness, s.rule_turn = <floats*>self.allocate(row), <floats*>self.allocate(row)
        s.stride, s.sensing_range = <floats*>self.allocate(row), <floats*>self.allocate(row)
        s.steering, s.noise = <floats*>self.allocate(row), <floats*>self.allocate(row)
        s.turn_limit, s.has_network = <floats*>self.allocate(row), <words*>self.allocate(row)
        s.directions, s.layers = <words*>self.allocate(row), <int*>self.allocate(s.depth + 1)
        self.last_array[:s.depth + 1] = self.settings.layers

    cdef allocate_scan(self, int row):
        cdef State* s = &self.s
        s.groups = (s.agents + 3) // 4
        s.views, s.packed = <PackedView*>self.allocate(4 * row + 4), <words*>self.allocate(2 * row)
        s.last_packed, s.closest = <words*>self.allocate(row), <words*>self.allocate(row)
        s.member_positions, s.nearest_groups = <words*>self.allocate(row), <words*>self.allocate(MAX_KAPPA)
        s.member_keys, s.group_keys = <words*>self.allocate(4 * MAX_KAPPA), <words*>self.allocate(s.table // 4)
        self.last_array[:] = 0xffffffff
        s.agent_at, s.group_at = <uint32_t*>self.allocate(2 * row), <uint32_t*>self.allocate(2 * row)
        cdef int i
        for i in range(s.blocks):
            s.views[i].agent = agents_of(i)
        for i in range(2 * s.table):
            s.agent_at[i] = min(i % (4 * s.groups), s.agents - 1)
            s.group_at[i] = i % s.groups if i < s.groups or s.blocks > 1 else -1  # -1: padding of a lone block

    cdef allocate_cells(self, int row):
        cdef State* s = &self.s
        s.order, s.districts = <uint64_t*>self.allocate(2 * row), (s.blocks + LANES - 1) // LANES
        self.order = self.last_array.view(np.uint64)[:s.agents]
        s.cells, s.undecided = <words*>self.allocate(FIELDS * row), <words*>self.allocate(row)
        s.cell_slots, s.slots_at = <words*>self.allocate(s.blocks * s.kappa), <words*>self.allocate(row)
        s.cell_boxes, s.district_boxes = <Boxes*>self.allocate(4 * row), <Boxes*>self.allocate(4 * row)

    cdef sort_into_cells(self, State* s):
        write_curve_keys(s)
        self.order.sort()
        fill_cells_with_agents(s)

    @property
    def genomes(self):
        """(agent, gene), as a copy."""
        return self.weights[np.divmod(np.arange(self.s.agents), LANES)]

    @genomes.setter
    def genomes(self, genomes):
        self.weights[np.divmod(np.arange(self.s.agents), LANES)] = genomes
        self.changed[:] = 1

    def advance(self, int64_t end, Breeder breeder=None, Recording interval=None, ask_rules=None):
        """Take the steps up to `end`, which must not lie beyond the next breeding.

        What `breeder` has just bred takes effect together with the first step. `interval` is given the state before
        each step. `ask_rules` is called before each step to read `moment` and write `users_turns`.
        """
        cdef Parts parts = self.parts
        cdef State* s = parts.states
        cdef Team team
        cdef int64_t first = self.step, work = 0
        cdef bint asking = ask_rules is not None, is_bred = breeder is not None, recording = interval is not None
        cdef int i
        for i in range(parts.count):
            s[i].first_step = first
        s.team = &team if parts.count > 1 else NULL
        team.start(parts.count)
        with nogil:
            on_threads(update_directions, s)
            while self.step < end:
                if s.uses_cells and (self.step == first or self.step % CELL_STEPS == 0):
                    with gil:
                        self.sort_into_cells(s)
                self.has_sensed = asking
                if asking:
                    sense(s)
                    self.moment.write(s, self.unit, 0)
                    with gil:
                        ask_rules()
                    take_users_turns(s, &self.turns[0])
                if is_bred and self.step == first:
                    with gil:
                        breeder.start_generation()
                if not self.has_sensed:
                    sense(s)
                if recording:
                    interval.write(s, self.unit, self.step - self.generation * self.interval)
                if self.step % self.frame_every == 0:
                    copy_pose(s, &self.kept[self.step // self.frame_every % self.kept.shape[0], 0, 0])
                act(s)
                self.step += 1
                answer_signals(&work, s.agents * <int64_t>(s.agents + s.genes))

    def record(self, pose, Recording recording, size_t frame):
        """Write the frame of a swarm in `pose`."""
        cdef State posed = self.s
        padded = np.zeros((3, posed.table), np.uint32)
        padded[:, :posed.agents] = pose
        cdef uint32_t[:, ::1] rows = padded
        posed.x, posed.y, posed.heading = <words*>&rows[0, 0], <words*>&rows[1, 0], <words*>&rows[2, 0]
        self.has_sensed = False
        update_directions(&posed)
        if posed.uses_cells:
            self.sort_into_cells(&posed)
        prepare_senses(&posed)
        if not posed.scanned:
            cell_neighbours(&posed, posed.choosing_view)
        sense_in(&posed, posed.choosing_view, False, False)
        recording.write(&posed, self.unit, frame)
        update_directions(&self.s)  # which shares their memory with `posed`


cdef void copy_pose(const State* s, uint32_t* rows) noexcept nogil:
    cdef int i
    for i in range(3):
        memcpy(rows + i * s.agents, scalars(s.x) + i * s.table, 4 * s.agents)


cdef void take_users_turns(State* s, const double* turns) noexcept nogil:
    cdef double short_way
    cdef int kind, i
    for kind in range(s.kind_count):
        if s.kinds[kind].rule == USERS:
            for i in range(s.kinds[kind].first, s.kinds[kind].end):
                short_way = turns[i] if -M_PI <= turns[i] <= M_PI else remainder(turns[i], 2 * M_PI)
                (<float*>s.rule_turn)[i] = short_way * (1073741824.0 / M_PI)


def draw(uint64_t key, uint32_t round, size_t count):
    """For the counters (round, 0), (round, 1), ...: two rows of random words, and the two normal numbers they give."""
    cdef size_t b, blocks = count // LANES + 1
    cdef uint32_t[:, ::1] raw = np.empty((2, blocks * LANES), np.uint32)
    cdef float[:, ::1] normal = np.empty((2, blocks * LANES), np.float32)
    cdef Draw pair
    cdef int64_t work = 0
    for b in range(blocks):
        answer_signals(&work, 200)
        pair = threefry(key, W(round), agents_of(b))
        (<words*>&raw[0, 0])[b], (<words*>&raw[1, 0])[b] = pair.first, pair.second
        normal_pair(pair, <floats*>&normal[0, 0] + b, <floats*>&normal[1, 0] + b)
    return np.asarray(raw)[:, :count], np.asarray(normal)[:, :count]
