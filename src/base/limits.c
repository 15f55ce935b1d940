#include "base/limits.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "base/arithmetic.h"
#include "bmatch.h"

enum { PATH_SIZE = 1024, MAX_THREADS = 1024 };

/* Number `index` on a file's first line; infinite for "max", -1 or a missing file. */
static double read_limit(const char *folder, const char *name, int index)
{
    char text[2 * PATH_SIZE];
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "re");
    if (!file)
        return INFINITY;
    char *next = fgets(text, sizeof text, file);
    fclose(file);
    long long value = 0;
    for (int i = 0; next && i <= index; i++)
        value = strtoll(next, &next, 10);
    return value > 0 ? (double)value : (double)INFINITY;
}

/* Each reads cgroup version 2's file and version 1's. fmin drops the NaN of two missing files. */
static double cpu_quota(const char *folder)
{
    return fmin(read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1),
                read_limit(folder, "cpu.cfs_quota_us", 0) /
                    read_limit(folder, "cpu.cfs_period_us", 0));
}

static double memory_quota(const char *folder)
{
    return fmin(read_limit(folder, "memory.max", 0),
                read_limit(folder, "memory.limit_in_bytes", 0));
}

/* The least quota of this process's cgroups and their ancestors. */
static double least_quota(const char *controller, double (*quota)(const char *folder))
{
    static const char root[] = "/sys/fs/cgroup";
    double least = INFINITY;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    char line[PATH_SIZE / 2];
    while (groups && fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':'); /* ID:CONTROLLERS:PATH */
        char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        if (*controllers && !strstr(controllers, controller))
            continue;
        char folder[PATH_SIZE + sizeof root];
        snprintf(folder, sizeof folder, "%s/%s%s", root, controllers, path);
        for (char *end = folder + strlen(folder); end > folder + strlen(root);
             end = strrchr(folder, '/')) {
            *end = '\0';
            least = fmin(least, quota(folder));
        }
    }
    if (groups)
        fclose(groups);
    return least;
}

uint64_t bm_memory_limit(void)
{
    long pages = sysconf(_SC_PHYS_PAGES);
    double physical = pages > 0 ? (double)pages * (double)sysconf(_SC_PAGESIZE) : 0x1p62;
    return (uint64_t)fmin(physical, least_quota("memory", memory_quota));
}

static int quota_threads;

static void find_quota_threads(void)
{
    quota_threads = (int)ceil(fmin(least_quota("cpu", cpu_quota), MAX_THREADS));
}

#ifdef HAVE_SCHED_GETAFFINITY
/* Under OMP_PROC_BIND or OMP_PLACES, OpenMP pins the main thread to one place as it loads, and new
 * threads inherit that. The process may use all the places. False where nothing is bound. */
static bool cpus_of_all_places(cpu_set_t *cpus)
{
    CPU_ZERO(cpus);
#ifdef _OPENMP
    int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
    for (int place = 0; place < places; place++) {
        int ids[CPU_SETSIZE], count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            return false;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++)
            CPU_SET((size_t)ids[i], cpus);
    }
#endif
    return CPU_COUNT(cpus) > 0;
}
#endif

void bm_unbind_thread(void)
{
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t cpus;
    if (cpus_of_all_places(&cpus))
        sched_setaffinity(0, sizeof cpus, &cpus);
#endif
}

static int affinity_threads(void)
{
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed;
    if (cpus_of_all_places(&allowed) || sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

int bmatch_default_threads(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_quota_threads);
    int threads = bm_min(affinity_threads(), quota_threads);
    const char *setting = getenv("OMP_NUM_THREADS");
    long asked = setting ? strtol(setting, NULL, 10) : 0;
    return asked > 0 && asked < threads ? (int)asked : bm_max(threads, 1);
}

static void *pass_gate(void *gate)
{
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* Returns how many ran at once. */
static int try_threads(int count)
{
    pthread_t threads[MAX_THREADS];
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&gate);
    int started = 0;
    while (started < count && pthread_create(&threads[started], NULL, pass_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_mutex_destroy(&gate);
    return started;
}

int bm_startable_threads(int wanted)
{
    wanted = bm_min(wanted, MAX_THREADS);
    int started = 1 + try_threads(wanted - 1);
    /* At a limit, half of the room is left for the job itself. */
    return started == wanted ? wanted : bm_max(started / 2, 1);
}
