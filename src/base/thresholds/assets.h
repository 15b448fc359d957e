/* The tuned numbers by which `audit` finds faults in maps and bakes and weighs them, and `repair` proves its changes.
 * Each says what it trades. Angles are in degrees. */
#pragma once

/* A map by itself: map_findings.c and swapped_channels.c */

/* The least lean of a map's flat colour that is reported: five levels of 255 in one channel, or four in both. Less
 * reports shingles, scales and the bakes of small parts. */
#define LEAST_MAP_LEAN_DEGREES 2.5

/* Red and green count as swapped if that leaves this many times less curl than either convention does. Less blames
 * painted cloth, whose threads follow no surface; more misses a map that JPEG has blurred. */
#define SWAPPED_CURL_RATIO 1.5

/* The least damage that is reported, as a root mean square. Five bits a channel do 1.5, and JPEG of quality 90 less. */
#define LEAST_DAMAGE_DEGREES 1.45

/* A map against its mesh and the material's other textures: bake_fit.c, audited_map.c and red_channel.c */

/* Where the normals bend by less than this, as a root mean square, the map cannot show which ones it was baked for. */
#define LEAST_BAKED_BEND_DEGREES 2.5

/* A map that was baked for other normals holds the whole difference, which is a slope of 1; a right one holds none of
 * it, or its opposite. The correlation keeps strong detail from giving such a slope by chance. */
#define MISFIT_SLOPE 0.45
#define MISFIT_CORRELATION 0.2

/* A misfit of this much is taken to explain slopes that look like the other convention's. Less lets the misfit of one
 * small part hide a map's reversed green. */
#define MISFIT_AS_CONVENTION_DEGREES 20.0

/* Between a map's convexity and the brightness of an occlusion or colour texture. Less lets a painted pattern decide;
 * more leaves out most maps of stone and cloth. */
#define CAVITY_CORRELATION 0.08

/* A colour texture needs more before a repair relies on it: dark letters in relief reach 0.12. */
#define COLOUR_CONFIRMS_CORRELATION 0.2

/* A mesh's normals: smoothing.c, smoothed_edges.c, noisy_normals.c and open_seams.c */

/* An edge this sharp is meant to be hard. Less takes in prisms of five sides, which stand for pipes. */
#define SHARP_EDGE_DEGREES 75.0

/* A face beside one is badly lit if a normal there is this far off it. Weighted normals stay well under it. */
#define SMOOTHED_CORNER_DEGREES 25.0

/* Such faces must have this share of the area. Less reports the fingers and straps of most characters. */
#define SMOOTHED_SHARE 0.05

/* The median angle between noisy normals and their faces'. Less reports the normals that decimation leaves. */
#define LEAST_NOISE_DEGREES 3.0

/* Borders are joined across a gap of this share of an edge's length. More joins separate tiles and slats. */
#define WIDEST_SEAM_GAP 0.15

/* Weighing a finding by its area: area_weight.c and normals.c */

/* A certain fault is an error from half of a mean triangle's area on, but always from the first share of the model and
 * never under the second. So one missing face of a prop fails, and three slivers among thousands do not. */
#define ALWAYS_ERROR_AREA 1e-3
#define NEVER_ERROR_AREA 2e-5

/* Normals that lean, or break with the rest, may have been edited so: faces, hair and seams between parts often are.
 * They are an error from this share of the model on. */
#define EDITED_NORMALS_AREA 0.01

/* Proving a repair: lighting_proof.c */

/* A triangle whose lit normals turn by less than this has not changed. */
#define LEAST_CHANGE_DEGREES 0.1

/* A gain within this of 0 shows neither good nor harm: a map's own detail gives that much by chance on a few faces. */
#define CLEAR_GAIN 0.25

/* A triangle counts as harmed if it is lit this much further from its face than before. Less counts the change from one
 * weighting of a coarse mesh's faces to another. */
#define HARM_DEGREES 12.0

/* A repair may harm this share of the area that it changes. A wrong normal lies near its face by chance now and then.
 */
#define MOST_HARMED_SHARE 0.05
