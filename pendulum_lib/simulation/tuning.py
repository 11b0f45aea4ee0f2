"""The thresholds of the integrator. The browser's copy of it is handed them all, under the same names."""

import sys

# Accuracy
TOLERANCE = 1e-12  # the error of a step, as a share of each state's size
FINEST = 1e-14  # a tolerance that is still above rounding
ROUNDING = 1e-15  # the share of a number that a few operations lose
SMALLEST = 1e-60  # of a state's scale: under this size, its error is no longer relative
NOISIEST = 1e-7  # of a state's scale: more round-off in a step is a singularity
JOLT = 2e-14  # a hundred times the rounding of one operation, by which formulas are shaken
JUST_AFTER = 1e-100  # stands for t = 0 where a formula is 0/0
JUST_OVER_ZERO = sys.float_info.min

# Divergence, in times the size of the motion at its start
RUNAWAY = 1e150
FIXED_RUNAWAY = 1e12  # a fixed step is to blame long before a float overflows
SINGULAR_RUNAWAY = 1e6  # where no step is short enough

# The length of a step
FIRST_STEP = 1e-6
SAFETY = 0.8  # of the length that the error would allow
MOST_SHRINKING, MOST_GROWTH = 0.2, 10.0  # from one step to the next
WARY_GROWTH = 1.5  # after a step was taken again
AFTER_CUT = 0.9  # steps that are cut again and again shrink, until their samples fall within each swing
MOST_RETAKES, SHORTEST_RETAKE = 60, 1e-13  # of the time: beyond either, halving is hopeless, as at a pole
MOST_INSTANTS = 500  # steps in a row that are too short for the clock to tick
EDGE_STEP = 1e-7  # of the time: if so short a step is undefined, it is at the edge of a domain

# Stiffness
STIFF = 0.7  # the step times the fastest rate of the equations; accuracy alone keeps it near 0.2
LEAP = 10  # an implicit step so much longer is worth its cost
PATIENCE, MOST_PATIENCE = 3, 200  # stiff-looking steps before an implicit one is tried
NEWTON_ITERATIONS, NEWTON_SETTLED = 12, 0.1  # they end on this share of the error allowed
NUDGE, LEAST_NUDGED = 1e-7, 1e-4  # finite differences move a state by this share, as if at least so large
SURE = 4  # times the error allowed: a shift that must outweigh what a step leaves in its equations
REACH = 0.05  # of a step: how long an error of slope builds up between two nodes

# Fixed steps
FIXED_ITERATIONS = 200  # on the stages of an implicit scheme
FAR = 10  # times its travel in a step: a quantity so far from its edge is not searched

# Crossings
MOST_PIECES, FINEST_PIECE = 400, 1e-16  # into which a step is cut while it is searched
INSTANT = 1e-9  # of the time: the least gap between two occurrences of an event that has an effect
EARLY = 1e-3  # of the step: it stands for the time, near t = 0
LOOSE_ERROR = 1e3  # times a loose tolerance: a crossing that this error may explain is computed again
CALM = 1.01  # times the date of the last switch: until then, nothing creeps
ALIKE = 1e-9  # two gradients, or two sums of jumps, that differ by this share are the same
CANCELLED = 5 * JOLT  # of a jump: a rate that sliding leaves under this is zero

# In times what is uncertain in a guard or a surface
LOWEST_BOUNCE = 1e3
LEAST_SWING = 1e3  # a motion that swings less about a surface has settled there
CREEPING, CREEPING_TRAVEL = 1e4, 1e6  # so near its edge, and so slow since t = 0, a quantity creeps
CREEPING_ROOM = 10  # it must then pass its edge by so much

# Friction in a plane
NARROWEST = 1e-10  # of the states in a norm: rounding would blur its direction within a lesser width
STICKS, STICKS_AGAIN = 0.6, 0.1  # of its width: under this a norm sticks; less for one that has just let go
WIDENING = 3  # of the least width, for a norm that sticks
OUTGROWN = 10  # times its width: a step that rounds a norm by more is too long

# Implicit unknowns
ROOT_NOISE = 4e-16  # of the size of its terms: a residual under this is cancelled
ROOT_ITERATIONS, ROOT_STAGES = 8, 30  # of Newton's method; by which a root is approached, where that fails
ROOT_LOOKS = 20_000  # evaluations, after which a root is given up
ROOT_NUDGE = 1e-40  # from rest, to where a flat law has a slope
ROOT_SWING, ROOT_LEAP = 1.5, 4  # of an unknown: a step between the two may be a swing about a square root
ROOT_PROGRESS = 0.4  # within a bracket, a step of Newton's must be under this share of the one before
ROOT_FARTHEST = 1e150  # where the search for a bracket ends
ROOT_FIRST_START, ROOT_LAST_START = 1e-12, 1e12  # tried in turn where a residual is undefined
ROOT_APART = 1e-9  # two roots that differ by less than this share are the same
ROOT_NEAREST, ROOT_WIDEST = 1e-15, 1e12  # the distances from a root at which another is looked for
ROOT_BESIDE = 1e-3  # of the root: nor is it looked for any nearer
ROOT_AHEAD = 1e-6  # of the time: how far past a halt its cause shows clearly
