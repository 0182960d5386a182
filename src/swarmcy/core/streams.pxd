"""Counter-based random numbers: a draw depends on its key and counters alone, never on lanes, threads or restarts."""

from libc.stdint cimport uint32_t, uint64_t

from swarmcy.core.lanes cimport *
from swarmcy.core.vector_math cimport cosine, log, sine

cdef struct Draw:
    words first
    words second


cdef inline Draw _mix(Draw x, uint32_t turn) noexcept nogil:
    x.first += x.second
    x.second = ((x.second << W(turn)) | (x.second >> W(32 - turn))) ^ x.first
    return x


cdef inline Draw threefry(uint64_t key, words first, words second) noexcept nogil:
    """Two random words for two counters: Threefry-2x32 with 20 rounds (Salmon et al. 2011)."""
    cdef uint32_t a = <uint32_t>key, b = <uint32_t>(key >> 32), c = a ^ b ^ 0x1bd11bdau, group
    cdef Draw x
    x.first, x.second = first + W(a), second + W(b)
    for group in range(5):
        if group % 2 == 0:
            x = _mix(_mix(_mix(_mix(x, 13), 15), 26), 6)
        else:
            x = _mix(_mix(_mix(_mix(x, 17), 29), 16), 24)
        a, b, c = b, c, a
        x.first += W(a)
        x.second += W(b + group + 1)
    return x


cdef inline floats uniform(words random) noexcept nogil:
    """Strictly between 0 and 1."""
    return to_floats((random >> W(8)) | W(1)) * F(1.0 / 16777216)


cdef inline void normal_pair(Draw random, floats* first, floats* second) noexcept nogil:
    """Two independent standard normal numbers, by the method of Box and Muller."""
    cdef floats radius = root(F(-2) * log(to_floats((random.first >> W(1)) | W(1)) * F(1.0 / 2147483648.0)))
    first[0], second[0] = radius * cosine(random.second), radius * sine(random.second)
