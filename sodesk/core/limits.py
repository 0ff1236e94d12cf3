"""Every limit on size. docs/format.md lists them for users."""

# Files and the numbers in them

FILE_BYTES = 50_000_000
EXPRESSION_LENGTH = 2_000
"""Characters in one formula."""
MAGNITUDE = 1e100
"""Of any number in a scenario, so that its square is still finite."""
POSITION = 1e300
"""The largest total that a run may reach, provided that its utility is smaller."""

# Beliefs

OUTCOMES = 1_000
"""Of one belief."""
COMPONENTS = 200
"""Components in one belief's mixture."""
CONSTRAINED_OUTCOMES = 12
"""Of a belief whose prior has constraints. With more, a sample of bearable size could not place its intervals."""
CONSTRAINTS = 40
"""Of one prior."""
COUNT = 10**12
"""Of observations in one belief, and of a prior weight."""
SMALLEST_WEIGHT = 1e-12
"""Of a Dirichlet prior."""

# Amounts

CORRELATED = 200
"""Amounts that correlations link together."""

# Trees, plans, searches and information

SAMPLE_TRIALS = 1_000_000_000
"""In a sample whose worth is asked."""
STATES = 600_000
"""In one unfolded tree or plan."""
CRITERIA = 50
"""Of one tree."""
POLICIES = 200
"""Whole policies that are listed by their cost and effect."""
AMOUNT_BRANCHES = 100_000
"""That lead to a node, in one unfolded tree with amounts."""
HORIZON = 1_000
"""Actions that a plan looks ahead."""
ACTIONS = 2_000
"""Of one plan, with one for each object of an action type."""
CANDIDATES = 50
"""For what another agent believes."""
WATCHED_WORTHS = 50_000_000
"""A plan's branches times its goals times those candidates."""
STARTS = 4_096
"""The ways that a plan's hidden draws can come out together."""
HIDDEN_WORK = 200_000_000
"""Numbers that the search holds, in a plan with a hidden start: a few for each start and move in each state of knowledge."""
PLANNED_POSSIBILITIES = 300_000
"""Starts that are still possible, over all the branches of the best such plan."""
WORLDS = 5_000
"""Ways that a plan can go, for its facts to be given labels."""
COPIED_NODES = 20_000
"""In a plan that is copied as a tree."""
FOLD_WORK = 300_000_000
"""Branches times worlds, for one figure."""
SEARCH_MOVES = 300_000
"""Possible looks, over all the states of an optimal search."""
SEARCH_SLOTS = 1_000_000
"""The time of all a search's looks, in looks of the usual length."""

# Tables of data

TIMELINE_ENTRIES = 2_000
"""That one table of data adds to a belief. More trials are kept as consecutive batches."""
GROUPS = 1_000
"""Beliefs that one table of data may be split into."""

# Forecasts and runs

NEXT_TRIALS = 10_000
"""Whose counts a belief forecasts."""
RIVAL_BETS = 500
"""That the rival theories are offered."""
RUN_TRIALS = 10_000
RUN_OPTIONS = 50
RUN_WORK = 300_000_000
"""States times outcomes, over all the trials of an exact run."""
RUN_CELLS = 20_000_000
"""The same, for what is held at one time."""
SWITCHING_WORK = 150_000_000
"""States times outcomes, over all the trials of a run with switching."""
POLICY_MAP_WORK = 120_000_000
"""The same for the map of its policy, over all its positions."""
RUN_STAGE_STATES = 3_000_000
"""Over all the trials of an exact run that may end after any of them, or that scores each."""

# Lessons

CHOICES = 100
"""Of one question."""
STUDENTS = 1_000
"""In one set of homework."""

# The command

PRINTED_BELIEFS = 500
"""With more, `sodesk eval` prints what they decide, but no lines on each one."""

# The window

DRAWN = 30_000
"""Branches on the tree canvas at one time."""
CACHE_BYTES = 200_000_000
"""Of remembered results, for each window, beyond those in use."""
