"""The one popcount loop behind every comparison."""

import math
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from irisdesk.recognition.score import INNER_GAIN, NOMINAL_BITS


@intrinsic
def _popcount(_context: Any, _word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _c, builder, _s, arguments: builder.ctpop(arguments[0])


@numba.njit(nogil=True, cache=True, error_model="numpy")
def scan(
    probe_codes: np.ndarray,
    probe_masks: np.ndarray,
    codes: np.ndarray,
    masks: np.ndarray,
    inner: np.uint64,
) -> tuple[np.ndarray, np.ndarray]:
    """Score each row against every turn of a probe; give each row's best score and its turn.

    `inner` marks the bits of a word that lie next to the pupil.
    """
    turns, words = probe_codes.shape
    scores = np.empty(len(codes), np.float32)
    best_turns = np.empty(len(codes), np.int16)
    for row in range(len(codes)):
        best, best_turn = -np.inf, 0
        for turn in range(turns):
            counts = 0  # both counts share one sum, which halves the cost of reducing it
            for word in range(words):
                both = probe_masks[turn, word] & masks[row, word]
                counts += (_popcount(both) << 32) + _popcount(
                    (probe_codes[turn, word] ^ codes[row, word]) & both
                )
            compared = counts >> 32
            lead = compared - 2 * (counts & 0xFFFFFFFF)
            signed_square = lead * abs(lead) / max(compared, 1)
            if signed_square > best:
                best, best_turn = signed_square, turn
        compared = differing = 0
        for word in range(words):
            both = probe_masks[best_turn, word] & masks[row, word] & inner
            compared += _popcount(both)
            differing += _popcount((probe_codes[best_turn, word] ^ codes[row, word]) & both)
        whole = math.copysign(math.sqrt(abs(best)), best)
        cap = INNER_GAIN * (compared - 2 * differing) / math.sqrt(max(compared, 1))
        scores[row] = min(whole, cap) / math.sqrt(NOMINAL_BITS)
        best_turns[row] = best_turn
    return scores, best_turns
