# Fitness sharing and the making of children, within each kind. Only `start_generation` changes the swarm.

cdef struct Pool:  # agents and blocks are counted from the block of the kind's first agent
    int first, end, blocks, genes
    const floats* weights
    floats* distances  # between genomes
    floats* row_sums  # of the distances, for each block
    const int* changed  # the `count` agents whose distances are to be measured, in order
    const float* changed_genes  # (changed, gene)
    int count
    float reach, exponent  # of sharing
    # Each thread has a copy of the pool, which differs in these two.
    int block  # the one that it works on
    words* columns  # each agent's shares so far, spread over the lanes


cdef inline floats* row_of(const Pool* p, size_t block) noexcept nogil:
    """The distances from a block's genomes to each agent's up to the block's end; 0 unless that agent comes first."""
    return p.distances + block * (block + 1) // 2 * LANES


cdef inline words later_than(const Pool* p, int block, int agent) noexcept nogil:
    return below_words(W(agent), agents_of(block)) & lanes_before(p.end, block * LANES)


cdef int for_each_block(Team* team, void (*phase)(Pool*) noexcept nogil, Pool* pools, int threads,
                        int64_t block_work) except -1 nogil:
    cdef int64_t work = 0
    cdef int turn, i
    for turn in range((pools.blocks + threads - 1) // threads):
        answer_signals(&work, block_work)
        for i in range(threads):
            pools[i].block = turn * threads + i
        team.run(phase, pools)
    return 0


cdef void update_distances(Pool* p) noexcept nogil:
    """Measure from the changed agents to a block. Between two changed agents, both blocks write the same bits."""
    cdef floats total[4]
    cdef floats apart
    cdef const float* others
    cdef int group, gene, j, lane, agent, b = p.block, count = p.count if p.block < p.blocks else 0
    cdef const floats* own = p.weights + b * p.genes
    cdef bint everyone = count == p.end - p.first
    for group in range((min(count, (b + 1) * LANES if everyone else count) + 3) // 4):
        others = p.changed_genes + 4 * group * p.genes
        for j in range(4):
            total[j] = F(0)
        for gene in range(p.genes):
            for j in range(4):
                apart = own[gene] - F(others[j * p.genes + gene])
                total[j] += apart * apart
        for j in range(min(4, count - 4 * group)):
            agent, apart = p.changed[4 * group + j], root(total[j])
            if agent < (b + 1) * LANES:
                row_of(p, b)[agent] = choose(later_than(p, b, agent), apart, F(0))
            for lane in range(0 if b else p.first, 0 if everyone else min(agent - b * LANES, LANES)):  # come first
                scalars(row_of(p, agent // LANES) + b * LANES + lane)[agent % LANES] = scalars(&apart)[lane]


cdef void sum_distances(Pool* p) noexcept nogil:
    cdef const floats* distances = row_of(p, p.block)
    cdef floats row = F(0)
    cdef int j
    if p.block < p.blocks:
        for j in range((p.block + 1) * LANES):
            row += distances[j]
        p.row_sums[p.block] = row


cdef void add_shares(Pool* part) noexcept nogil:
    """Shares count in 2^-17, and so add up alike in any order."""
    cdef Pool p = part[0]
    cdef const floats* distances = row_of(&p, p.block)
    cdef floats ratio
    cdef words share, own = W(0)
    cdef int j, lane
    if p.block >= p.blocks:
        return
    for j in range(p.first, (p.block + 1) * LANES):
        ratio = distances[j] / F(p.reach) if p.reach > 0 else F(0)
        if p.exponent != 1:
            ratio = choose(below(F(0), ratio), exp(F(p.exponent) * log(ratio)), F(0))
        share = to_words(greatest(F(1) - ratio, F(0)) * F(131072) + F(0.5)) & later_than(&p, p.block, j)
        own += share
        p.columns[j] += share
    for lane in range(LANES):
        scalars(p.columns + p.block * LANES + lane)[0] += scalars(&own)[lane]


cdef int count_niches(Team* team, Pool* pools, int threads, float radius, double* niches) except -1 nogil:
    """How many agents each shares its fitness with."""
    cdef double total = 0
    cdef uint64_t shares
    cdef int i, j, lane, size = pools.end - pools.first
    for_each_block(team, update_distances, pools, threads, pools.count * <int64_t>(pools.genes + 100))
    for_each_block(team, sum_distances, pools, threads, size)
    for j in range(pools.blocks * LANES):
        total += (<float*>pools.row_sums)[j]
    for i in range(threads):
        pools[i].reach = radius * total / (size * (size - 1.0) / 2) if size > 1 else 0
    for_each_block(team, add_shares, pools, threads, 20 * size)
    for j in range(size):
        shares = 0
        for i in range(threads):
            for lane in range(LANES):
                shares += scalars(pools[i].columns + pools.first + j)[lane]
        niches[j] = 1 + shares / 131072.0
    return 0


cdef inline int roulette(const Kind* kind, const double* cumulative, uint32_t random) noexcept nogil:
    cdef int agents = kind.end - kind.first
    cdef double share = (random + 0.5) / 4294967296.0, total = cumulative[agents - 1]
    if total == 0:
        return kind.first + <int>(share * agents)
    return kind.first + (upper_bound(<double*>cumulative, <double*>cumulative + agents - 1, share * total) - cumulative)


cdef void make_child(const State* s, const Kind* kind, const double* cumulative, uint32_t generation, uint32_t child,
                     float rate, float size, float* genes) noexcept nogil:
    """A child's draws have the counters (generation, child × (genes + 1) + gene); the last picks its parents."""
    cdef uint32_t first = child * (s.genes + 1)
    cdef Draw draw = threefry(s.key + BREEDING, W(generation), W(first + s.genes))
    cdef const float* weights = <const float*>s.weights
    cdef uint32_t mother = genome(s, roulette(kind, cumulative, scalars(&draw.first)[0])) - weights
    cdef uint32_t father = genome(s, roulette(kind, cumulative, scalars(&draw.second)[0])) - weights
    cdef floats change, unused
    cdef words gene, inherited
    cdef int b
    for b in range((s.genes + LANES - 1) // LANES):
        gene = least_words(agents_of(b), W(s.genes - 1))
        draw = threefry(s.key + BREEDING, W(generation), W(first) + gene)
        normal_pair(threefry(s.key + MUTATION, W(generation), W(first) + gene), &change, &unused)
        inherited = gather(weights, choose_words(draw.first, W(mother), W(father)) + gene * W(LANES))
        change = choose(below(uniform(draw.second), F(rate)), change * F(size), F(0))
        (<floats*>genes)[b] = from_bits(inherited) + change


cdef class GenePool(Memory):
    """The genomes of one kind. It keeps the distances between them, and measures only those that have changed."""

    cdef Engine engine
    cdef const Kind* kind
    cdef Pool p
    cdef int size, births
    cdef float radius, mutation_rate, mutation_size
    cdef vector[double] niches
    cdef vector[pair[double, int]] ranking  # of shared fitness and agent; the first `births` are replaced
    cdef vector[float] children  # (child, gene)

    def __init__(self, Engine engine, int number, settings):
        cdef Pool* p = &self.p
        self.engine, self.kind = engine, &engine.s.kinds[number]
        p.first, p.genes, self.size = self.kind.first % LANES, engine.s.genes, self.kind.end - self.kind.first
        p.end = p.first + self.size
        p.blocks, p.weights = (p.end + LANES - 1) // LANES, engine.s.weights + self.kind.first // LANES * p.genes
        p.distances = <floats*>self.allocate(p.blocks * (p.blocks + 1) // 2 * LANES)
        p.row_sums = <floats*>self.allocate(p.blocks)
        p.exponent, self.radius = settings.sharing_exponent, settings.sharing_radius
        self.mutation_rate, self.mutation_size = settings.mutation_rate, settings.mutation_size
        share = settings.replaced * settings.evolution
        at_least = bool(engine.settings.kinds and share and self.size > 1)  # so that a handful of predators evolves too
        self.births = max(math.floor(share * self.size + 1e-9), at_least)
        self.niches.resize(self.size)
        self.ranking.resize(self.size)

    cdef update_niches(self):
        cdef uint8_t* is_changed = &self.engine.changed[self.kind.first]
        cdef int i, threads = self.engine.parts.count, genes = self.p.genes
        cdef vector[int] changed
        cdef vector[float] changed_genes
        cdef vector[uint32_t] columns
        cdef Pool pools[MAX_THREADS]
        cdef Team team
        for i in range(self.size):
            if is_changed[i]:
                changed.push_back(self.p.first + i)
        if changed.empty():
            return
        changed_genes.resize((changed.size() + 3) * genes)
        columns.resize(threads * self.p.blocks * LANES * LANES)
        self.p.changed, self.p.changed_genes, self.p.count = changed.data(), changed_genes.data(), changed.size()
        for i in range(threads):
            pools[i] = self.p
            pools[i].columns = <words*>columns.data() + i * self.p.blocks * LANES
        team.start(threads)
        with nogil:
            for i in range(self.p.count):
                copy_genes(genome(&self.engine.s, self.kind.first - self.p.first + changed[i]), LANES,
                           &changed_genes[i * genes], 1, genes)
            count_niches(&team, pools, threads, self.radius, self.niches.data())
        memset(is_changed, 0, self.size)

    cdef breed(self, double* fitness):
        """Divide the kind's `fitness` by its niches, and make children for the least fit."""
        cdef vector[double] cumulative
        cdef int64_t i, work = 0, genes = self.p.genes
        self.update_niches()
        cumulative.resize(self.size)
        for i in range(self.size):
            fitness[i] /= self.niches[i]
            cumulative[i] = cumulative[i - 1] + fitness[i] if i else fitness[i]
            self.ranking[i].first, self.ranking[i].second = fitness[i], self.kind.first + i
        nth_element(self.ranking.begin(), self.ranking.begin() + self.births, self.ranking.end())
        self.children.resize(self.births * genes + LANES)  # a child ends in a whole vector
        for i in range(self.births):
            answer_signals(&work, 50 * genes)
            make_child(&self.engine.s, self.kind, cumulative.data(), self.engine.generation + 1, self.ranking[i].second,
                       self.mutation_rate, self.mutation_size, &self.children[i * genes])

    cdef void replace(self) noexcept:
        cdef int i, agent, genes = self.p.genes
        for i in range(self.births):
            agent = self.ranking[i].second
            copy_genes(&self.children[i * genes], 1, genome(&self.engine.s, agent), LANES, genes)
            self.engine.changed[agent], self.engine.totals[agent], self.engine.ages[agent] = 1, 0, 0


cdef inline void copy_genes(const float* source, size_t step, float* target, size_t target_step,
                            size_t genes) noexcept nogil:
    cdef size_t gene
    for gene in range(genes):
        target[gene * target_step] = source[gene * step]


cdef object exact_mean(const double* values, int count):
    return math.fsum([values[i] for i in range(count)]) / count if count else math.nan


cdef class Breeder:
    """Works out a breeding in full before anything in the swarm changes."""

    cdef Engine engine
    cdef list pools
    cdef bint has_kinds, forgets
    cdef vector[double] total, fitness

    def __init__(self, Engine engine):
        settings = engine.settings
        self.engine, self.has_kinds, self.forgets = engine, bool(settings.kinds), settings.fitness_since == "breeding"
        self.pools = [
            GenePool(engine, number, kind.settings)
            for number, kind in enumerate(settings.each_kind())
            if kind.size and kind.settings.rule == "network"
        ]
        self.total.resize(engine.s.agents)
        self.fitness.resize(engine.s.agents)

    def breed(self, const double[::1] scores):
        """From the interval's summed scores. Returns the mean fitness, the mean shared fitness and each kind's mean."""
        cdef const State* s = &self.engine.s
        cdef double* fitness = self.fitness.data()
        cdef GenePool pool
        cdef int i
        for i in range(s.agents):
            self.total[i] = self.engine.totals[i] + scores[i]
            fitness[i] = self.total[i] / (self.engine.ages[i] + self.engine.interval)
        means = [exact_mean(fitness, s.agents)]
        for i in range(s.kind_count if self.has_kinds else 0):
            means.append(exact_mean(fitness + s.kinds[i].first, s.kinds[i].end - s.kinds[i].first))
        for pool in self.pools:
            pool.breed(fitness + pool.kind.first)
        means.insert(1, exact_mean(fitness, s.agents))
        return means

    cdef void start_generation(self) noexcept:
        cdef Engine engine = self.engine
        cdef GenePool pool
        cdef int i
        engine.generation, engine.has_sensed = engine.generation + 1, False
        memset(engine.s.score, 0, engine.s.blocks * sizeof(floats))
        for i in range(engine.s.agents):
            engine.totals[i] = 0 if self.forgets else self.total[i]
            engine.ages[i] = 0 if self.forgets else engine.ages[i] + engine.interval
        for pool in self.pools:
            pool.replace()
