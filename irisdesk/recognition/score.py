"""The constants of the match score, which the matcher and the training loss share.

A score is (agreeing − disagreeing bits) / √(NOMINAL_BITS × compared bits) at the best turn. The rows next to
the pupil, which a patterned lens leaves clear, must bear it out: it is at most INNER_GAIN times their own.
"""

from irisdesk.domain.template import COLUMNS

NOMINAL_BITS = 5000
INNER_ROWS = 3
INNER_GAIN = 1.6

DEGREES_PER_SHIFT = 360 / COLUMNS
USUAL_SHIFT = 8
"""22.5° of head tilt."""
WIDE_SHIFT = 14
"""39°: 35° of head tilt, and a little for the enrolled image's own."""
