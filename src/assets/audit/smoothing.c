/* Reports normals that are smoother or flatter than the surface, or than its map, calls for. */
#include <stdlib.h>

#include "assets/audit/audited_mesh.h"
#include "base/thresholds/assets.h"
#include "geometry/consistency/smoothed_edges.h"

static void report_misfit(const audited_mesh *job, bake_fit fit) {
    audited_mesh_mark_all(job, FINDING_BAKE_MISMATCH);
    audited_mesh_report(
        job,
        (finding){FINDING_BAKE_MISMATCH, SEVERITY_WARNING, job->part->triangle_count, fit.degrees,
                  .where = job->map_where},
        "The map seems baked for %s, which puts a typical normal %.0f° off.",
        fit.relation == BAKE_FOR_FLATTER
            ? "flatter normals than the mesh has: it bends the way that they do, so the bend counts twice"
            : "smoother normals than the mesh has: it undoes a bend that is not there",
        fit.degrees);
}

/* With `fits`, only where the normals were averaged from the faces: exact ones on a coarse mesh are no fault. */
static double smoothed_degrees(const audited_mesh *job, const recipe_fit *fits, size_t triangle) {
    int averaged = 0;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        averaged += !fits || fits[job->part->indices[corner]].matched;
    return averaged >= 2 ? smoothed_edge_degrees(&job->mesh, triangle) : 0;
}

static double smoothed_area(const audited_mesh *job, const recipe_fit *fits) {
    double area = 0;
    for (size_t t = 0; t < job->part->triangle_count; t++)
        if (smoothed_degrees(job, fits, t) > 0)
            area += (double)job->mesh.faces[t].area;
    return area;
}

static void report_sharp_edges(const audited_mesh *job, const recipe_fit *fits) {
    fault_count smoothed = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        const double degrees = smoothed_degrees(job, fits, t);
        if (degrees > 0)
            audited_mesh_mark(job, FINDING_EDGES_SMOOTHED, t, degrees, &smoothed);
    }
    audited_mesh_report(
        job, (finding){FINDING_EDGES_SMOOTHED, SEVERITY_WARNING, smoothed.count, .degrees = smoothed.degrees},
        "Sharp edges are smoothed over, and %s. That bends the normals of %s, %.0f%% of the area, by up "
        "to %.0f°.",
        job->mapped ? "the normal map does not undo it" : "there is no baked map to undo it",
        audited_mesh_triangles(job, smoothed.count), 100 * smoothed.area / job->mesh.area, smoothed.degrees);
}

/* The recipes take time, so they are fitted only if they can matter. */
static void check_sharp_edges(const audited_mesh *job) {
    if (!(smoothed_area(job, NULL) > SMOOTHED_SHARE * job->mesh.area))
        return;
    recipe_fit *fits = normal_recipes_fit(&job->mesh);
    if (smoothed_area(job, fits) > SMOOTHED_SHARE * job->mesh.area)
        report_sharp_edges(job, fits);
    free(fits);
}

void smoothing_check(const audited_mesh *job) {
    if (!job->part->normals || job->marks->severe & (1u << FINDING_NORMALS_INVERTED | 1u << FINDING_NORMALS_DEVIATE))
        return;
    const bake_fit fit = job->use ? job->map->fits[job->use - job->map->uses.items] : (bake_fit){0};
    const bool has_unread_map = job->mapped && !job->use;
    if (fit.degrees > 0)
        report_misfit(job, fit);
    else if (fit.relation != BAKE_FITS && !has_unread_map)
        check_sharp_edges(job);
}
