"""Counter-based random numbers: a draw depends on its key and counters alone, never on lanes, threads or restarts."""

from libc.stdint cimport uint32_t, uint64_t

from swarmcy.core.lanes cimport *
from swarmcy.core.vector_math cimport cosine, log, sine

cdef struct Draw:
    words first
    words second


cdef inline void _mix(Draw* x, int count, uint32_t turn) noexcept nogil:
    cdef int i
    for i in range(count):
        x[i].first += x[i].second
        x[i].second = ((x[i].second << W(turn)) | (x[i].second >> W(32 - turn))) ^ x[i].first


cdef inline void _add(Draw* x, int count, uint32_t first, uint32_t second) noexcept nogil:
    cdef int i
    for i in range(count):
        x[i].first += W(first)
        x[i].second += W(second)


cdef inline void scramble(uint64_t key, Draw* x, int count) noexcept nogil:
    """Turn pairs of counters into random words, side by side: Threefry-2x32 with 20 rounds (Salmon et al. 2011)."""
    cdef uint32_t a = <uint32_t>key, b = <uint32_t>(key >> 32), c = a ^ b ^ 0x1bd11bdau, group
    _add(x, count, a, b)
    for group in range(5):
        if group % 2 == 0:
            _mix(x, count, 13); _mix(x, count, 15); _mix(x, count, 26); _mix(x, count, 6)
        else:
            _mix(x, count, 17); _mix(x, count, 29); _mix(x, count, 16); _mix(x, count, 24)
        a, b, c = b, c, a
        _add(x, count, a, b + group + 1)


cdef inline Draw threefry(uint64_t key, words first, words second) noexcept nogil:
    cdef Draw x
    x.first, x.second = first, second
    scramble(key, &x, 1)
    return x


cdef inline floats uniform(words random) noexcept nogil:
    """Strictly between 0 and 1."""
    return to_floats((random >> W(8)) | W(1)) * F(1.0 / 16777216)


cdef inline void normal_pair(Draw random, floats* first, floats* second) noexcept nogil:
    """Two independent standard normal numbers, by the method of Box and Muller."""
    cdef floats radius = root(F(-2) * log(to_floats((random.first >> W(1)) | W(1)) * F(1.0 / 2147483648.0)))
    first[0], second[0] = radius * cosine(random.second), radius * sine(random.second)
