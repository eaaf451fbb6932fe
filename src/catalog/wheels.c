#include "catalog/wheels.h"

#include "catalog/table.h"

#include <string.h>

Wheels catalog_wheels(Arena *arena, const char *name, System system) {
    Wheels wheels = {0};
    Rows rows = table_rows("wheels.tsv");
    EACH (row, rows)
        if (cell_is(row, "name", name) &&
            (cell_is(row, "os", "") || cell_is(row, "os", system_family(system))))
            PUSH(arena, &wheels,
                 (Wheel){cell(row, "name"), cell(row, "version"), cell_version(row, "python"),
                         cell_version(row, "glibc"), cell_number(row, "bytes"), cell(row, "sha256"),
                         cell(row, "file")});
    return wheels;
}

const Wheel *catalog_wheel(Arena *arena, const char *pin, System system, Version python) {
    size_t name_length = strcspn(pin, "=");
    const char *version = pin + name_length + strspn(pin + name_length, "=");
    Wheels wheels = catalog_wheels(arena, text_copy(arena, pin, name_length), system);
    const Wheel *portable = NULL;
    EACH (wheel, wheels) {
        if (!text_equal(wheel->version, version))
            continue;
        if (version_within(python, wheel->python))
            return wheel;
        // Of two files for any Python, the one built for this system is listed last.
        if (!version_known(wheel->python))
            portable = wheel;
    }
    return portable;
}

static Lock *lock_of(Arena *arena, const Row *row, System system) {
    Lock *lock = NEW(arena, Lock);
    lock->unpacked_bytes = cell_number(row, "unpacked");
    lock->longest_path = (size_t)cell_number(row, "longest_path");
    Strings pins = text_split(arena, cell(row, "packages"), " ");
    EACH (pin, pins)
        PUSH(arena, &lock->dependencies,
             *catalog_wheel(arena, *pin, system, cell_version(row, "python")));
    return lock;
}

// An unknown `version` or `python` matches any. The last match is the newest.
static const Row *find_lock(const char *name, Version version, System system, Version python) {
    const Row *found = NULL;
    Rows rows = table_rows("locks.tsv");
    EACH (row, rows)
        if (cell_is(row, "name", name) && cell_is(row, "os", system_family(system)) &&
            (!version_known(version) || version_within(cell_version(row, "version"), version)) &&
            (!version_known(python) || version_within(python, cell_version(row, "python"))))
            found = row;
    return found;
}

const Lock *catalog_lock(Arena *arena, const Wheel *wheel, System system, Version python) {
    const Row *row = find_lock(wheel->name, version_leading(wheel->version), system, python);
    return row ? lock_of(arena, row, system) : NULL;
}

const Lock *catalog_similar_lock(Arena *arena, const char *name, Version series, System system) {
    const Row *row = find_lock(name, series, system, (Version){0});
    return row ? lock_of(arena, row, system) : NULL;
}

Wheels catalog_installer(Arena *arena, System system, Version python) {
    const Row *row = find_lock("pip", (Version){0}, system, python);
    if (!row)
        return (Wheels){0};
    Wheels wheels = lock_of(arena, row, system)->dependencies;
    PUSH(
        arena, &wheels,
        *catalog_wheel(arena, text_format(arena, "pip==%s", cell(row, "version")), system, python));
    return wheels;
}

int64_t wheels_bytes(Wheels wheels) {
    int64_t bytes = 0;
    EACH (wheel, wheels)
        bytes += wheel->bytes;
    return bytes;
}
