"""States as bit sets: one bit for each atom, derived ones included, in signed 64-bit words."""

from librt.vecs import append, vec
from mypy_extensions import i64


def word_count(bits: i64) -> i64:
    return (bits + 63) >> 6


def bit(index: i64) -> i64:
    """The word with this bit alone, in a form that does not overflow when interpreted."""
    if index & 63 == 63:
        half = 1 << ((index & 63) - 1)
        return -half - half
    return 1 << (index & 63)


def has(words: vec[i64], index: i64) -> bool:
    return (words[index >> 6] >> (index & 63)) & 1 != 0


def holds(state: vec[i64], literal: i64) -> bool:
    return ((state[literal >> 7] >> ((literal >> 1) & 63)) ^ literal) & 1 != 0


def all_hold(state: vec[i64], literals: vec[i64]) -> bool:
    for literal in literals:
        if not holds(state, literal):
            return False
    return True


def contains(items: vec[i64], wanted: i64) -> bool:
    """`in` would box each item."""
    for item in items:
        if item == wanted:
            return True
    return False


def assign(state: vec[i64], literal: i64) -> None:
    if literal & 1:
        state[literal >> 7] &= ~bit(literal >> 1)
    else:
        state[literal >> 7] |= bit(literal >> 1)


def changes(before: vec[i64], after: vec[i64]) -> vec[i64]:
    """The literals that hold after, and did not before."""
    literals = vec[i64]()
    for index in range(len(after)):
        changed = before[index] ^ after[index]
        while changed:
            position = lowest_bit(changed)
            changed ^= bit(position)
            literal = 2 * (64 * index + position) + ((before[index] >> position) & 1)
            literals = append(literals, literal)
    return literals


def lowest_bit(word: i64) -> i64:
    """The position of the lowest set bit of a word that is not zero."""
    # Each mask tells one binary digit of the position. Branches would mostly be mispredicted.
    lowest = word & -word
    return (
        i64(lowest & 0x5555555555555555 == 0)
        | i64(lowest & 0x3333333333333333 == 0) << 1
        | i64(lowest & 0x0F0F0F0F0F0F0F0F == 0) << 2
        | i64(lowest & 0x00FF00FF00FF00FF == 0) << 3
        | i64(lowest & 0x0000FFFF0000FFFF == 0) << 4
        | i64(lowest & 0x00000000FFFFFFFF == 0) << 5
    )


def packed(words: vec[i64], base: vec[i64]) -> vec[i64]:
    """The words that differ from those of `base`, each after its index."""
    pairs = vec[i64]()
    for index in range(len(words)):
        if words[index] != base[index]:
            pairs = append(append(pairs, index), words[index])
    return pairs


def unpacked(pairs: vec[i64], base: vec[i64]) -> vec[i64]:
    words = base[:]
    for place in range(0, len(pairs), 2):
        words[pairs[place]] = pairs[place + 1]
    return words
