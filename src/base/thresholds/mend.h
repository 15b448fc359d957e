/* The tuned numbers of the search for an edit. None of them decides a verdict: they decide which patch is offered, and
 * how long it takes to find. `make bench-mutations` measures what a change to one does.
 *
 * An "error" is a mean angle in degrees. A "share" is a fraction of the error before the edit, unless it says of what.
 * A "cost" says how unlikely an edit is to be what the author meant: a slip of one token costs about 2. Each kind of
 * edit has its own cost in edit_catalogue.c, and those here are added to it. */
#pragma once

/* How much is searched. More finds rarer faults in longer shaders, and makes a failing run slower. */
enum {
    /* In blocks of lanes and not in seconds, so that every machine gives the same answer. About half a second. */
    SEARCH_BUDGET = 30000000,
    SINGLE_EDIT_BUDGET = 2 * SEARCH_BUDGET / 3, /* the rest is kept for two or three edits together */
    EXACT_NORMAL_BUDGET = SEARCH_BUDGET / 4,    /* on top of the others */

    SCREENING_SAMPLES = 8, /* an edit is tried on these first; a multiple of NODE_LANE_BLOCK */
    PAIR_SEEDS = 5,        /* the single edits that are each tried with a second */
    PAIR_FITTING_TURNS = 4 /* the two numbers of a pair are refined by turns */
};

/* What an edit may name. Each name multiplies the edits at every site. */
enum {
    MOST_VARIABLES_IN_SCOPE = 48,
    MOST_REUSED_CALLS = 6,          /* few, since each is traced again wherever it may be used */
    MOST_OTHER_CALLS = 6,           /* likewise, for a full expression's calls with other functions */
    LONGEST_REUSED_EXPRESSION = 48, /* characters */
    NEARBY_EXPRESSIONS = 40,        /* the full expressions that those are taken from */
    MOST_FACTORS = 12,              /* the scalars whose products are tried */
    MOST_REUSED_NUMBERS = 12        /* the shader's own numbers that are tried for a wrong one */
};

/* When a fix counts. Lower shares drop more fixes that are right by luck, and more true ones on a noisy surface. */

/* The most that a fix may leave. Otherwise it only makes a slight fault slighter. A pair fits by luck more easily. */
static const double share_left_by_edit = 0.35, share_left_by_pair = 0.15;

/* The most that several edits may leave of what they leave without any one of them. */
static const double share_left_of_fewer_edits = 0.5;

/* The most that may be left by a partial fix: one that is listed, one that seeds a pair, and the second of a pair. */
static const double share_left_to_list = 0.97, share_left_to_seed = 0.9, share_left_by_second_edit = 0.3;

/* The most that a second edit may leave to be tried with a third. */
static const double share_left_to_seed_third = 0.85;

/* Two seeds whose errors differ by less than this share are taken to be one edit, written in two ways. */
static const double share_between_seeds = 1e-3;

/* On a perturbed run a fix may leave this many times its own error, plus a share of the tolerance. */
static const double perturbed_error_factor = 3, perturbed_share_of_tolerance = 0.1;

/* The search ends once a fix leaves less than either of these. Lower values try more pairs, for a closer fit. */
static const double settled_share_of_tolerance = 0.1, settled_share = 0.02;

/* Numbers are not fitted once a settled fix has this rank or less, which is what the cheapest fitted edit costs. */
static const double rank_that_needs_no_fitting = 2.6;

/* A fragment shader's normal scales the light, so each per cent of wrong length past the first counts as a degree, up
 * to this many. More would put a missing normalize() ahead of a wrong direction. */
static const double free_percent_of_length = 1, most_degrees_for_length = 20;

/* How far a vertex may move under a patch, as a share of its distance from the eye. It is some 16 roundings of fp32,
 * since a driver may order or fuse the same arithmetic otherwise in another program. */
static const double share_a_vertex_may_move = 1e-6;

/* The order of fixes. The rank of one that mends is its cost plus these, and the lowest is offered first. */

/* For each tenfold of error that is left, from 1/50 of the tolerance up. Near the tolerance much fits by luck, so more
 * prefers the close fit to the natural edit. */
static const double cost_per_tenfold_error = 2, error_steps_per_tolerance = 50;

/* For failing a run that a right shader may fail too, and for failing one that it may not. */
static const double cost_of_failing_optional_run = 2.5, cost_of_failing_perturbed_run = 20;

/* Partial fixes rank behind all those, by the per cent of the error that they leave and this many times their cost. */
static const double first_partial_rank = 100, partial_cost_weight = 2;

/* In choosing a site's best partial fix, each unit of cost above a slip's counts as this share more error. */
static const double cost_of_slip = 2, share_per_cost = 0.05;

/* Costs of how an edit reads. Each prefers the plainer of two edits that both mend; too much hides a true one. */
static const float cost_of_new_brackets = 0.2f;
static const float cost_of_swizzled_operand = 0.3f;
static const float cost_of_compound_operand = 0.3f; /* a member, an element or a call, and not a plain name */
static const float cost_of_editing_mat4 = 0.3f;
static const float cost_of_dropping_normalize = 1.5f; /* a vertex normal's length is not judged, but was wanted */

/* Costs of the text that an edit throws away, which the author wrote for a reason. More prefers adding to replacing. */
static const float cost_of_lost_number = 0.2f, cost_of_lost_swizzle = 0.1f, cost_of_lost_operand = 0.3f;
static const float most_cost_of_loss = 2.5f;

/* The part of that cost that counts if the exact normal takes the text's place, and if one of its variables stays. */
static const float loss_weight_for_exact_normal = 0.05f, loss_weight_keeping_variable = 0.3f;

/* Where one operand is kept: the cost of each other, and the part of its own loss that counts. */
static const float cost_of_dropped_operand = 0.15f, loss_weight_of_dropped_operand = 0.6f;

/* Fitting a number. More steps and digits fit closer, take longer, and read less like what an author writes. */
enum { MOST_FITTING_STEPS = 6, MOST_IDLE_STEPS = 2, MOST_DIGITS = 6, MOST_COEFFICIENT_DIGITS = 2 };

/* A step that leaves more than this is idle. */
static const double share_left_by_idle_step = 0.95;

/* A fitted step is widened until it leaves this. More is safer from rounding, and further from the true normal. */
static const double wide_step_share_of_tolerance = 0.07;

/* A fit also absorbs error that is not the number's, so a rounded number may leave more than the fitted one: 1.1 times
 * as much plus a share of the tolerance, but at most 3 times as much; and a sliver more for fp32. */
static const double rounded_error_factor = 1.1, rounded_share_of_tolerance = 0.05, most_rounded_error_factor = 3,
                    rounding_share_of_tolerance = 1e-3;

/* A number is written as a coefficient times a variable only if that coefficient is between 1/100 and 100, and round
 * to within this share. Wider limits find a relation to almost any variable. */
static const double largest_coefficient = 100, coefficient_mismatch = 0.01;

/* Costs of how a number is written. */
static const float cost_per_digit = 0.4f, cost_per_coefficient_digit = 0.6f; /* after the first */
static const float cost_of_two_or_half = 0.15f, cost_of_other_coefficient = 0.55f, cost_of_dividing = 0.05f;
static const float cost_of_two_variables = 0.5f;

/* A perturbed run scales each uniform or constant by a factor from 0.6 to 0.9. A gentler surface asks no more of a
 * right approximation than the user's did, but a much gentler one hides a wrong edit. */
static const double least_perturbing_factor = 0.6, perturbing_factor_range = 0.3;

/* What takes the place of a 0, or that share of its vector's length. Less hides the term that it switches on; more
 * folds the surface. */
static const double value_for_zero = 0.2;

/* How nearly a number must be pi or its kin, or a vector of unit length, to be kept so. 3.14 is pi. */
static const double mathematical_mismatch = 1e-3;

/* In another pose, a surface has turned rigidly if this share of its true normals have, to within this many degrees.
 * Its shader follows the pose if its mean error changes by less than a share. Looser limits demand more poses of a
 * patch. */
static const double share_turned_rigidly = 0.9, degrees_from_rigid = 0.1, share_of_error_that_pose_changes = 0.01;

/* A fault whose mean is under this many tolerances can be brought within one by chance. So a new value must leave only
 * this share of it, or no more than rounding does. Stricter limits lose the patches of shaders that take differences.
 */
static const double small_fault_tolerances = 5, share_of_small_fault_left = 0.02, degrees_of_rounding = 0.02;

/* A patched normal that is nearer than this, on average, is no approximation. */
static const double degrees_of_exact_edit = 0.002;

/* Added to a clock. It is no round number, so that a wave does not come back to its phase. */
static const double seconds_later = 0.83;

/* Proving a patch, and listing suspects. */

/* Each proof costs a compilation by the driver. More finds a patch where the best few fail on GL. */
enum { MOST_PROOFS = 3 };

/* The macros that are each switched the other way. Each costs a run before the patch, and one after. */
enum { MOST_SWITCHES = 4 };

/* An added derivative may have this many tokens for each of the code that it differentiates, and a few lines' worth
 * besides. More offers patches that nobody would read. */
enum { MOST_TOKENS_PER_TOKEN = 3, TOKENS_ALWAYS_READABLE = 150 };

/* The slopes are written into main() if they take no more lines than this. More puts a page of formulas there, where a
 * function would read better. */
enum { MOST_INLINE_LINES = 8 };

/* A called function is differentiated as source if that takes no more tokens than this, and otherwise gets central
 * differences. More adds the derivative of a whole noise function, where two calls of it would do. */
enum { MOST_TOKENS_BEFORE_DIFFERENCES = 200 };

/* The steps of those differences, each way, in the order that they are tried. A longer one misses fine detail, and a
 * shorter one suffers from fp32's rounding once the clock in a noise's argument has grown. */
static const double difference_steps[] = {0.01, 0.001};

/* A step must be under this share of the mesh's size. More only wastes a proof. */
static const double longest_step_share_of_mesh = 0.02;

/* A shader with no normal attribute bears out a guessed shape if its normals are within this many degrees of the true
 * ones or their opposites, on average. Those of a sphere are 90 from a plane's. More builds a wrong shape into a patch.
 */
static const double degrees_that_bear_out_shape = 60;

/* How far a mesh's normals may be from a plane's or a sphere's for it to be taken as one. More only wastes a proof. */
static const double degrees_from_known_shape = 0.1;

/* An engine's line is far less likely to be at fault than the user's own. Less offers edits that the user cannot make.
 */
static const float cost_elsewhere = 6;

/* A fix that the search does not take to mend is still proved if it leaves less than this. More spends proofs on it. */
static const double share_left_worth_a_proof = 0.15;

/* Beside a proved patch, other fixes are suspects if they rank within this of the best. More lists more lines. */
static const double rank_spread_of_suspects = 6;

/* The most that a partial fix may leave to be the first suspect, and to be one at all. More lists luckier lines. */
static const double share_left_by_first_suspect = 0.5, share_left_by_suspect = 0.8;

/* The most that dropping a term from the position may leave for `term-missing` to be named, and the share of that which
 * another term must leave to be named in its place. More names terms that only resemble the missing one. */
static const double share_left_by_missing_term = 0.1, share_left_by_better_term = 0.9;

/* Mending a misread map. */

/* Each edit is compiled and judged. The search ends after this many, or when this much text has been compiled, which
 * takes about a second. More finds less likely edits. */
enum { MOST_MAP_EDITS = 40, MOST_MAP_EDIT_BYTES = 400000 };

/* Of the mean error, the most that a patch may leave between its normals and the right ones. More takes a patch that
 * also changes the map's strength; less refuses one whose frame is another of the right ones. */
static const double share_left_by_map_patch = 0.2;
